"""What the user asks for: questions, and named fields with a type."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..datasets.files import read_json
from ..errors import TaskError
from ..locales import named_locale
from ..prediction import ITEMS
from ..spec import Field, Spec
from ..values import Kind
from .reader.facts import KINDS

#: A question, several, "invoice" or "receipt", or fields by name as in a fields file.
Questions = str | Iterable[str] | Mapping[str, Any]
ROWS = "rows"
#: For a remote caller, since each may cost a pass of the model over the document.
MOST_QUESTIONS, LONGEST_QUESTION = 100, 300
_QUESTIONS = {
    "number": "What is the invoice number?",
    "date": "What is the invoice date?",
    "due_date": "What is the due date?",
    "seller": "Who is the seller?",
    "buyer": "Who is the buyer?",
    "net": "What is the net amount?",
    "tax": "What is the tax amount?",
    "total": "What is the total?",
    "currency": "What is the currency?",
    "iban": "What is the IBAN?",
    "order_number": "What is the order number?",
}
_COLUMNS = {
    name: Field(KINDS[name], False, name, fact=name) for name in ("description", "quantity", "unit_price", "amount")
}
_INVOICE = {name: Field(KINDS[name], False, question, fact=name) for name, question in _QUESTIONS.items()}
_INVOICE[ITEMS] = Field("text", many=True, question=ITEMS, columns=_COLUMNS)
#: A till receipt need not have a number.
_RECEIPT = _INVOICE | {"number": replace(_INVOICE["number"], question="What is the receipt number?", optional=True)}
BUILT_IN = {"invoice": _INVOICE, "receipt": _RECEIPT}


class _Entry(Struct, forbid_unknown_fields=True):
    question: str = ""
    type: str = "text"
    many: bool = False
    columns: dict[str, Any] = {}


def as_fields(questions: Questions) -> dict[str, Field]:
    """Raises ValueError with the name of a malformed field."""
    if isinstance(questions, str) and questions in BUILT_IN:
        return dict(BUILT_IN[questions])
    if not isinstance(questions, Mapping):
        questions = {question: question for question in ([questions] if isinstance(questions, str) else questions)}
    if not questions:
        raise ValueError("there is no question")
    return {name: _field(name, entry) for name, entry in questions.items()}


def fields_and_questions(fields: Any, questions: Sequence[str], locale: str | None) -> dict[str, Field]:
    """What a remote caller asks for. `fields` is a built-in name, a mapping or its JSON. Raises ValueError."""
    if isinstance(fields, str) and fields not in BUILT_IN:
        try:
            fields = msgspec.json.decode(fields, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            raise ValueError(f"fields is {', '.join(BUILT_IN)} or a JSON object: {error}") from error
    named = {} if fields is None else as_fields(fields)
    asked = named | (as_fields(questions) if questions or not named else {}) | named
    if len(asked) > MOST_QUESTIONS or any(len(field.question or "") > LONGEST_QUESTION for field in asked.values()):
        raise ValueError(f"ask at most {MOST_QUESTIONS} questions of {LONGEST_QUESTION} characters")
    if locale:
        named_locale(locale)
    return asked


def read_fields(path: str | os.PathLike[str]) -> dict[str, Field]:
    """From a file, or else the built-in fields of that name."""
    if os.fspath(path) in BUILT_IN and not os.path.isfile(path):
        return as_fields(os.fspath(path))
    try:
        return as_fields(read_json(Path(path), dict[str, Any]))
    except ValueError as error:
        raise TaskError(f"{path}: {error}") from error


def are_built_in(fields: Mapping[str, Field]) -> bool:
    """Whether no question has to be put to a question-answering model."""
    return bool(fields) and all(field.fact or field.columns for field in fields.values())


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


def _field(name: str, given: Any, is_column: bool = False) -> Field:
    if not name.strip():
        raise ValueError("a question or a field's name is empty")
    try:
        entry = _Entry(given) if isinstance(given, str) else msgspec.convert(given, _Entry)
    except msgspec.ValidationError as error:
        raise ValueError(f"the field {name!r}: {error}") from error
    kind: Any = entry.type.strip().lower()
    if kind == ROWS or entry.columns:
        return _rows(name, entry)
    if kind not in get_args(Kind):
        known = ", ".join([*get_args(Kind), ROWS])
        raise ValueError(f"the field {name!r} has the type {entry.type!r}, not one of {known}")
    return Field(kind, entry.many, entry.question.strip() or (name if is_column else question_for(name)))


def _rows(name: str, entry: _Entry) -> Field:
    if entry.type.strip().lower() != ROWS or not entry.columns:
        raise ValueError(f'the field {name!r} needs both "type": "{ROWS}" and "columns"')
    if not re.fullmatch(r"\w[\w -]{0,30}", name) or name.casefold() == "predictions":
        raise ValueError(f"the field {name!r} is a list of rows, so it needs a short name that its own file can have")
    columns = {column: _field(column, given, is_column=True) for column, given in entry.columns.items()}
    if any(column.columns for column in columns.values()):
        raise ValueError(f"the field {name!r} has a column that is a list of rows itself")
    return Field("text", many=True, question=name, columns=columns)
