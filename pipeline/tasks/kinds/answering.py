"""`qa`: extractive question answering; and `extract` by asking a question for each field."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ernie_layout.model import ErnieLayoutForQuestionAnswering

from .. import metrics
from ..asking.fields import as_fields
from ..asking.inquiry import Inquiry
from ..examples import Example
from ..locate import Locator
from ..prediction import Prediction
from ..predictor import Predictor
from ..spec import Field, Spec
from ..text import Order, Text
from ..windows import PageWindow, Pictures
from .base import Annotation, Search, Target, Task


class Answering(Task):
    head = ErnieLayoutForQuestionAnswering

    @staticmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        return Spec(task="qa", order=order, abstains=any(not q.answers for e in examples for q in e.questions))

    def outputs(self) -> Sequence[str]:
        return "start", "end"

    def annotations(self, example: Example, text: Text, search: Search) -> Iterator[Annotation]:
        locator = Locator([word.text for word in text.words])
        for question, truths in example.questions:
            if not truths:
                yield Annotation(partial(_target, []), question)
                continue
            places = next(filter(None, map(locator.find, truths)), [])
            search.note(example, question, truths[0], bool(places))
            if places:
                # On a form the question is printed too, and tells which of several equal answers is meant.
                asked = locator.find(question) or [range(0)]
                place = min(places, key=lambda place: min(abs(place.start - other.stop) for other in asked))
                yield Annotation(partial(_target, [[place]]), question)

    def predict(
        self, predictor: Predictor, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction:
        fields: Mapping[str, Field] = self.spec.fields | (as_fields(questions) if questions else {})
        return Inquiry(predictor, text, pictures, fields, self.spec).prediction()

    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        asked = [question.text for question in example.questions]
        given = self.predict(predictor, text, predictor.pictures(example), asked).values()
        return [(truths, given.get(question, [""])[0]) for question, truths in example.questions]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        return metrics.anls(truths, predictions)


class FieldAnswering(Answering):
    def annotations(self, example: Example, text: Text, search: Search) -> Iterator[Annotation]:
        locator = Locator([word.text for word in text.words])
        for name, field in self.spec.fields.items():
            values = example.fields.get(name, ())
            found = [locator.find(value) for value in values]
            for value, places in zip(values, found, strict=True):
                search.note(example, name, value, bool(places))
            if name in example.fields and not values:
                yield Annotation(partial(_target, []), field.question, field)
            for places in filter(None, found):
                # A window that holds another of the field's values is no window without an answer.
                yield Annotation(partial(_target, [places, *found]), field.question, field)

    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        return [(example.fields, self.predict(predictor, text, predictor.pictures(example)).values())]

    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> metrics.Scores:
        return metrics.field_f1(truths, predictions)


def _target(values: Sequence[Sequence[range]], page_window: PageWindow) -> Target:
    """Each place of the first value that the window holds. [CLS] stands for "not in this window".

    A label does not say which place is meant: a total may equal an item's price.
    """
    window = page_window.window
    tokens = {page_window.words.start + int(window.word_ids[t]): t for t in window.first.nonzero()[:, 0].tolist()}
    for places in values:
        if held := [place for place in places if place[0] in tokens and place[-1] in tokens]:
            ends = [tokens[place[-1]] for place in held]
            if window.token_type_ids[0]:  # a SQuAD model, which ends an answer at its last token
                ends = [end + int((window.word_ids == window.word_ids[end]).sum()) - 1 for end in ends]
            return Target({"start_positions": [tokens[place[0]] for place in held], "end_positions": ends})
    return Target({"start_positions": [0], "end_positions": [0]}, empty=True)
