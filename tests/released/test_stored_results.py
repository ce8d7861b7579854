"""Documents, batches, vectors, perplexities and predictions, as release 0.1 wrote them."""

import csv
import json
import shutil
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file

from ernie_layout.model import ErnieLayoutModel, ErnieLayoutProcessor
from ernie_layout.parser import Document

pytestmark = pytest.mark.slow

#: The last three have fields that came later: emphasis, links, page labels, metadata, LaTeX, notices and charts.
DOCUMENTS = ["document-1.json", "ferry-1.json", "recognised-1.json", "linked-1.json", "formula-1.json", "chart-1.json"]
TOTALS = {"a.pdf": "54.65", "b.pdf": "18.20", "c.pdf": "73.91", "d.pdf": "26.40"}


def read(path):
    return json.loads(Path(path).read_bytes())


def rows(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def assert_holds(current, stored, **tolerance):
    """Every stored value is in `current`, as a key or as an attribute. It may have gained others."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(current[key] if isinstance(current, dict) else getattr(current, key), value, **tolerance)
    elif isinstance(stored, list):
        for one, other in zip(current, stored, strict=True):
            assert_holds(one, other, **tolerance)
    else:
        assert current == (pytest.approx(stored, **tolerance) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_opens_whole(name):
    stored, document = read(name), Document.from_json(Path(name).read_text("utf-8"))
    content = {key: value for key, value in stored.items() if key not in ("format", "version")}
    assert_holds(document, content)
    assert_holds(json.loads(document.to_json()), content)
    assert Document.from_json(b"\xef\xbb\xbf" + json.dumps(stored, indent=1).encode()) == document
    jsonschema.validate(stored, json.loads((files("ernie_layout.parser") / "export/document.schema.json").read_bytes()))


def test_a_parsed_folder_is_exported(run):
    run("export batch-1 -o data --format jsonl")
    pages = rows("data/pages.jsonl")
    assert [(page["file"], page["words"][4]) for page in pages] == list(TOTALS.items())[:3]
    assert {"page", "width", "height", "source", "boxes", "segment_boxes", "blocks", "roles"} <= set(pages[0])


def test_a_half_finished_batch_is_completed(run):
    """It was stopped between the two outputs of c.pdf. Another release of the parser may redo finished files."""
    run("parse invoices -o batch-1 --workers 1")
    statuses = {row["file"]: row["status"] for row in rows("batch-1/report.jsonl")}
    assert statuses["a.pdf"] == statuses["b.pdf"] in ("skipped", "done")
    assert statuses["c.pdf"] == statuses["d.pdf"] == "done"
    for name, total in TOTALS.items():
        text = Document.from_json(Path(f"batch-1/{name}.json").read_bytes()).to_text()
        assert text.split() == ["Paper", "and", "ink", "Total", total, "Paid"]
        assert total in Path(f"batch-1/{name}.md").read_text("utf-8")


@pytest.mark.parametrize("folder", ["batch-1", "vectors-1", "predictions-1"])
def test_a_batch_of_other_files_leaves_finished_ones_alone(folder, run):
    finished = {path: path.read_bytes() for path in Path(folder).glob("a.pdf.*")}
    run(f"parse invoices/d.pdf -o {folder}")
    assert finished and {path: path.read_bytes() for path in finished} == finished


def test_vectors_still_mean_what_they_meant(run):
    def about():
        with safe_open("vectors-1/a.pdf.safetensors", "pt") as file:
            return json.loads(file.metadata()["ernie_layout"])

    stored, metadata = load_file("vectors-1/a.pdf.safetensors"), about()
    (page,) = Document.from_json(Path("vectors-1/a.pdf.json").read_bytes()).pages
    processor, model = (cls.from_pretrained(metadata["model"]) for cls in (ErnieLayoutProcessor, ErnieLayoutModel))
    inputs = processor([word.text for word in page.words], [page.model_box(word.box) for word in page.words])
    words = inputs.to_words(model(**inputs).last_hidden_state)
    torch.testing.assert_close(stored, {"words": words, "pages": words.mean(0, keepdim=True)}, atol=1e-4, rtol=0)

    run("encode invoices/a.pdf --model finetuned-1 -o vectors-1 --device cpu --force")
    again = load_file("vectors-1/a.pdf.safetensors")
    assert_holds(about(), metadata)
    assert {key: (again[key].shape, again[key].dtype) for key in stored} == {
        key: (value.shape, value.dtype) for key, value in stored.items()
    }


def test_ppl_gives_the_same_report_from_its_stored_scores(run):
    # The order that was called "drawing" is "file" now.
    stored, scored = json.loads(Path("ppl-1/ppl.json").read_text("utf-8").replace('"drawing"', '"file"')), []
    stored["skipped"][0].pop("reason")
    Path("ppl-1/ppl.json").unlink()
    Path("empty.pdf").touch()
    with torch.nn.modules.module.register_module_forward_hook(lambda module, *_: scored.append(type(module))):
        run("ppl invoices empty.pdf -o ppl-1 --lm language-model --order parser,file --device cpu --workers 1", 1)
    assert_holds(read("ppl-1/ppl.json"), stored, rel=1e-4)
    assert not scored


def test_predictions_are_added_to(run):
    stored = read("predictions-1/a.pdf.prediction.json")
    shutil.copy("predictions-1/predictions.csv", "stored.csv")
    run("predict invoices/a.pdf invoices/b.pdf --model finetuned-1 -o predictions-1 --device cpu --workers 1")
    for span in stored["spans"]:
        span["boxes"] = [[pytest.approx(value, abs=3) for value in box] for box in span["boxes"]]
    assert_holds(read("predictions-1/a.pdf.prediction.json"), stored, abs=0.05)

    before, after = (
        list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))
        for name in ("stored.csv", "predictions-1/predictions.csv")
    )
    assert set(before[0]) <= set(after[0])
    assert [(row["file"], row["total"]) for row in after] == list(TOTALS.items())[:2]


@pytest.mark.parametrize(
    "name", ["three-fields-1/a.pdf.prediction.json", "classes-1.prediction.json", "items-1.prediction.json"]
)
def test_a_prediction_is_shown_whole(name, run, examples):
    shutil.copy(examples / "article.pdf", "article.pdf")
    run(f"view article.pdf -o view.html --dpi 20 --prediction {name}")
    stored, html = read(name), Path("view.html").read_text("utf-8")
    findings = stored["spans"] + stored["classes"]
    findings += [span for item in stored.get("items", ()) for span in item.values()]
    assert findings and all(reason in html for reason in stored.get("review", ()))
    for finding in findings:
        assert all(str(finding.get(key, "")) in html for key in ("label", "text", "confidence")), finding
