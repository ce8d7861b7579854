"""`classify`: one class for a document."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from ernie_layout.model import ErnieLayoutForSequenceClassification

from .. import metrics
from ..errors import TaskError
from ..examples import Example
from ..prediction import Class, Prediction
from ..predictor import Predictor
from ..review import unread_pages
from ..spec import Spec
from ..text import Order, Text
from ..windows import Pictures, cut
from .base import Annotation, Search, Target, Task


class Classification(Task):
    head = ErnieLayoutForSequenceClassification

    @staticmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        labels = sorted({example.label for example in examples if example.label})
        if len(labels) < 2:
            raise TaskError(f"classification needs two classes or more, and every document is labelled {labels[0]!r}")
        return Spec(task="classify", order=order, labels=tuple(labels))

    def outputs(self) -> Sequence[str]:
        return self.spec.labels

    def annotations(self, example: Example, text: Text, search: Search) -> Iterator[Annotation]:
        target = Target({"labels": self.spec.labels.index(example.label)})
        yield Annotation(lambda page_window: target)

    def predict(
        self, predictor: Predictor, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction:
        """The mean of the windows' probabilities, in which a short window counts for less."""
        read = [
            (len(page_window.window), scores.exp())
            for page_window, (scores,) in predictor.read(cut(predictor.processor, text, pictures=pictures), "logits")
        ]
        mean = torch.stack([length * shares for length, shares in read]).sum(0) / sum(length for length, _ in read)
        ranked = mean.argsort(descending=True, stable=True).tolist()
        classes = tuple(Class(self.spec.labels[i], round(float(mean[i]), 4)) for i in ranked)
        return Prediction(task="classify", classes=classes, review=tuple(unread_pages(text)))

    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        if not text.pages:
            return [(example.label, None)]
        return [(example.label, self.predict(predictor, text, predictor.pictures(example)).classes[0].label)]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        return metrics.accuracy(truths, predictions)
