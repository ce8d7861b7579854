"""Signs of damage that only a PDF's bytes show, because what is left is still valid."""

import io
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import IO

from .streams import ZEROS

BLOCK, LONGEST_OBJECT = 2048, 1 << 22  # bytes

_HEADER = re.compile(rb"\d\s+\d+\s+obj\b")
_END = re.compile(rb"endobj|stream")
_TABLE = re.compile(rb"xref\s+((?:\d+[ \t]+\d+(?:[ \t]+[nf])?\s+)+)trailer")
#: Inline pictures and strings, in which zeros are data.
_BINARY = re.compile(rb"\sID\s.*?EI(?=\s|$)|\((?:\\.|[^\\)])*\)", re.DOTALL)


def is_cut_short(file: IO[bytes]) -> bool:
    """Whether objects follow the last trailer. Viewers then show an earlier state of the file, or a part of it."""
    for end in range(file.seek(0, io.SEEK_END), 0, -BLOCK):
        file.seek(max(end - BLOCK, 0))
        block = file.read(BLOCK + 32)  # a keyword may lie across two blocks
        trailer = max(block.rfind(b"startxref"), block.rfind(b"trailer"))
        if _HEADER.search(block, max(trailer, 0)):
            return True
        if trailer >= 0:
            break
    return False


def has_zeroed_part(source: bytes) -> bool:
    """PDF counts a zero byte as white space, so whatever stood there is gone without an error."""
    return ZEROS in source and ZEROS in _BINARY.sub(b"", source)


def source_at(file: IO[bytes], offset: int) -> bytes:
    """An object as it is written, without its stream."""
    file.seek(offset)
    source = b""
    while len(source) < LONGEST_OBJECT and (more := file.read(BLOCK + len(source))):
        if end := _END.search(source := source + more):
            return source[: end.start()]
    return source


def shrunk_objects(file: IO[bytes], found: Mapping[int, int]) -> dict[int, int]:
    """How many bytes objects have lost since the file's table was written. `found` has their true offsets."""
    listed, number = {}, 0
    file.seek(0)
    for table in _TABLE.findall(file.read()):
        for first, _, *kind in filter(None, map(bytes.split, table.splitlines())):
            if kind == [b"n"]:
                listed[number] = int(first)
            number = number + 1 if kind else int(first)
    shifts = [(own, found[own] - listed[own]) for own in sorted(found.keys() & listed.keys(), key=found.__getitem__)]
    if not all(listed[own] < listed[later] for (own, _), (later, _) in pairwise(shifts)):
        return {}  # the table was never right
    return {own: shift - later for (own, shift), (_, later) in pairwise(shifts) if later < shift}
