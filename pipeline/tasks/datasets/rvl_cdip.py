"""RVL-CDIP: labels/{train,val,test}.txt, with lines of "PATH CLASS", and images/PATH. The words come from OCR."""

from pathlib import Path

from ..errors import TaskError
from ..examples import Example, Split
from .files import read_text

_LISTS = {"train": "train.txt", "validation": "val.txt", "test": "test.txt"}
_CLASSES = (
    "letter", "form", "email", "handwritten", "advertisement", "scientific report", "scientific publication",
    "specification", "file folder", "news article", "budget", "invoice", "presentation", "questionnaire", "resume",
    "memo",
)  # fmt: skip


def recognises(folder: Path) -> bool:
    return any((folder / "labels" / name).is_file() for name in _LISTS.values())


def read(folder: Path, split: Split) -> list[Example]:
    if not (path := folder / "labels" / _LISTS[split]).is_file():
        return []
    examples = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            name, _, label = line.strip().rpartition(" ")
            if not label.isdecimal() or int(label) >= len(_CLASSES):
                raise TaskError(f"{path}, line {number}: expected a path and a class from 0 to {len(_CLASSES) - 1}")
            examples.append(Example(folder / "images" / name, label=_CLASSES[int(label)]))
    return examples
