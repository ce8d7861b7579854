"""The user's own labels: JSON Lines, one document a line."""

import json
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import TaskError
from ..examples import Example, Question, TaskName
from .files import read_text

_KEYS: dict[TaskName, str] = {"tag": "entities", "extract": "fields", "qa": "questions", "classify": "label"}
_MAX_REPORTED = 20


class _Entity(Struct):
    label: str
    text: str


class _Question(Struct):
    question: str
    answers: str | list[str]


class _Line(Struct):
    file: str
    entities: list[_Entity] | None = None
    fields: dict[str, str | list[str] | None] | None = None
    questions: list[_Question] | None = None
    label: str | None = None


def read(path: Path, task: TaskName) -> list[Example]:
    """Raises TaskError with the number and the cause of each malformed line."""
    examples = []
    problems = []
    first_lines: dict[Path, int] = {}
    # Not splitlines(): JSON strings may hold U+2028.
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            example = _example(line, path.parent, task)
            first = first_lines.setdefault(example.file, number)
            if first != number and task != "qa":
                raise ValueError(f"{example.file.name} is already labelled on line {first}")
            examples.append(example)
        except json.JSONDecodeError as error:
            problems.append(f"{path}, line {number}: not JSON: {error.msg} (column {error.colno})")
        except (ValueError, OSError, msgspec.ValidationError) as error:
            problems.append(f"{path}, line {number}: {error}")
    refuse(problems)
    return examples


def refuse(problems: list[str]) -> None:
    more = [f"and {len(problems) - _MAX_REPORTED} more lines"] * (len(problems) > _MAX_REPORTED)
    if problems:
        raise TaskError("\n".join(problems[:_MAX_REPORTED] + more))


def _example(text: str, folder: Path, task: TaskName) -> Example:
    # Numbers keep their spelling: 9.00 is not 9.0.
    line = msgspec.convert(json.loads(text, parse_float=str, parse_int=str), _Line)
    if getattr(line, _KEYS[task]) is None or (task == "classify" and not (line.label or "").strip()):
        raise ValueError(f'--task {task} needs "{_KEYS[task]}"')
    file = (folder / line.file).resolve()
    if not file.is_file():
        raise ValueError(f"no such file: {file}")
    if task == "classify":
        return Example(file, label=line.label)
    if task == "qa":
        return Example(file, questions=tuple(Question(q.question, distinct(q.answers)) for q in line.questions or ()))
    if task == "extract":
        return Example(file, fields={name: distinct(value) for name, value in (line.fields or {}).items()})
    texts = defaultdict(list)
    for entity in line.entities or ():
        texts[entity.label].append(entity.text)
    return Example(file, fields={label: distinct(values) for label, values in texts.items()})


def distinct(value: str | list[str] | None) -> tuple[str, ...]:
    values = [value] if isinstance(value, str) else value or []
    return tuple(dict.fromkeys(filter(None, map(str.strip, values))))
