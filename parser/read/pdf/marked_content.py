"""The marks around a page's text: replacement text, and optional layers."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from . import calls as pdfium
from .objects import PageObjects


def read_marked_content(objects: PageObjects) -> tuple[list[tuple[str, list[int]]], list[list[int]]]:
    """Each ActualText, and each stretch of an optional layer, with the ranks of its text objects.

    The ActualText is taken off the objects: pdfium would place it wrongly, reverse it, or give it twice.
    """
    # A mark around a form holds for all the text in it. Outer marks come first.
    handles = np.append([form.handle for form in objects.forms[1:]], objects.handles[objects.texts]).astype(np.int64)
    counts, forms = pdfium.mark_counts(handles), len(objects.forms) - 1
    if not counts.any():
        return [], []
    holders = np.arange(len(handles)).repeat(counts)
    marks = pdfium.object_marks(handles[holders], pdfium.ranges(counts))
    has_text = pdfium.mark_value_types(marks, ctypes.addressof(_ACTUAL_TEXT)) == raw.FPDF_OBJECT_STRING
    has_type = pdfium.mark_value_types(marks, ctypes.addressof(_TYPE)) == raw.FPDF_OBJECT_NAME  # as a layer has
    members: dict[int, list[int]] = {}
    for mark, n in zip(marks[has_text | has_type].tolist(), holders[has_text | has_type].tolist(), strict=True):
        members.setdefault(mark, []).extend(objects.texts_in(n + 1) if n < forms else [objects.texts.item(n - forms)])
    with_text = dict(zip(marks[has_text].tolist(), handles[holders[has_text]].tolist(), strict=True))
    texts = [(_pdf_string(_filled(pdfium.mark_bytes, mark, b"ActualText")), members[mark]) for mark in with_text]
    for mark, handle in with_text.items():  # not before, as marks may share their properties
        pdfium.remove_mark_value(handle, mark, b"ActualText")
    layers = [own for mark, own in members.items() if own and _name(mark) == "OC"]
    return [(text, own) for text, own in texts if text and own and not _is_unknown(text)], layers


def _is_unknown(text: str) -> bool:
    """InDesign puts U+FFFD in place of a leader's dots. The glyphs say more."""
    return text.count("\ufffd") > 2 and not any(map(str.isalnum, text))


def has_mark(handle: int, name: str) -> bool:
    return any(_name(pdfium.object_marks.once(handle, n)) == name for n in range(pdfium.mark_counts.once(handle)))


def _name(mark: int) -> str:
    return _filled(pdfium.mark_name, mark)[:-2].decode("utf-16-le", "replace")


_ACTUAL_TEXT, _TYPE = ctypes.create_string_buffer(b"ActualText"), ctypes.create_string_buffer(b"Type")
_LENGTH = (ctypes.c_ulong * 1)()


def _filled(getter: Callable[..., int], *arguments: Any) -> bytes:
    getter(*arguments, None, 0, _LENGTH)
    getter(*arguments, buffer := (ctypes.c_ubyte * _LENGTH[0])(), len(buffer), _LENGTH)
    return bytes(buffer)


def _pdf_string(value: bytes) -> str:
    if value.startswith((b"\xfe\xff", b"\xff\xfe", b"\xef\xbb\xbf")):
        return value.decode("utf-8-sig" if value[0] == 0xEF else "utf-16", "replace").strip("\0")
    return value.decode("latin-1").translate(_PDF_DOC_ENCODING).strip("\0")


#: Where it differs from Latin-1.
_PDF_DOC_ENCODING = dict(enumerate("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\ufffd€", 0x80))
