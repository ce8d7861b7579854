"""A file that is written or replaced while it is read would give a mixture of two documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CHANGED = "the file changed while it was being read"


@contextmanager
def unchanged(source: Path | bytes, error: Exception) -> Iterator[None]:
    """Raises the error if the file is not the same after the block, also in place of one that the change caused."""
    before = _identity(source)
    try:
        yield
    except Exception as other:
        if _identity(source) != before:
            raise error from other
        raise
    if _identity(source) != before:
        raise error


def _identity(source: Path | bytes) -> tuple[int, ...] | None:
    """A copy that keeps the size and the modification time still sets the time of the last change."""
    try:
        status = None if isinstance(source, bytes) else source.stat()
    except OSError:
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else None
