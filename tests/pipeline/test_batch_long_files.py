"""A long file is laid out in stretches, kept in a scratch file and read by several workers, with the same bytes."""

import json
import tracemalloc

import golden_pages
import pikepdf
import pytest
from batch_tools import FaultyEngine, WaitingEngine, outputs, report, write_pdf, write_scan

from ernie_layout.parser import assemble, parse, scratch
from ernie_layout.pipeline.batch import parsers, run_batch
from ernie_layout.pipeline.batch.job import Job
from ernie_layout.pipeline.batch.work import Parsing, Task

pytestmark = pytest.mark.slow


def joined(path, parts):
    with pikepdf.new() as whole:
        opened = [pikepdf.open(part) for part in parts]
        for own in opened:
            whole.pages.extend(own.pages)
        whole.save(path)
    return path


@pytest.fixture
def mixed(tmp_path, examples):
    """Paragraphs that go on over pages, running heads, footnotes, lists and tables."""
    for name, pages in golden_pages.PAGES.items():
        (tmp_path / f"{name}.pdf").write_bytes(pages().bytes())
    return joined(tmp_path / "all", [*sorted(tmp_path.glob("*.pdf")), examples / "article.pdf", examples / "table.pdf"])


def in_this_process(source, **options):
    job = Job.from_options(formats=("json", "md", "txt"), ocr="off", **options)
    return Parsing.parse(Parsing.__new__(Parsing), Task("a.pdf", source, None, job), {}).outputs


@pytest.mark.parametrize("options", [{}, {"page_markers": True, "furniture": True}])
def test_stretches_and_stored_words_change_no_byte(mixed, monkeypatch, options):
    whole = parse(mixed, ocr="off")
    assert any(whole.blocks[e.source].words[0].page < whole.blocks[e.target].words[0].page for e in continued(whole))
    monkeypatch.setattr(assemble, "STRETCH", 1)
    monkeypatch.setattr(scratch, "IN_MEMORY", 0)
    texts = {".json": whole.to_json(), ".md": whole.to_markdown(**options), ".txt": whole.to_text()}
    assert {suffix: own.decode() for suffix, own in in_this_process(mixed, **options).items()} == texts


def continued(document):
    return [edge for edge in document.edges if edge.relation == "continues"]


def test_a_further_page_costs_less_memory_than_its_words_would(tmp_path, examples, monkeypatch):
    monkeypatch.setattr(assemble, "STRETCH", 4)
    monkeypatch.setattr(scratch, "IN_MEMORY", 0)
    monkeypatch.setattr("ernie_layout.pipeline.batch.outputs.LONG_FILE", 0)
    monkeypatch.setattr("ernie_layout.parser.content.REACH", 1)
    monkeypatch.setattr("ernie_layout.parser.content.SAMPLE", 2)
    words, peaks = sum(len(page.words) for page in parse(examples / "article.pdf").pages), []
    for copies in 4, 16:
        source = joined(tmp_path / f"{copies}.pdf", [examples / "article.pdf"] * copies)
        tracemalloc.start()
        in_this_process(source)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[1] - peaks[0]) / (12 * words) < 150  # bytes; a Word and its Box alone take 190


def test_a_long_file_comes_out_whole(tmp_path):
    source = write_pdf(tmp_path / "long.pdf", text='He wrote "pages":[ here', pages=510)
    assert run_batch(source, tmp_path / "out").ok
    written = (tmp_path / "out/long.pdf.json").read_text()
    assert written == parse(source).to_json()
    assert all(page["blocks"] for page in json.loads(written)["pages"])


@pytest.mark.parametrize("last", ["none", "crash", "raise"])
def test_an_idle_worker_reads_pages_too_and_its_faults_change_nothing(tmp_path, monkeypatch, last):
    monkeypatch.setattr(parsers, "WORTH_HELP", 0.01)
    write_scan(source := tmp_path / "scan.tif", *["none"] * 7, last)
    (callers := tmp_path / "callers").mkdir()
    run_batch(source, tmp_path / "two", workers=2, ocr=WaitingEngine(callers))
    assert len(list(callers.iterdir())) > 1
    run_batch(source, tmp_path / "one", workers=1, ocr=FaultyEngine())
    assert outputs(tmp_path / "two") == outputs(tmp_path / "one") != {}
    assert report(tmp_path / "two")["scan.tif"]["failed_pages"] == [8] * (last != "none")
