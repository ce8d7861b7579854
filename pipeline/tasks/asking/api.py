"""`ask` for one document, in this process."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ernie_layout.parser import Document, ParseError, parse

from ...identity import model_identity
from ..errors import TaskError
from ..evaluation import open_checkpoint
from ..kinds import task_for
from ..models import ASKING_MODEL, answers_questions, load_spec, resolve
from ..prediction import Prediction
from ..predictor import Predictor
from ..spec import Spec
from ..text import Text
from ..windows import pictures_of
from .fields import Questions, as_fields, asking_for


def ask(source: Any, questions: Questions, model: str | os.PathLike[str] | None) -> Prediction:
    fields, name = as_fields(questions), resolve(model or ASKING_MODEL)
    document = source if isinstance(source, Document) else parse(source)
    # "No answer" would be a wrong answer for a page that was never read.
    if failed := next((page for page in document.pages if page.error and not page.blocks), None):
        file = Path(source) if isinstance(source, str | os.PathLike) else "the document"
        raise ParseError(f"{file}, page {failed.number}: {failed.error}")
    # A folder may have been trained again. The hub is not asked in every call.
    spec, predictor = _loaded(name, model_identity(name) if os.path.isdir(name) else None)
    pictures = None
    if predictor.model.config.trained_with_images:
        if isinstance(source, Document):
            raise TaskError(f"{model} looks at page images: pass the file or its bytes, not a Document")
        pictures = pictures_of(source)
    prediction = task_for(asking_for(fields, spec)).predict(predictor, Text.of_document(document, spec.order), pictures)
    named = any(label != field.question for label, field in fields.items())
    return prediction if named else replace(prediction, task="qa")


@lru_cache(maxsize=1)
def _loaded(model: str, identity: str | None) -> tuple[Spec, Predictor]:
    spec = load_spec(model)
    if not answers_questions(model):
        raise TaskError(f"{model} was trained for the task {spec.task}, and answers no questions")
    return spec, open_checkpoint(model, spec, None)[1]
