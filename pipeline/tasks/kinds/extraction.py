"""`extract`: named fields. They are tagged like entities, and then a value is chosen for each."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import bio, metrics
from ..asking.checks import Checks
from ..asking.reader.facts import fact_for
from ..examples import Entity, Example
from ..normalising import Normaliser
from ..prediction import Prediction, Span
from ..predictor import Predictor
from ..review import doubts, unread_pages
from ..spec import Field, Spec
from ..text import Order, Text
from ..values import interpret, same_value, trim
from ..windows import Pictures
from .tagging import Tagging

#: The share of training documents from which a property counts as the field's own.
NEARLY_ALL = 0.9


class Extraction(Tagging):
    @staticmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        fields = {}
        for name in dict.fromkeys(name for example in examples for name in example.fields):
            given = [values for example in examples if (values := example.fields.get(name))]
            kinds = Counter(interpret(value)[0] for values in given for value in values)
            fields[name] = Field(
                kind=next((kind for kind, count in kinds.items() if count >= NEARLY_ALL * kinds.total()), "text"),
                many=any(len(values) > 1 for values in given),
            )
        return Spec(task="extract", order=order, labels=tuple(fields), fields=fields)

    def predict(
        self, predictor: Predictor, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction:
        spans = self.choose(self.word_scores(predictor, text, pictures), text)
        unanswered = tuple(name for name in self.spec.fields if all(span.label != name for span in spans))
        normaliser, fields = Normaliser(text), self.spec.fields
        checks = Checks(normaliser.conventions)
        quotes = {fact_for(span.label, "bill") or "": span.text for span in spans if fields[span.label].kind != "text"}
        checks.settle(quotes, ())
        valued = normaliser.with_values(spans, fields)
        review = *unread_pages(text), *doubts(valued, fields, normaliser), *checks.failures(quotes)
        return Prediction(task="extract", spans=valued, unanswered=unanswered, review=review)

    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        return [(example.fields, self.predict(predictor, text, predictor.pictures(example)).values())]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        scores = metrics.field_f1(truths, predictions)
        return scores | {f"f1/{name}": scores.get(f"f1/{name}", 0.0) for name in self.spec.fields}

    def choose(self, scores: NDArray[np.float32], text: Text) -> list[Span]:
        """The likeliest value of each field, or each different value where a field may have several."""
        tagged = bio.decode(scores, self.spec.labels)
        chosen: list[Span] = []
        for name, field in self.spec.fields.items():
            spans = self._spans([entity for entity in tagged if entity.label == name], scores, text)
            distinct: list[Span] = []
            for span in spans if field.many else spans[:1]:
                if not any(same_value(span.text, other.text) for other in distinct):
                    distinct.append(span)
            chosen += distinct
        return chosen

    def _spans(self, entities: Sequence[Entity], scores: NDArray[np.float32], text: Text) -> list[Span]:
        """Those that hold a value of their field's kind, the likeliest first."""
        spans = []
        for entity in entities:
            if value := trim(text.quote(entity.words), self.spec.fields[entity.label].kind):
                confidence = bio.confidence(scores, self.spec.labels, entity)
                spans.append(Span.of(entity.label, text, entity.words, confidence, value))
        return sorted(spans, key=lambda span: -span.confidence)
