"""Real pages, labelled by their authors' tags. Where a tag is doubtful, every role that it may hide counts as right."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ernie_layout.parser.content import ARTIFACT, BOLD, Element, PageContent
from ernie_layout.parser.geometry.arrays import bounds
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings
from ernie_layout.parser.text.labels import CAPTION as NUMBERED_CAPTION

from .units import (
    ANY,
    CAPTION,
    CELL,
    CODE,
    CONTENTS,
    FIGURE,
    FOOTNOTE,
    FURNITURE,
    HEADING,
    TABULAR,
    TEXT,
    Labelled,
    Place,
    Unit,
)

#: Nothing is fitted on the files of these publishers.
HELD_OUT = ("usdoj-crt/beta-ada", "18F/doi-extractives-data", "DOI-ONRR/nrrd", "usagov/vote-gov", "GSA/data-strategy")
MARGIN = 0.1  # of the page's height
SHORT = 14  # words; a longer text is no heading, whatever its author forgot to tag

Source = dict[str, Any]


def sources(folder: Path, held_out: bool) -> list[Source]:
    return [own for own in json.loads((folder / "sources.json").read_bytes()) if (own["repo"] in HELD_OUT) == held_out]


def read_tagged(folder: Path, source: Source) -> Iterator[Labelled]:
    for page in read_pages(folder / f"{source['name']}.pdf", Settings(ocr="off")):
        if page.tags is not None:
            yield Labelled(page, list(_units(page, source)))


def texts_of(page: PageContent) -> list[str]:
    """That of each unit."""
    assert page.tags is not None
    words: list[list[str]] = [[] for _ in page.elements]
    for text, tag in zip(page.texts, page.tags.tolist(), strict=True):
        words[tag].append(text)
    return list(map(" ".join, words))


def _units(page: PageContent, source: Source) -> Iterator[Unit]:
    assert page.sizes is not None and page.styles is not None
    texts, usual = texts_of(page), np.median(page.sizes)
    cells = [(element.cell, text) for element, text in zip(page.elements, texts, strict=True) if element.cell and text]
    rows, columns = (Counter(table for table, _ in {(c.table, c[axis]) for c, _ in cells}) for axis in (1, 2))
    for tag, (element, text) in enumerate(zip(page.elements, texts, strict=True)):
        own = page.tags == tag
        if not text or tag <= ARTIFACT:
            yield Unit(ANY, None, False, False)
        elif cell := element.cell:
            is_data = source["data_tables"] and rows[cell.table] > 1 and columns[cell.table] > 1
            place = Place(
                cell.table, cell.row, cell.row + cell.row_span - 1, cell.column, cell.column + cell.column_span - 1
            )
            roles = TABULAR if cell.row < 2 or cell.is_header else CELL
            yield Unit(roles, place) if is_data else Unit(ANY, None, False, False)
        else:
            _, top, _, bottom = bounds(page.boxes[own])
            stands_out = page.sizes[own].min() > 1.05 * usual or page.styles[own].all() or text.isupper()
            roles = _roles(element, text, source["headings_trusted"], bool(stands_out))
            roles |= FURNITURE * bool(bottom < MARGIN * page.height or top > (1 - MARGIN) * page.height)
            roles |= (FOOTNOTE | CAPTION) * bool(page.sizes[own].max() < 0.95 * usual)
            is_slide = page.width > page.height
            roles |= FIGURE * (is_slide and element.role == "text" and text.count(" ") < SHORT)
            if roles & HEADING and not is_slide and _plainly_heads(page, tag, texts, usual):
                roles &= HEADING | FURNITURE
            is_whole = source["paragraphs_trusted"] and element.role != "figure"
            yield Unit(roles, None, is_whole, not is_slide and element.role != "figure")


def _plainly_heads(page: PageContent, tag: int, texts: list[str], usual: float) -> bool:
    """A large or bold title just over a paragraph in the usual type, which its author may have left untagged."""
    assert page.sizes is not None and page.styles is not None
    own, following = page.tags == tag, page.tags == tag + 1
    if not following.any() or texts[tag + 1].count(" ") < SHORT or not texts[tag][-1].isalnum():
        return False
    is_larger = page.sizes[own].min() > (0.98 if (page.styles[own] & BOLD).all() else 1.15) * usual
    is_plain = page.sizes[following].max() < 1.05 * usual and not (page.styles[following] & BOLD).all()
    gap = page.boxes[following, 1].min() - page.boxes[own, 3].max()
    return bool(is_larger and is_plain and 0 < gap < 2 * usual)


def _roles(element: Element, text: str, has_true_headings: bool, stands_out: bool) -> int:
    is_short = text.count(" ") < SHORT
    if NUMBERED_CAPTION.match(text):
        return CAPTION | TEXT
    match element.role:
        case "heading":
            return HEADING if has_true_headings and is_short else HEADING | TEXT
        case "text" | "list_item":
            may_head = is_short and stands_out and (not has_true_headings or text[-1] not in ".,;")
            return TEXT | CODE | CONTENTS * text[-1].isdigit() | HEADING * may_head
        case "footnote":
            return FOOTNOTE
        case "contents":
            return CONTENTS
    return ANY
