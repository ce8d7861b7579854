"""Single-page DocVQA with its own OCR, in either published layout.

2020: {train,val}/{SPLIT_v1.0.json, documents/, ocr_results/}.
Later: spdocvqa_qas/SPLIT_v1.0_withQT.json, spdocvqa_images/ and spdocvqa_ocr/.

The answers to the test questions are not public, so val is the test split.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path

from msgspec import Struct

from ..examples import Example, Question, Split
from ..text import Order, Text, bounds
from .files import read_json

_NAMES = {"train": "train", "test": "val"}


class _Question(Struct):
    question: str
    image: str
    answers: tuple[str, ...]


class _Questions(Struct):
    data: list[_Question]


class _Word(Struct, rename="camel"):
    text: str
    bounding_box: tuple[float, float, float, float, float, float, float, float]


class _Line(Struct):
    words: list[_Word]


class _Page(Struct):
    width: float
    height: float
    lines: list[_Line]


class _Ocr(Struct, rename="camel"):
    recognition_results: tuple[_Page]


def recognises(folder: Path) -> bool:
    return any(_layout(folder, name) for name in _NAMES.values())


def read(folder: Path, split: Split) -> list[Example]:
    if split not in _NAMES or not (layout := _layout(folder, _NAMES[split])):
        return []
    listing, images, ocr = layout
    questions = defaultdict(list)
    for item in read_json(listing, _Questions).data:
        questions[images / Path(item.image).name].append(Question(item.question, item.answers))
    return [
        Example(image, partial(_text, ocr / f"{image.stem}.json"), questions=tuple(asked))
        for image, asked in questions.items()
    ]


def _layout(folder: Path, name: str) -> tuple[Path, Path, Path] | None:
    """The questions, the images and the OCR results of a split."""
    layouts = (
        (folder / name / f"{name}_v1.0.json", folder / name / "documents", folder / name / "ocr_results"),
        (folder / "spdocvqa_qas" / f"{name}_v1.0_withQT.json", folder / "spdocvqa_images", folder / "spdocvqa_ocr"),
    )
    return next((layout for layout in layouts if layout[0].is_file()), None)


def _text(path: Path, order: Order) -> Text:
    (page,) = read_json(path, _Ocr).recognition_results
    words = [(w.text, bounds(w.bounding_box[::2], w.bounding_box[1::2])) for line in page.lines for w in line.words]
    return Text.of_page(words, page.width, page.height, order)
