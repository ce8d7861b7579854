"""`qa`: extractive question answering."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ernie_layout.model import ErnieLayoutForQuestionAnswering

from .. import metrics
from ..examples import Example
from ..locate import Locator
from ..network import Network, Pictures, Piece, cut
from ..prediction import Prediction, Span
from ..spec import Spec
from ..text import Order, Text
from .base import Goal, Search, Target, Task

MAX_ANSWER_WORDS = 50


class Answering(Task):
    head = ErnieLayoutForQuestionAnswering

    @staticmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        return Spec(task="qa", order=order, abstains=any(not q.answers for e in examples for q in e.questions))

    def outputs(self) -> Sequence[str]:
        return "start", "end"

    def goals(self, example: Example, text: Text, search: Search) -> Iterator[Goal]:
        locator = Locator([word.text for word in text.words])
        for question, answers in example.questions:
            if not answers:
                yield Goal(partial(_target, range(0)), question)
                continue
            places = next(filter(None, map(locator.find, answers)), [])
            search.note(example, question, answers[0], bool(places))
            if places:
                # On a form the question is printed too, and tells which of several equal answers is meant.
                asked = locator.find(question) or [range(0)]
                place = min(places, key=lambda place: min(abs(place.start - other.stop) for other in asked))
                yield Goal(partial(_target, place), question)

    def predict(
        self, network: Network, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction:
        spans = (self._answer(network, text, pictures, question) for question in questions if text.words)
        return Prediction(task="qa", spans=tuple(filter(None, spans)))

    def compare(self, network: Network, example: Example, text: Text) -> list[tuple[Any, Any]]:
        asked = [question.text for question in example.questions]
        given = self.predict(network, text, network.pictures(example.file), asked).values()
        return [(answers, given.get(question, [""])[0]) for question, answers in example.questions]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        return metrics.anls(truths, predictions)

    def _answer(self, network: Network, text: Text, pictures: Pictures | None, question: str) -> Span | None:
        """The likeliest run of words in any window of any page. [CLS] stands for "not in this window"."""
        pieces = cut(network.processor, text, question=question, pictures=pictures)
        best, words = -math.inf, range(0)
        for piece, (start, end) in network.read(pieces, "start_logits", "end_logits"):
            score, place = best_run(piece, start, end)
            if score > best and not (self.spec.abstains and start[0] + end[0] > score):
                best, words = score, place
        return Span.of(question, text, words, math.exp(best)) if words else None


def best_run(piece: Piece, start: Tensor, end: Tensor) -> tuple[float, range]:
    """The log-probability and the positions of the likeliest answer. A word is scored at its first token."""
    tokens = piece.window.first.nonzero()[:, 0]
    if not len(tokens):
        return -math.inf, range(0)
    lengths = torch.arange(len(tokens)) - torch.arange(len(tokens))[:, None]
    scores = (start[tokens, None] + end[tokens]).masked_fill((lengths < 0) | (lengths >= MAX_ANSWER_WORDS), -math.inf)
    first, last = divmod(int(scores.argmax()), len(tokens))
    offset = piece.words.start + int(piece.window.word_ids[tokens[0]])
    return float(scores[first, last]), range(offset + first, offset + last + 1)


def _target(place: range, piece: Piece) -> Target:
    window = piece.window
    tokens = {piece.words.start + int(window.word_ids[t]): t for t in window.first.nonzero()[:, 0].tolist()}
    if place and place[0] in tokens and place[-1] in tokens:
        return Target({"start_positions": tokens[place[0]], "end_positions": tokens[place[-1]]})
    return Target({"start_positions": 0, "end_positions": 0}, empty=True)
