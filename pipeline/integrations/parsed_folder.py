"""The documents in a folder that `parse` wrote."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote_to_bytes

from ernie_layout.parser import Document, ParseError
from ernie_layout.parser.export.json_format import FORMAT

from ..batch.errors import InputError
from ..batch.inputs import Input, digest_of
from ..batch.locations import is_url
from ..batch.store import STATE, LocalStore, Receipt

#: A document names its format in its first key.
HEAD_BYTES = 200


class ParsedFolder:
    """Gives each current document with its input's name, one at a time. One without a receipt counts as current."""

    def __init__(self, folder: Path, check_inputs: bool = True) -> None:
        self._folder, self._check_inputs = folder, check_inputs
        # It may be a subfolder of what `parse` wrote.
        real = folder.resolve()
        root = next((own for own in [real, *real.parents] if (own / STATE / "receipts").is_dir()), real)
        self._store, self._within = LocalStore(str(root)), real.relative_to(root)
        self.names = [
            path.relative_to(folder).as_posix().removesuffix(".json")
            for path in sorted(folder.rglob("*.json"))
            if _may_be_document(path)
        ]
        #: Why documents were left out. An input that was deleted is nobody's fault.
        self.problems: list[str] = []
        self.deleted: list[str] = []

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        for name in self.names:
            path, receipt = self._folder / f"{name}.json", self._store.receipt((self._within / name).as_posix())
            try:
                digest = self._input_digest(receipt) if receipt else None
                if receipt and digest is None:
                    self.deleted.append(name)
                    continue
                if receipt and (cause := _outdated(receipt, digest)):
                    raise ParseError(cause)
                document = Document.from_json(path.read_bytes())
            except (ParseError, OSError, InputError) as error:
                self.problems.append(f"{path}: {error}")
            else:
                yield name, document

    def _input_digest(self, receipt: Receipt) -> str | None:
        """That of the input as it is now. None if it is gone."""
        if not (self._check_inputs and receipt.places):
            return receipt.sha256
        for place in receipt.places:
            location = place if is_url(place) else str(self._store.root / os.fsdecode(unquote_to_bytes(place)))
            try:
                return digest_of(Input("", location).source())
            except (FileNotFoundError, NotADirectoryError):
                continue
        return None


def _outdated(receipt: Receipt, digest: str | None) -> str | None:
    if receipt.status == "failed":
        return "its input failed in a later run"
    return None if digest == receipt.sha256 else "its input has changed since it was parsed"


def _may_be_document(path: Path) -> bool:
    """Predictions and reports lie there too."""
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return not path.is_dir()
    return FORMAT.encode() in head or not any(head)
