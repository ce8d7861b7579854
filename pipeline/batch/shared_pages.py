"""Lets idle workers read pages of a long file: they start at its end, and its own worker at its start.

They only leave pages in a folder. The file's own worker reads what it does not find there, so it alone reports faults.
"""

import pickle
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ernie_layout.parser.content import PageContent


class SharedPages:
    """The folder exists once somebody helps."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._met, self._with_ocr = folder, folder / "met", folder / "ocr"

    def take(self, number: int) -> bool:
        """For a helper: whether the page is its own to read."""
        try:
            if self._met.exists():
                return False
            (self._folder / f"{number}.taken").touch(exist_ok=False)
        except OSError:
            return False
        return True

    def leave(self, page: "PageContent", used_ocr: bool) -> None:
        if used_ocr:
            self._with_ocr.touch()
        (taken := self._folder / f"{page.number}.taken").write_bytes(pickle.dumps(page))
        taken.with_suffix(".read").touch()

    def find(self, number: int) -> "PageContent | None":
        """For the file's own worker."""
        if not (taken := self._folder / f"{number}.taken").exists():
            return None
        self._met.touch()
        return pickle.loads(taken.read_bytes()) if taken.with_suffix(".read").exists() else None

    @property
    def used_ocr(self) -> bool:
        return self._with_ocr.exists()
