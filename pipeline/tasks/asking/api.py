"""`ask` for one document, in this process."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ernie_layout.parser import Document, ParseError, parse

from ...identity import model_identity
from ..einvoice import attached_invoice
from ..errors import TaskError
from ..evaluation import open_checkpoint
from ..kinds import task_for
from ..models import ASKING_MODEL, answers_questions, load_spec, resolve
from ..prediction import Prediction
from ..predictor import Predictor
from ..spec import Field, Spec
from ..text import Text
from ..windows import Pictures, pictures_of
from .fields import Questions, are_built_in, as_fields, asking_for


def ask(source: Any, questions: Questions, model: str | os.PathLike[str] | None, locale: str | None) -> Prediction:
    fields, name = as_fields(questions), resolve(model or ASKING_MODEL)
    document = source if isinstance(source, Document) else parse(source)
    # "No answer" would be a wrong answer for a page that was never read.
    if failed := next((page for page in document.pages if page.error and not page.blocks), None):
        file = Path(source) if isinstance(source, str | os.PathLike) else "the document"
        raise ParseError(f"{file}, page {failed.number}: {failed.error}")
    spec, predictor = loaded(name, fields, None)
    pictures = None
    if predictor.sees_images:
        if isinstance(source, Document):
            raise TaskError(f"{model} looks at page images: pass the file or its bytes, not a Document")
        pictures = pictures_of(source)
    text = Text.of_document(document, spec.order, locale)
    if predictor.reader and not isinstance(source, Document):
        text = text._replace(einvoice=attached_invoice(source if isinstance(source, bytes) else Path(source)))
    return predict(predictor, spec, fields, text, pictures)


def predict(
    predictor: Predictor, spec: Spec, fields: Mapping[str, Field], text: Text, pictures: Pictures | None
) -> Prediction:
    prediction = task_for(asking_for(fields, spec)).predict(predictor, text, pictures)
    named = any(label != field.question for label, field in fields.items())
    return prediction if named else replace(prediction, task="qa")


def loaded(model: str, fields: Mapping[str, Field], device: str | None) -> tuple[Spec, Predictor]:
    """It stays loaded, unless its folder has been trained again. The hub is not asked in every call."""
    return _loaded(model, model_identity(model) if os.path.isdir(model) else None, are_built_in(fields), device)


@lru_cache(maxsize=2)
def _loaded(model: str, identity: str | None, built_in_only: bool, device: str | None) -> tuple[Spec, Predictor]:
    spec = load_spec(model)
    if not answers_questions(model):
        raise TaskError(f"{model} was trained for the task {spec.task}, and answers no questions")
    return spec, open_checkpoint(model, spec, device, built_in_only=built_in_only)[1]
