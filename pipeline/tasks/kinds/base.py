"""What the four tasks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from ..examples import Example
from ..metrics import Scores
from ..prediction import Prediction
from ..predictor import Predictor
from ..spec import Field, Spec
from ..text import Order, Text
from ..windows import PageWindow, Pictures


class Target(NamedTuple):
    """What the model should say about one window."""

    #: The head's keyword arguments.
    values: dict[str, Any]
    #: The number of terms in its loss.
    weight: int = 1
    #: The window holds nothing to find.
    empty: bool = False


class Annotation(NamedTuple):
    """What the model should say about a document, or about one question on it."""

    target: Callable[[PageWindow], Target]
    question: str | None = None
    #: The field that is asked for, which decides the windows that are read.
    field: Field | None = None


class Search:
    """Counts the labelled values that were looked for among the words, and lists those not found."""

    def __init__(self) -> None:
        self.count = 0
        self.missing: list[dict[str, str]] = []

    def note(self, example: Example, label: str, value: str, found: bool) -> None:
        self.count += 1
        if not found:
            self.missing.append({"file": str(example.file), "label": label, "value": value})


class Task(ABC):
    head: ClassVar[Any]

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    @staticmethod
    @abstractmethod
    def specify(examples: Sequence[Example], order: Order) -> Spec:
        """The labels, and whatever else prediction needs to know of the training data."""

    @abstractmethod
    def outputs(self) -> Sequence[str]:
        """The names of the head's outputs."""

    @abstractmethod
    def annotations(self, example: Example, text: Text, search: Search) -> Iterator[Annotation]: ...

    @abstractmethod
    def predict(
        self, predictor: Predictor, text: Text, pictures: Pictures | None, questions: Sequence[str] = ()
    ) -> Prediction: ...

    @abstractmethod
    def compare(self, predictor: Predictor, example: Example, text: Text) -> list[tuple[Any, Any]]:
        """The truth and the prediction, for the document or for each question on it."""

    @abstractmethod
    def score(self, truths: Sequence[Any], predictions: Sequence[Any]) -> Scores: ...
