"""What fine-tuning, evaluation and prediction raise."""

from ..batch.errors import BatchError


class TaskError(BatchError):
    """Labels, a data set or a checkpoint cannot be used. The message names the file and the cause."""
