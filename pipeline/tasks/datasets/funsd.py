"""FUNSD: {training,testing}_data/{annotations/NAME.json, images/NAME.png}."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from msgspec import Struct

from ernie_layout.parser.document import Box

from ..examples import Example, Mention, Question, Split
from ..text import Text
from .files import image_size, read_json

_FOLDERS = {"train": "training_data", "test": "testing_data"}


class _Word(Struct):
    text: str
    box: Box


class _Item(Struct):
    id: int
    label: str
    words: list[_Word]
    linking: list[tuple[int, int]]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class _Form(Struct):
    form: list[_Item]


def recognises(folder: Path) -> bool:
    return any((folder / name / "annotations").is_dir() for name in _FOLDERS.values())


def read(folder: Path, split: Split) -> list[Example]:
    if split not in _FOLDERS:
        return []
    return [_example(path) for path in sorted((folder / _FOLDERS[split] / "annotations").glob("*.json"))]


def _example(path: Path) -> Example:
    items = read_json(path, _Form).form
    words: list[tuple[str, Box]] = []
    mentions = []
    for item in items:
        item.words = [word for word in item.words if word.text.strip()]
        if item.words and item.label != "other":
            mentions.append(Mention(item.label, range(len(words), len(words) + len(item.words))))
        words += [(word.text, word.box) for word in item.words]
    image = path.parent.parent / "images" / f"{path.stem}.png"
    load = partial(Text.of_page, words, *image_size(image))
    return Example(image, load, mentions=tuple(mentions), questions=_questions(items))


def _questions(items: list[_Item]) -> tuple[Question, ...]:
    """One question for each wording of a "question" entity. Every "answer" entity linked to it is right."""
    by_id = {item.id: item for item in items if item.words}
    answers = defaultdict(list)
    for source, target in sorted({link for item in items for link in item.linking}):
        question, answer = by_id.get(source), by_id.get(target)
        if question and answer and (question.label, answer.label) == ("question", "answer"):
            answers[question.text].append(answer.text)
    return tuple(Question(text, tuple(texts)) for text, texts in answers.items())
