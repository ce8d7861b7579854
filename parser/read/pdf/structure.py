"""What a file says of its own structure: its tags, and the marks on what is no content."""

import ctypes
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import ARTIFACT, NO_ELEMENTS, Element, Indices, TaggedCell
from ...document import Role
from . import calls as pdfium
from .marked_content import has_mark
from .objects import PageObjects

DEEPEST = 60
_ROLES: dict[str, Role] = {
    **{"P": "text", "LI": "list_item", "Caption": "caption", "Note": "footnote", "FENote": "footnote"},
    **{"TOCI": "contents", "Figure": "figure", "Title": "heading", "TD": "text", "TH": "text"},
}
_HEADING = re.compile(r"H([1-9]?)")


def read_tags(objects: PageObjects, ranks: Indices, is_tagged: bool) -> tuple[tuple[Element, ...], Indices | None]:
    """The page's elements in their own order, and which of them holds each of these text objects."""
    if len(objects.forms) == 1 and not pdfium.mark_counts(objects.handles[ranks]).any():
        return NO_ELEMENTS, None
    outermost = [0]  # marks around a form hold for all that is in it
    for form in objects.forms[1:]:
        outermost.append(outermost[form.parent] or form.handle)
    forms = np.array(outermost)[objects.holders[ranks]]
    handles, owners = np.unique(np.where(forms, forms, objects.handles[ranks]), return_inverse=True)
    if not (marked := pdfium.mark_counts(handles) > 0).any():
        return NO_ELEMENTS, None
    tree, identifiers = _Tree(), pdfium.content_identifiers(handles)
    if is_tagged and (identifiers >= 0).any():
        tree.read(objects.page)
    tags = np.array([tree.holders.get(identifier, 0) for identifier in identifiers.tolist()])
    tags[[n for n in (marked & (identifiers < 0)).nonzero()[0] if has_mark(handles.item(n), "Artifact")]] = ARTIFACT
    return tuple(tree.elements), tags[owners] if tags.any() else None


class _Tree:
    """pdfium gives only the elements that have content on the page, and nothing in place of the others."""

    def __init__(self) -> None:
        self.elements = list(NO_ELEMENTS)
        #: By the identifier of marked content.
        self.holders: dict[int, int] = {}
        self._tables = count()

    def read(self, page: Any) -> None:
        tree = raw.FPDF_StructTree_GetForPage(page)
        try:
            for n in range(raw.FPDF_StructTree_CountChildren(tree)):
                if root := pdfium.address(raw.FPDF_StructTree_GetChildAtIndex(tree, n)):
                    self._walk(root, 0, None, 0)
        finally:
            raw.FPDF_StructTree_Close(tree)

    def _walk(self, node: int, holder: int, cell: TaggedCell | None, depth: int) -> None:
        if depth > DEEPEST:
            return
        if (kind := _kind(node)) == "Table":
            for own, place in _cells(node, next(self._tables)):
                self._walk(own, 0, place, depth + 1)
            return
        # A list item's paragraphs, and a note's, are that item or note.
        is_inner = kind == "P" and self.elements[holder].role not in (None, "text")
        heading = _HEADING.fullmatch(kind)
        if (heading or kind in _ROLES) and not is_inner:
            level = int(heading[1] or 0) if heading else int(kind == "Title")
            self.elements.append(Element("heading" if heading else _ROLES[kind], level, cell))
            holder = len(self.elements) - 1
        for n, child in enumerate(_children(node)):
            if child:
                self._walk(child, holder, cell, depth + 1)
            elif (identifier := pdfium.child_identifier(node, n)) >= 0:
                self.holders[identifier] = holder


def _children(node: int) -> list[int]:
    return pdfium.element_children(node, np.arange(max(pdfium.element_child_count(node), 0))).tolist()


def _kind(node: int) -> str:
    length = pdfium.element_type(node, name := ctypes.create_string_buffer(32), len(name))
    return name.raw[: length - 2].decode("utf-16-le", "replace") if 2 <= length <= len(name) else ""


def _cells(table: int, number: int) -> Iterator[tuple[int, TaggedCell | None]]:
    parts = [(part, _kind(part)) for part in _children(table) if part]
    rows = [row for part, kind in parts for row in (_children(part) if kind in ("THead", "TBody", "TFoot") else [part])]
    rows, taken = [row for row in rows if row], set[tuple[int, int]]()
    yield from ((other, None) for other in rows if _kind(other) != "TR")
    for row, node in enumerate([row for row in rows if _kind(row) == "TR"]):
        columns = (column for column in count() if (row, column) not in taken)
        for child, column in zip(_children(node), columns, strict=False):
            if child:
                height, width = _span(child, b"RowSpan"), _span(child, b"ColSpan")
                taken |= {(row + down, column + across) for down in range(height) for across in range(width)}
                yield child, TaggedCell(number, row, column, height, width, _kind(child) == "TH")


def _span(cell: int, name: bytes) -> int:
    element, number = ctypes.cast(cell, raw.FPDF_STRUCTELEMENT), ctypes.c_float(1)
    for n in range(raw.FPDF_StructElement_GetAttributeCount(element)):
        if value := raw.FPDF_StructElement_Attr_GetValue(raw.FPDF_StructElement_GetAttributeAtIndex(element, n), name):
            raw.FPDF_StructElement_Attr_GetNumberValue(value, number)
    return int(min(max(number.value, 1), 100))
