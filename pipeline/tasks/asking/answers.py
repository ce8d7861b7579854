"""From a question to what may answer it, by a question-answering model: reading windows, best first."""

import math

from ..predictor import Predictor
from ..spec import Field
from ..text import Text
from ..windows import Pictures
from .candidates import Candidate, candidates
from .offers import pooled
from .ranking import reading_list


def answers(
    predictor: Predictor, text: Text, pictures: Pictures | None, field: Field, limit: int | None
) -> tuple[list[Candidate], bool]:
    """Each value that the windows offer, and whether all windows were read that could hold one."""
    page_windows, whole = reading_list(predictor.processor, text, pictures, field, limit)
    offered: list[Candidate] = []
    for page_window, (start, end) in predictor.read(page_windows, "start_logits", "end_logits"):
        offered += candidates(page_window, start, end, text, field)
    return pooled(offered), whole


def calibrated(probability: float, slope: float, intercept: float) -> float:
    """Platt scaling."""
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return 1 / (1 + math.exp(-intercept) * (1 / bounded - 1) ** slope)
