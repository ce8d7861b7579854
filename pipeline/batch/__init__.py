"""Parsing, and a model after it, over any number of files: isolated, resumable, on one machine or a cluster."""

from .documents import parse_documents
from .errors import BatchError, InputError
from .report import Record, Summary
from .runner import run_batch
from .stage import Parsed, Stage

__all__ = ["BatchError", "InputError", "Parsed", "Record", "Stage", "Summary", "parse_documents", "run_batch"]
