"""The four tasks: what each teaches a window, how it merges windows into a prediction, and how that is scored."""

from ..examples import TaskName
from ..spec import Spec
from .answering import Answering, FieldAnswering
from .base import Task
from .classification import Classification
from .extraction import Extraction
from .tagging import Tagging

TASKS: dict[TaskName, type[Task]] = {"tag": Tagging, "extract": Extraction, "qa": Answering, "classify": Classification}


def task_for(spec: Spec) -> Task:
    asked = any(field.question for field in spec.fields.values())
    return FieldAnswering(spec) if asked else TASKS[spec.task](spec)
