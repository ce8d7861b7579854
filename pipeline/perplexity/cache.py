"""Token scores kept on disk, so that a repeated or interrupted run pays only for new text."""

import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class CacheError(Exception):
    """The file of scores cannot be read or written."""


class ScoreCache:
    """Lists of floats by key, in an SQLite file."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        with self._naming_the_file():
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
            # The format's version is in the table's name: another version starts empty beside it.
            self._database.execute("CREATE TABLE IF NOT EXISTS scores_v1 (key BLOB PRIMARY KEY, scores BLOB NOT NULL)")
            self._database.execute("CREATE TABLE IF NOT EXISTS models_v1 (sample BLOB PRIMARY KEY, identity TEXT)")

    def key_prefix(self, sample: bytes, identity: str) -> bytes:
        """Release 0.1 knew a model only by a sample of its weights. Those scores go to the first model that has it."""
        with self._naming_the_file():
            self._database.execute("INSERT OR IGNORE INTO models_v1 VALUES (?, ?)", (sample, identity))
            (first,) = self._database.execute("SELECT identity FROM models_v1 WHERE sample = ?", (sample,)).fetchone()
        return sample if identity == first else sample + identity.encode()

    def get(self, key: bytes) -> list[float] | None:
        with self._naming_the_file():
            row = self._database.execute("SELECT scores FROM scores_v1 WHERE key = ?", (key,)).fetchone()
        return array("f", row[0]).tolist() if row else None

    def put(self, key: bytes, scores: list[float]) -> None:
        with self._naming_the_file():
            self._database.execute("INSERT OR REPLACE INTO scores_v1 VALUES (?, ?)", (key, bytes(array("f", scores))))

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise CacheError(f"cannot keep scores in {self._path}: {error}") from error
