"""`tag`: BIO entities."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ernie_layout.model import ErnieLayoutForTokenClassification
from ernie_layout.model.windows import IGNORED

from .. import bio, metrics
from ..examples import Entity, Example
from ..locate import Locator
from ..normalising import Normaliser
from ..prediction import Prediction, Span
from ..predictor import Predictor
from ..review import unread_pages
from ..spec import Spec
from ..text import Order, Text
from ..windows import PageWindow, Pictures, cut
from .base import Annotation, Search, Target, Task


class Tagging(Task):
    head = ErnieLayoutForTokenClassification

    @staticmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        labels = {label for e in examples for label in (*e.fields, *(mention.label for mention in e.mentions))}
        return Spec(task="tag", order=order, labels=tuple(sorted(labels)))

    def outputs(self) -> Sequence[str]:
        return bio.tag_names(self.spec.labels)

    def annotations(self, example: Example, text: Text, search: Search) -> Iterator[Annotation]:
        tags = bio.encode(_true_entities(example, text, search), self.spec.labels, len(text.words))
        yield Annotation(partial(_target, torch.tensor([*tags, IGNORED], dtype=torch.int16)))

    def predict(
        self, predictor: Predictor, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction:
        scores, types = self.word_scores(predictor, text, pictures), self.spec.labels
        spans = (Span.of(e.label, text, e.words, bio.confidence(scores, types, e)) for e in bio.decode(scores, types))
        return Prediction(task="tag", spans=Normaliser(text).with_values(spans, {}), review=tuple(unread_pages(text)))

    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        scores = self.word_scores(predictor, text, predictor.pictures(example))
        return [(_true_entities(example, text, Search()), bio.decode(scores, self.spec.labels))]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        return metrics.entity_f1(truths, predictions)

    def word_scores(self, predictor: Predictor, text: Text, pictures: Pictures | None) -> NDArray[np.float32]:
        """Log-probabilities of each word's tags, from the window in which the word is most central."""
        rows = [
            scores[: len(page_window.window)][page_window.window.owned & page_window.window.first]
            for page_window, (scores,) in predictor.read(cut(predictor.processor, text, pictures=pictures), "logits")
        ]
        return torch.cat([torch.empty(0, len(self.outputs())), *rows]).numpy()


def _true_entities(example: Example, text: Text, search: Search) -> list[Entity]:
    """The data set's own entities, and every place that spells a labelled value. One not found has no words."""
    positions = {word.index: position for position, word in enumerate(text.words)}
    entities = [Entity(label, tuple(sorted(positions[i] for i in indices))) for label, indices in example.mentions]
    if example.fields:
        locator, located = Locator([word.text for word in text.words]), []
        for label, values in example.fields.items():
            for value in values:
                places = locator.find(value)
                search.note(example, label, value, bool(places))
                located += [Entity(label, tuple(place)) for place in places or [range(0)]]
        # The longest first, so that a town's name within an address stays part of the address.
        taken: set[int] = set()
        for entity in sorted(located, key=lambda entity: -len(entity.words)):
            if taken.isdisjoint(entity.words):
                taken.update(entity.words)
                entities.append(entity)
    return entities


def _target(tags: Tensor, page_window: PageWindow) -> Target:
    """`tags` ends with IGNORED, for every token but a word's first."""
    labels = tags[torch.where(page_window.window.first, page_window.window.word_ids + page_window.words.start, -1)]
    return Target({"labels": labels.numpy()}, weight=int(page_window.window.first.sum()), empty=not (labels > 0).any())
