"""What the user asks for: questions, and named fields with a type."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..datasets.files import read_json
from ..errors import TaskError
from ..spec import Field, Spec
from ..values import Kind

#: A question, several, or fields by name as in a fields file.
Questions = str | Iterable[str] | Mapping[str, Any]


class _Entry(Struct, forbid_unknown_fields=True):
    question: str = ""
    type: str = "text"
    many: bool = False


def as_fields(questions: Questions) -> dict[str, Field]:
    """Raises ValueError with the name of a malformed field."""
    if not isinstance(questions, Mapping):
        questions = {question: question for question in ([questions] if isinstance(questions, str) else questions)}
    if not questions:
        raise ValueError("there is no question")
    return {name: _field(name, entry) for name, entry in questions.items()}


def read_fields(path: Path) -> dict[str, Field]:
    try:
        return as_fields(read_json(path, dict[str, Any]))
    except ValueError as error:
        raise TaskError(f"{path}: {error}") from error


def asking_for(fields: Mapping[str, Field], spec: Spec) -> Spec:
    """The spec of a question-answering model that is to extract these fields."""
    return replace(spec, task="extract", labels=tuple(fields), fields=dict(fields))


def with_questions(learnt: Mapping[str, Field], given: Mapping[str, Field]) -> dict[str, Field]:
    """Labelled fields, each with a question: the one given, with its type, or else one made of the field's name."""
    return {
        name: replace(field, question=given[name].question, kind=given[name].kind, many=field.many or given[name].many)
        if name in given
        else replace(field, question=question_for(name))
        for name, field in learnt.items()
    }


def question_for(name: str) -> str:
    """The question for a field of which only the name is known."""
    return name if name.endswith("?") else f"What is the {name.replace('_', ' ')}?"


def _field(name: str, given: Any) -> Field:
    if not name.strip():
        raise ValueError("a question or a field's name is empty")
    try:
        entry = _Entry(given) if isinstance(given, str) else msgspec.convert(given, _Entry)
    except msgspec.ValidationError as error:
        raise ValueError(f"the field {name!r}: {error}") from error
    kind: Any = entry.type.strip().lower()
    if kind not in get_args(Kind):
        raise ValueError(f"the field {name!r} has the type {entry.type!r}, not one of {', '.join(get_args(Kind))}")
    return Field(kind, entry.many, expected=False, question=entry.question.strip() or question_for(name))
