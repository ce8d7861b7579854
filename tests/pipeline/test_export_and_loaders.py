import json
import shutil

import datasets
import networkx
import openpyxl
import pytest
from click.testing import CliRunner
from fsspec.implementations.dirfs import DirFileSystem
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import MockEmbedding, SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.schema import MetadataMode
from pyarrow.parquet import read_table
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import WhitespaceSplit

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.interop import chunks, from_words
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.integrations.langchain import ErnieLayoutLoader
from ernie_layout.pipeline.integrations.llama_index import ErnieLayoutReader


@pytest.fixture(scope="module")
def documents(examples):
    parsed = {f"sub/{name}": parse(examples / name) for name in ("article.pdf", "table.pdf")}
    return {"blank.png": from_words([], []), **parsed}


@pytest.fixture
def export(documents, tmp_path):
    (tmp_path / "parsed" / "sub").mkdir(parents=True)
    (tmp_path / "parsed" / "ppl.json").write_text("{}")
    for name, document in documents.items():
        (tmp_path / "parsed" / f"{name}.json").write_text(document.to_json(), "utf-8")

    def export(*options, status=0):
        result = CliRunner().invoke(main, ["export", str(tmp_path / "parsed"), "-o", str(tmp_path / "out"), *options])
        assert result.exit_code == status, result.output
        return result

    return export


def load(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return datasets.load_dataset(str(tmp_path / "out"), split="train", cache_dir=str(tmp_path / "cache"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_datasets_opens_pages(export, documents, tmp_path, monkeypatch, kind):
    export("--format", kind)
    rows = load(tmp_path, monkeypatch)
    pages = [(name, page) for name, document in documents.items() for page in document.pages]
    for row, (name, page) in zip(rows, pages, strict=True):
        assert (row["file"], row["page"], row["words"]) == (name, page.number, [word.text for word in page.words])
        assert row["boxes"] == [list(page.model_box(word.box)) for word in page.words]


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_datasets_opens_chunks(export, documents, tmp_path, monkeypatch, kind):
    export("--format", kind, "--rows", "chunks", "--max-chars", "400")
    expected = [chunk for document in documents.values() for chunk in chunks(document, max_chars=400)]
    for row, chunk in zip(load(tmp_path, monkeypatch), expected, strict=True):
        assert (row["text"], tuple(row["headings"])) == (chunk.text, chunk.headings)
        assert tuple((part["page"], tuple(part["box"])) for part in row["boxes"]) == chunk.boxes


def test_networkx_opens_the_graph(export, documents, tmp_path):
    export("--format", "graph")
    graph = networkx.node_link_graph(json.loads((tmp_path / "out/sub/article.pdf.graph.json").read_bytes()))
    document = documents["sub/article.pdf"]
    assert set(graph.edges(keys=True)) == {(edge.source, edge.target, edge.relation) for edge in document.edges}
    assert list(networkx.lexicographical_topological_sort(graph)) == [block.id for block in document.blocks]


def test_a_damaged_document_is_named_and_the_rest_are_exported(export, documents, tmp_path):
    (tmp_path / "parsed" / "cut.pdf.json").write_text(documents["sub/table.pdf"].to_json()[:500], "utf-8")
    assert "cut.pdf.json" in export("--format", "csv", status=1).stderr
    [table] = (tmp_path / "out").rglob("*.csv")
    assert table == tmp_path / "out/sub/table.pdf.table-1.csv"
    assert table.read_text("utf-8-sig").startswith("Variety,Care during the year,")


def test_langchain_finds_a_chunk_with_its_place(examples, documents, tmp_path, caplog):
    shutil.copy(examples / "article.pdf", tmp_path)
    (tmp_path / "a-bad.pdf").write_text("no PDF")
    store = InMemoryVectorStore.from_documents(ErnieLayoutLoader(tmp_path).load(), DeterministicFakeEmbedding(size=16))
    chunk = chunks(documents["sub/article.pdf"])[1]
    [found] = store.similarity_search(chunk.text, k=1)
    assert (found.page_content, found.metadata["headings"]) == (chunk.text, " > ".join(chunk.headings))
    assert json.loads(found.metadata["boxes"]) == [[page, *box] for page, box in chunk.boxes]
    assert "a-bad.pdf" in caplog.text
    with pytest.raises(ParseError, match=r"a-bad\.pdf"):
        ErnieLayoutLoader(tmp_path / "a-bad.pdf").load()


def test_llama_index_uses_the_reader_as_a_file_extractor(examples, documents):
    reader = SimpleDirectoryReader(input_files=[examples / "table.pdf"], file_extractor={".pdf": ErnieLayoutReader()})
    loaded = reader.load_data()
    assert [document.text for document in loaded] == [chunk.text for chunk in chunks(documents["sub/table.pdf"])]
    assert loaded[0].metadata["file_name"] == "table.pdf"
    assert "boxes" not in loaded[0].get_content(MetadataMode.EMBED)
    index = VectorStoreIndex(loaded, embed_model=MockEmbedding(embed_dim=4))
    assert {node.metadata["page"] for node in index.as_retriever().retrieve("apples")} == {1}


def test_llama_index_reads_from_the_file_system_that_it_is_given(examples, documents):
    files = DirFileSystem(str(examples))  # its paths mean nothing without it
    extractor = {".pdf": ErnieLayoutReader(markdown=True)}
    loaded = SimpleDirectoryReader(input_files=["table.pdf"], file_extractor=extractor, fs=files).load_data()
    expected = chunks(documents["sub/table.pdf"], markdown=True)
    assert [document.text for document in loaded] == [chunk.text for chunk in expected]
    assert json.loads(loaded[1].metadata["roles"]) == ["caption", "table"]
    found = ErnieLayoutReader(ocr=False).load_data("", fs=files)
    assert {document.metadata["source"] for document in found} >= {"article.pdf", "table.pdf"}
    with pytest.raises(ParseError, match=r"^generate\.py: "):
        ErnieLayoutReader().load_data("generate.py", fs=files)


def test_export_counts_tokens_with_a_saved_tokenizer(export, documents, tmp_path):
    tokenizer = Tokenizer(WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = WhitespaceSplit()
    tokenizer.enable_truncation(5)  # which would make every text fit
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    flags = ["--format", "jsonl", "--rows", "chunks", "--max-tokens", "60", "--markdown", "--overlap", "10"]
    assert "go together" in export(*flags, status=2).stderr
    export(*flags, "--tokenizer", str(tmp_path))
    options = {"max_tokens": 60, "tokenizer": lambda text: len(text.split()), "overlap": 10, "markdown": True}
    expected = [chunk for document in documents.values() for chunk in chunks(document, **options)]
    rows = map(json.loads, (tmp_path / "out/chunks.jsonl").read_bytes().splitlines())
    assert [(row["text"], tuple(row["blocks"])) for row in rows] == [(chunk.text, chunk.blocks) for chunk in expected]


def test_export_writes_workbooks_and_fields(export, tmp_path):
    form = from_words(["Keeper: Ada", "Boat:"], [(10, 10, 90, 20), (10, 60, 50, 70)])
    (tmp_path / "parsed" / "form.png.json").write_text(form.to_json(), "utf-8")
    export("--format", "xlsx")
    [workbook] = (tmp_path / "out").rglob("*.xlsx")
    assert (workbook.name, openpyxl.load_workbook(workbook).active["D2"].value) == ("table.pdf.xlsx", "1,240")
    export("--format", "parquet", "--rows", "fields")
    rows = [row for row in read_table(tmp_path / "out/fields.parquet").to_pylist() if row["file"] == "form.png"]
    assert [(row["label"], row["value"], bool(row["value_box"])) for row in rows] == [
        ("Keeper", "Ada", True),
        ("Boat", "", False),
    ]
