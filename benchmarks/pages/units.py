"""The truth of a page: each word's tag is the number of its unit."""

from typing import NamedTuple

from ernie_layout.parser.content import PageContent
from ernie_layout.parser.evidence.network import SpanRole

TEXT, HEADING, CAPTION, FOOTNOTE, FURNITURE, FIGURE, FORMULA, CODE, CONTENTS, CELL, HEADER_CELL = (
    1 << role for role in SpanRole
)
TABULAR = CELL | HEADER_CELL
ANY = (1 << len(SpanRole)) - 1


class Place(NamedTuple):
    """Rows and columns count inclusively."""

    table: int
    top: int
    bottom: int
    first: int
    last: int


class Unit(NamedTuple):
    """A paragraph, a heading, a cell or the like. Units are numbered in reading order."""

    #: A bit for each role that would be right.
    roles: int
    place: Place | None = None
    #: Whether it is known where it starts and ends, and where it comes in the order.
    is_whole: bool = True
    is_ordered: bool = True


class Labelled(NamedTuple):
    page: PageContent
    units: list[Unit]
