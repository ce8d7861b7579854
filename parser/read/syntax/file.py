"""What a PDF's own objects say about each page."""

from contextlib import ExitStack
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Dictionary, NamePath

from .layers import Layers
from .objects import UNFIT, Objects, open_nameless, open_pdf
from .raw_file import is_cut_short
from .resources import Finding, Resources
from .streams import as_list

DARK = 0.3  # in the lightest channel of a highlight that blacks text out

_DAMAGE = {
    Finding.DAMAGED_CONTENT: "the page's content is damaged, so text may be missing or wrong",
    Finding.DAMAGED_FONT: "a font of the page is damaged, so text may be missing or wrong",
    Finding.DAMAGED_PICTURE: "a picture on the page is damaged, so text in it may be missing or wrong",
    Finding.DAMAGED_ANNOTATION: "a note or form field of the page is damaged, so its text may be missing or wrong",
}


class PageSyntax(NamedTuple):
    findings: Finding = Finding.NOTHING
    #: Points in a unit of the page.
    unit: float = 1.0
    #: The indices of annotations whose layer is off, and of highlights that are too dark to read through.
    switched_off: frozenset[int] = frozenset()
    dark_highlights: frozenset[int] = frozenset()
    #: Of those highlights, and of the boxes that are filled.
    covers: frozenset[int] = frozenset()
    #: The numbers of the objects that hold its content, which other pages may share. None if they are not known.
    contents: frozenset[int] | None = None

    @property
    def damage(self) -> list[str]:
        return [text for finding, text in _DAMAGE.items() if finding in self.findings]


class SyntaxFile:
    """`page_count` is what the renderer has found. Pages count from 1."""

    def __init__(self, source: Path | bytes, password: str | None, page_count: int) -> None:
        self._opened = ExitStack()
        file = self._opened.enter_context(open_nameless(source))
        #: What is wrong with the file as a whole.
        self.damage = ["the file is cut short, so its last pages or changes may be missing"] * is_cut_short(file)
        self._pages: list[Any] = []
        self._objects: Objects | None = None
        try:
            self._objects = Objects(self._opened.enter_context(open_pdf(source, password)), file)
            pages = [page.obj for page in self._objects.pdf.pages]
        except UNFIT:
            self.damage.append("the file's structure is damaged, so text may be missing or wrong")
            return
        self._objects.has_new_faults()
        if len(pages) != page_count:
            self.damage.append("the file's list of pages is damaged, so pages may be missing")
        self._pages = pages if len(pages) >= page_count else []  # or there is no telling which is which
        self._resources, self._with_jpegs = Resources(self._objects), Resources(self._objects, with_jpegs=True)
        self._last: tuple[int, PageSyntax] = 0, PageSyntax()

    def close(self) -> None:
        self._opened.close()

    @cached_property
    def is_portfolio(self) -> bool:
        return self._objects is not None and "/Collection" in self._objects.pdf.Root

    @cached_property
    def needs_appearances(self) -> bool:
        """Whether viewers are told to draw the form's fields anew from their values."""
        return self._objects is not None and self._objects.pdf.Root.get(NamePath.AcroForm.NeedAppearances) is True

    def page(self, number: int) -> PageSyntax:
        if not self._pages:
            return PageSyntax()
        if self._last[0] != number:
            try:
                self._last = number, self._inspect(self._pages[number - 1])
            except UNFIT:
                self._last = number, PageSyntax(Finding.DAMAGED_CONTENT)
        return self._last[1]

    def damage_of(self, number: int, with_jpegs: bool) -> list[str]:
        """JPEGs are slow to check, which is worth it where OCR has read them."""
        page = self.page(number)
        if with_jpegs and self._pages and not page.damage:
            return PageSyntax(self._with_jpegs.of_page(self._pages[number - 1])).damage
        return page.damage

    @cached_property
    def _layers(self) -> Layers:
        assert self._objects is not None
        return Layers(self._objects.pdf.Root)

    def _inspect(self, page: Dictionary) -> PageSyntax:
        assert self._objects is not None
        findings, off, dark, covers = self._resources.of_page(page), set(), set(), set()
        for index, annotation in enumerate(as_list(page.get("/Annots"))):
            if not isinstance(annotation, Dictionary):
                # Editors leave such gaps where they delete one.
                if self._objects.has_new_faults() or self._objects.is_rebuilt:
                    findings |= Finding.DAMAGED_ANNOTATION
            elif not self._layers.show(annotation.get("/OC")):
                off.add(index)
            elif (kind := annotation.get("/Subtype")) not in ("/Link", "/Popup", "/Text"):
                findings |= self._resources.of_annotation(annotation)
                if kind == "/Highlight" and _is_dark(as_list(annotation.get("/C"))):
                    dark.add(index)
                elif kind == "/Square" and as_list(annotation.get("/IC")) and annotation.get("/CA", 1) == 1:
                    covers.add(index)
        self._objects.has_new_faults()  # of links and comments, which hold none of the page's text
        contents = page.get("/Contents")
        holders = {own.objgen[0] for own in (contents, *as_list(contents)) if isinstance(own, pikepdf.Object)} - {0}
        unit = float(own) if isinstance(own := page.get("/UserUnit"), int | Decimal) and own > 0 else 1.0
        return PageSyntax(findings, unit, frozenset(off), frozenset(dark), frozenset(dark | covers), frozenset(holders))


def _is_dark(colour: list[Any]) -> bool:
    """In grey, RGB or CMYK."""
    levels = list(map(float, colour))
    if len(levels) == 4:
        levels = [(1 - ink) * (1 - levels[3]) for ink in levels[:3]]
    return max(levels, default=1) < DARK
