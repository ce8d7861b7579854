"""The documents in a folder that `parse` wrote."""

from collections.abc import Iterator
from pathlib import Path

from ernie_layout.parser import Document, ParseError
from ernie_layout.parser.export.json_format import FORMAT

#: A document names its format in its first key.
HEAD_BYTES = 200


class ParsedFolder:
    """Gives each document with its input's name, one at a time. Those that cannot be loaded go into `problems`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.problems: list[str] = []
        self.paths = [path for path in sorted(folder.rglob("*.json")) if _may_be_document(path)]

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        for path in self.paths:
            try:
                document = Document.from_json(path.read_bytes())
            except (ParseError, OSError) as error:
                self.problems.append(f"{path}: {error}")
            else:
                yield path.relative_to(self._folder).as_posix().removesuffix(".json"), document


def _may_be_document(path: Path) -> bool:
    """Predictions and reports lie there too."""
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return not path.is_dir()
    return FORMAT.encode() in head or not head
