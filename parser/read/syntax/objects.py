"""A PDF as qpdf opens it, and which of its objects are broken."""

import io
import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, BinaryIO

import pikepdf

from .raw_file import has_zeroed_part, shrunk_objects, source_at
from .streams import DamagedStream, verify

_OBJECT = re.compile(r"object(?: stream)? (\d+) \d+|object stream (\d+)")
#: What qpdf says of files that are only sloppy, or before it goes on to mend them.
_HARMLESS = re.compile(
    "expected endobj|expected endstream|recover(ed)? stream length|stream keyword|/Length key|duplicated key"
    "|file is damaged|reconstruct cross-reference|object has offset 0|expected (n n|\\d+ \\d+) obj|name with stray #"
    "|extraneous whitespace|operation for \\w+ attempted|Resources is missing|MediaBox is undefined|/Type key should"
    "|appears more than once|is direct; converting|empty object treated as null|Annots"
)
_STORED, _IN_STREAM = 1, 2  # kinds of entry in the cross-reference table
#: qpdf's errors, and those of objects whose type is not what their place calls for.
UNFIT = (pikepdf.PikepdfError, RuntimeError, ValueError, TypeError, AttributeError, LookupError)

logging.getLogger("pikepdf").addHandler(logging.NullHandler())  # what matters of its remarks becomes a notice


def open_nameless(source: Path | bytes) -> BinaryIO:
    """qpdf puts a file's name into each warning, where it could pass for the cause, and it must be UTF-8."""
    if isinstance(source, bytes):
        return io.BytesIO(source)
    with source.open("rb") as file:
        return open(os.dup(file.fileno()), "rb")


@contextmanager
def open_pdf(source: Path | bytes, password: str | None) -> Iterator[pikepdf.Pdf]:
    with open_nameless(source) as file:
        with warnings.catch_warnings(action="ignore"):  # that a password was not needed
            pdf = pikepdf.open(file, password=password or "", inherit_page_attributes=False)
        with pdf:
            yield pdf


def written(pdf: pikepdf.Pdf) -> bytes:
    """With its streams as they are, and with no password."""
    as_it_is = pikepdf.StreamDecodeLevel.none
    pdf.save(copy := io.BytesIO(), fix_metadata_version=False, compress_streams=False, stream_decode_level=as_it_is)
    return copy.getvalue()


def repaired(source: Path | bytes, password: str | None) -> bytes | None:
    """A sound file of all that qpdf can find in a damaged one."""
    with suppress(*UNFIT), open_pdf(source, password) as pdf:
        return written(pdf)
    return None


class Objects:
    """qpdf reads an object when it is first used, and only then warns of it."""

    def __init__(self, pdf: pikepdf.Pdf, file: IO[bytes]) -> None:
        self.pdf, self._file = pdf, file
        self._broken: set[int] = set()
        self._table: dict[tuple[int, int], Any] = {}
        #: Whether the cross-reference table was unfit, so that objects may be missing without a warning.
        self.is_rebuilt = False
        self.has_new_faults()
        self._table = self.pdf.get_xref_table()
        packed = {
            number: entry.obj_stream_number or 0
            for (number, _), entry in self._table.items()
            if entry.type == _IN_STREAM
        }
        spoilt = {number for number in set(packed.values()) if not self._is_whole(number)}
        self._broken.update(number for number, holder in packed.items() if holder in spoilt)
        self.has_new_faults()

    def is_broken(self, value: Any) -> bool:
        if not isinstance(value, pikepdf.Object) or not (key := value.objgen)[0]:
            return False
        if key[0] in self._broken or (entry := self._table.get(key)) is None:
            return key[0] in self._broken
        return entry.type == _STORED and has_zeroed_part(source_at(self._file, entry.offset))

    def bytes_lost(self, value: Any) -> int:
        """A file that was edited by hand shows this too, so it is no proof of damage alone."""
        return self._shrunk.get(value.objgen[0], 0) if self.is_rebuilt and isinstance(value, pikepdf.Object) else 0

    @cached_property
    def _shrunk(self) -> dict[int, int]:
        table = self.pdf.get_xref_table().items()
        return shrunk_objects(self._file, {key[0]: own.offset or 0 for key, own in table if own.type == _STORED})

    def has_new_faults(self) -> bool:
        """Since the last call."""
        try:
            texts = self.pdf.get_warnings()
        except UnicodeDecodeError:  # a warning quotes damaged bytes
            return True
        faults = [text for text in texts if not _HARMLESS.search(text)]
        self._broken.update(int(found[1] or found[2]) for text in faults if (found := _OBJECT.search(text)))
        if any("reconstruct cross-reference" in text for text in texts):
            # pdfium keeps to the table that the file has, so it does not find what qpdf has now found elsewhere.
            self.is_rebuilt, rebuilt = True, self.pdf.get_xref_table()
            for key, entry in self._table.items():
                if entry.type == _STORED and key in rebuilt and abs((rebuilt[key].offset or 0) - entry.offset) > 2:
                    self._broken.add(key[0])
        return bool(faults)

    def _is_whole(self, number: int) -> bool:
        try:
            if isinstance(stream := self.pdf.get_object(number, 0), pikepdf.Stream):
                verify(stream)
        except DamagedStream:
            return False
        return True
