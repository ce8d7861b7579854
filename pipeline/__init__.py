"""The command line, and the jobs that join parser and model."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ernie_layout.parser import Document

    from .tasks.asking.fields import Questions
    from .tasks.prediction import Prediction

__all__ = ["ask"]


def ask(
    source: "str | os.PathLike[str] | bytes | Document",
    questions: "Questions",
    model: str | os.PathLike[str] | None = None,
    *,
    locale: str | None = None,
) -> "Prediction":
    """Answer questions about one document, with no training.

    `questions` is a question, a list of them, "invoice" or "receipt", or fields such as `{"total": {"question": "What
    is the total?", "type": "amount"}}`. The result has `spans`, the answers; `unanswered`; `items`; and `review`.
    `locale`, such as "en_GB", settles the dates and amounts that the document leaves open. The model stays loaded.
    """
    from .extras import require

    require("model")
    from .tasks.asking import api

    return api.ask(source, questions, model, locale)
