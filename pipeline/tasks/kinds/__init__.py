"""The four tasks: what each teaches a window, how it merges windows into a prediction, and how that is scored."""

from ..examples import TaskName
from .answering import Answering
from .base import Task
from .classification import Classification
from .extraction import Extraction
from .tagging import Tagging

TASKS: dict[TaskName, type[Task]] = {"tag": Tagging, "extract": Extraction, "qa": Answering, "classify": Classification}
