"""Where inputs and outputs lie: paths on this machine, or fsspec URLs."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..extras import MissingExtraError
from .errors import InputError

Location = str | os.PathLike[str]


def is_url(location: str) -> bool:
    return "://" in location


def plain(location: Location) -> str:
    """A path for anything on this machine, so that a file:// URL gets the same care as a path."""
    text = os.fspath(location)
    return text.removeprefix("file://") if text.startswith("file://") else text


def without_secrets(location: str) -> str:
    """For reports: a URL may hold a password, or a signature in its query."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", location) if is_url(location) else location


@contextmanager
def remote_errors() -> Iterator[None]:
    """Each fsspec back end lets its own client's exceptions through."""
    try:
        yield
    except (OSError, MemoryError):
        raise
    except Exception as error:
        raise OSError(f"{type(error).__name__}: {error}") from error


def open_url(url: str) -> tuple[Any, str]:
    try:
        import fsspec
    except ModuleNotFoundError as error:
        raise MissingExtraError("ray", "fsspec") from error
    try:
        return fsspec.url_to_fs(url)
    except (ImportError, ValueError, OSError) as error:  # an ImportError names the package that the protocol needs
        raise InputError(f"{url}: {error}") from error
