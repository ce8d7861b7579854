import json
import lzma

import pytest
from PIL import Image
from pyarrow import Table, parquet
from task_tools import write_cord, write_funsd

from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.errors import TaskError
from ernie_layout.pipeline.tasks.examples import Example, Mention, Question, hold_out


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def words(example, order="file"):
    return " ".join(word.text for word in example.text(order).words)


def test_funsd_gives_entities_and_questions(tmp_path):
    data = open_data(write_funsd(tmp_path), "tag")
    form = data.read("test")[0]
    assert words(form) == "Vendor: Acme Tools Date: June 2024 Thank you"
    assert words(form, "raster") == "Vendor: Date: Acme June Tools 2024 Thank you"
    assert [m.label for m in form.mentions] == ["question", "answer"] * 2
    assert form.mentions[3] == Mention("answer", range(4, 6))
    assert form.questions == (Question("Vendor:", ("Acme Tools",)), Question("Date:", ("June 2024",)))
    assert data.read("validation") == []


def test_cord(tmp_path):
    receipt = open_data(write_cord(tmp_path), "tag").read("validation")[1]
    assert receipt.file == tmp_path / "dev" / "image" / "receipt_00001.png"
    assert receipt.mentions == (Mention("menu.nm", range(2)), Mention("menu.price", range(2, 3)))
    assert receipt.text("file").words[0].box == (10, 48, 51, 62)


def test_sroie_as_the_competition_gives_it(tmp_path):
    ocr, keys = tmp_path / "0325updated.task1train(626p)", tmp_path / "0325updated.task2train(626p)"
    for name in "X1", "X1(1)", "X2", "X3", "X4", "X5":
        write(ocr / f"{name}.txt", "0,10,100,10,100,20,0,20,NO.5, MAIN\r\n\r\n")
        write(keys / f"{name}.txt", '{"address": "NO.5, MAIN", "total": ""}')
        Image.new("L", (200, 300)).save(keys / f"{name}.jpg")
    data = open_data(tmp_path, "extract")
    (last,) = data.read("test")
    assert (len(data.read("train")), last.file.name) == (4, "X5.jpg")
    assert last.fields == {"address": ("NO.5, MAIN",), "total": ()}
    assert [(w.text, w.box) for w in last.text("file").words] == [
        ("NO.5,", (0, 10, 50, 20)),
        ("MAIN", (60, 10, 100, 20)),
    ]


def test_kleister(tmp_path):
    write(tmp_path / "dev-0" / "in.tsv.xz", lzma.compress(b'a.pdf\tparty term\t"text\nb.pdf\tparty term\ttext\n'))
    write(tmp_path / "dev-0" / "expected.tsv", "party=Nike_Inc. party=Eric\n\n")
    first, second = open_data(tmp_path, "extract").read("test")
    assert first == Example(tmp_path / "documents" / "a.pdf", fields={"party": ("Nike Inc.", "Eric"), "term": ()})
    assert second.fields == {"party": (), "term": ()}


def test_rvl_cdip(tmp_path):
    write(tmp_path / "labels" / "val.txt", "imagesq/q/o/c/qoc54c00/80035521.tif 15\nimagesa/a.tif 0\n")
    write(tmp_path / "labels" / "test.txt", "imagesa/a.tif 16\n")
    data = open_data(tmp_path, "classify")
    memo, letter = data.read("validation")
    assert memo == Example(tmp_path / "images/imagesq/q/o/c/qoc54c00/80035521.tif", label="memo")
    assert letter.label == "letter"
    with pytest.raises(TaskError, match=r"test\.txt, line 1"):
        data.read("test")


@pytest.mark.parametrize(
    ("listing", "images", "ocr"),
    [
        ("val/val_v1.0.json", "val/documents", "val/ocr_results"),
        ("spdocvqa_qas/val_v1.0_withQT.json", "spdocvqa_images", "spdocvqa_ocr"),
    ],
)
def test_docvqa_in_both_layouts(tmp_path, listing, images, ocr):
    asked = [{"questionId": n, "question": f"q{n}", "image": "documents/x_1.png", "answers": ["a"]} for n in (1, 2)]
    word = {"boundingBox": [10, 20, 50, 21, 50, 31, 10, 30], "text": "a"}
    page = {"page": 1, "width": 100, "height": 200, "unit": "pixel", "lines": [word | {"words": [word]}]}
    write(tmp_path / listing, json.dumps({"dataset_split": "val", "data": asked}))
    write(tmp_path / ocr / "x_1.json", json.dumps({"status": "Succeeded", "recognitionResults": [page]}))
    (example,) = open_data(tmp_path, "qa").read("test")
    assert (example.file, len(example.questions)) == (tmp_path / images / "x_1.png", 2)
    assert example.text("file").words[0].box == (10, 20, 50, 31)


@pytest.mark.parametrize(
    ("name", "task", "sizes"),
    [("funsd", "tag", (149, 50)), ("sroie", "extract", (500, 126)), ("kleister-nda", "extract", (254, 83))],
)
def test_the_public_sets_have_their_published_sizes(data, name, task, sizes):
    found = open_data(data / name, task)
    assert (found.name, len(found.read("train")), len(found.read("test"))) == (name, *sizes)


def test_an_unknown_folder_or_the_wrong_task_is_named(tmp_path):
    with pytest.raises(TaskError, match="not the folder of a known data set"):
        open_data(tmp_path, "tag")
    with pytest.raises(TaskError, match="cord has labels for the task tag, not qa"):
        open_data(write_cord(tmp_path), "qa")


def test_own_labels_keep_numbers_as_written_whatever_the_line_ends(tmp_path):
    for name in "a.pdf", "sub/b.pdf":
        write(tmp_path / name, "")
    lines = [
        '{"file": "a.pdf", "fields": {"total": 9.00, "tax": null}}',
        '{"file":"sub/b.pdf","fields":{"to":["x","é"]}}',
    ]
    clean = open_data(write(tmp_path / "clean.jsonl", "\n".join(lines)), "extract").read("train")
    saved = write(tmp_path / "saved.jsonl", "\ufeff\r\n" + "\r\n \r\n".join(lines) + "\r\n\r\n")
    assert open_data(saved, "extract").read("train") == clean
    assert clean == [
        Example(tmp_path / "a.pdf", fields={"total": ("9.00",), "tax": ()}),
        Example(tmp_path / "sub" / "b.pdf", fields={"to": ("x", "é")}),
    ]


def test_every_malformed_line_gets_its_number_and_cause(tmp_path):
    write(tmp_path / "a.pdf", "")
    lines = {
        '{"file": "a.pdf", "fields": {}}': None,
        "": None,
        '{"file": "a.pdf", "fields": {': "not JSON",
        '{"fields": {}}': "missing required field `file`",
        '{"file": "a.pdf", "label": "x"}': 'needs "fields"',
        '{"file": "b.pdf", "fields": {}}': "no such file",
        '{"file": "a.pdf", "fields": {"total": {}}}': "got `object`",
        '{"file": "./a.pdf", "fields": {}}': "already labelled on line 1",
    }
    with pytest.raises(TaskError) as raised:
        open_data(write(tmp_path / "labels.jsonl", "\n".join(lines)), "extract").read("train")
    expected = [(number, cause) for number, cause in enumerate(lines.values(), 1) if cause]
    for message, (number, cause) in zip(str(raised.value).splitlines(), expected, strict=True):
        assert f"labels.jsonl, line {number}: " in message and cause in message


def test_labels_in_another_encoding_are_refused(tmp_path):
    with pytest.raises(TaskError, match="line 2: not UTF-8"):
        open_data(write(tmp_path / "labels.jsonl", "\né".encode("cp1252")), "extract").read("train")


def test_validation_leaves_every_class_in_training_and_splits_no_file(tmp_path):
    examples = [Example(tmp_path / str(n // 2), label="common") for n in range(40)] + [Example(tmp_path, label="rare")]
    training, validation = hold_out(examples, 0.1, seed=0)
    assert (len(training), len(validation)) == (37, 4)
    assert {e.label for e in training} == {"common", "rare"}
    assert {e.file for e in training}.isdisjoint(e.file for e in validation)


def test_cord_v2_in_parquet_is_cord(tmp_path):
    (expected,) = open_data(write_cord(tmp_path / "v1", 1), "tag").require("validation")
    truth, image = next((tmp_path / "v1" / "dev" / "json").iterdir()).read_text(), expected.file.read_bytes()
    rows = [{"image": {"bytes": content, "path": None}, "ground_truth": truth} for content in (b"", image)]
    (tmp_path / "v2" / "data").mkdir(parents=True)
    for split in "train", "validation":
        parquet.write_table(Table.from_pylist(rows), tmp_path / "v2" / "data" / f"{split}-00000-of-00001-cc3c.parquet")
    _, found = open_data(tmp_path / "v2", "tag").require("validation")
    assert (found.text("file"), found.mentions, found.source()) == (expected.text("file"), expected.mentions, image)


def test_cord_r_has_words_where_it_stores_characters(data):
    receipts = open_data(data / "cord-r", "tag").require("test")
    assert len(receipts) == 100
    for receipt in receipts:
        segments = json.loads((data / "cord-r" / "jsons" / f"{receipt.file.stem}.json").read_bytes())
        characters = {c["id"]: c["text"].strip() for segment in segments["document"] for c in segment["words"]}
        entities = [
            (e["label"], "".join(characters[n] for n in sorted(e["word_idx"]))) for e in segments["label_entities"]
        ]
        words = receipt.text("file").words
        assert [(label, "".join(words[n].text for n in indices)) for label, indices in receipt.mentions] == entities
        assert len(words) < len(characters) / 2
