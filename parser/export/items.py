"""Passages as the writers take them: their words, and their place among headings and lists."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ..document import FLOATS, FURNITURE, Block, Document, Role, Table, Word
from ..geometry.rows import runs
from ..scratch import words_of
from .lists import list_depths
from .passages import Passage, chains, passage_table

LIST_NUMBER = re.compile(r"([1-9]\d{0,2}|0)([.)])")
LISTING_REACH = 3.2  # heights of a line; the white of that many blank lines


class Item(NamedTuple):
    #: Its first block.
    block: Block
    page: int
    role: Role
    words: Sequence[Word]
    #: How many list items it lies within.
    depth: int = 0
    table: Table | None = None

    @property
    def latex(self) -> str | None:
        """Of a displayed formula, unless it has been cut."""
        return self.block.latex if self.block.latex and len(self.words) == len(self.block.words) else None

    @property
    def chart(self) -> Table | None:
        """Likewise."""
        return self.block.chart if self.block.chart and len(self.words) == len(self.block.words) else None


def items(
    document: Document, *, furniture: bool = False, by_page: bool = False, also: Collection[int] = ()
) -> list[Item]:
    """`by_page` cuts passages at the ends of pages. `also` names blocks that are wanted though they have no words."""
    left_out = {"hidden"} if furniture else FURNITURE
    pages = {block.id: page.number for page in document.pages for block in page.blocks}
    found = [parts for parts in chains(document) if parts[0].role not in left_out]
    found = [parts for parts in found if parts[0].lines or parts[0].id in also]
    made: list[Item] = []
    for parts, depth in zip(found, list_depths([parts[0] for parts in found]), strict=True):
        cuts = [list(own) for _, own in groupby(parts, lambda block: pages[block.id])] if by_page else [parts]
        for own in cuts:
            item = _item(own, pages[own[0].id], depth)
            item = item if own is cuts[0] else later_part(item)
            made.append(item if own is cuts[-1] else item._replace(words=as_printed_at_end(item.words)))
    if by_page:
        made.sort(key=lambda item: item.block.id)
    listings = runs(made, _is_one_listing)
    return _without_lone_numbers(
        [own[0]._replace(words=[w for item in own for w in item.words]) if own[1:] else own[0] for own in listings]
    )


def later_part(item: Item) -> Item:
    """The rest of a list item or heading opens no new one."""
    return item._replace(role="text", depth=0) if item.role in ("list_item", "contents", "heading") else item


def as_printed_at_end(words: Sequence[Word]) -> list[Word]:
    """A word that goes on elsewhere keeps its hyphen."""
    return [*words[:-1], *(replace(word, join="space") for word in words[-1:])]


def _is_one_listing(item: Item, following: Item) -> bool:
    """A blank line parts a listing into blocks, and each alone would lose its indent."""
    if not item.role == following.role == "code":
        return False
    last, first = item.words[-1], following.words[0]
    reach = LISTING_REACH * (last.box.y1 - last.box.y0)
    return last.page == first.page and 0 < first.box.y0 - last.box.y1 < reach


def _item(parts: Passage, page: int, depth: int) -> Item:
    words = words_of([line for block in parts for line in block.lines])
    return Item(parts[0], page, parts[0].role, words, depth, passage_table(parts) if parts[0].table else None)


def _without_lone_numbers(made: list[Item]) -> list[Item]:
    """A number with no item next to it, and none before or after it in the count, is part of a sentence."""
    openings = [LIST_NUMBER.fullmatch(item.block.lines[0].words[0].text) if item.block.lines else None for item in made]
    numbers = {int(opening[1]) for opening in openings if opening}
    flow = [n for n, item in enumerate(made) if item.role not in FLOATS and item.role not in FURNITURE]
    listed = {n for pair in pairwise(flow) if {made[n].role for n in pair} == {"list_item"} for n in pair}
    lone = {
        n
        for n, opening in enumerate(openings)
        if opening and n not in listed and numbers.isdisjoint((int(opening[1]) - 1, int(opening[1]) + 1))
    }
    return [
        item._replace(role="text") if n in lone and item.role == "list_item" else item for n, item in enumerate(made)
    ]
