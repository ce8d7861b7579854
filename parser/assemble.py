"""Pages' words and graphics into a Document: the layout stages, in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .blocks.body import body_type
from .blocks.furniture.running_heads import mark_furniture
from .blocks.furniture.watermarks import mark_watermarks
from .blocks.headings.find import mark_headings
from .blocks.page import in_page_order, lay_out
from .content import PageContent
from .document import Document, Page
from .lines.upright import split_into_sheets
from .order.continuation import link_continuations
from .order.graph import edges_between
from .records import Placed, build_page
from .text.hyphens import Joiner


class _LaidOut(NamedTuple):
    content: PageContent
    placed: list[Placed]
    warnings: tuple[str, ...]


def assemble(contents: Iterable[PageContent]) -> Document:
    pages = deque(_lay_out_all(list(contents)))
    edges = edges_between([[draft for _, draft in page.placed] for page in pages])
    return Document(tuple(_drain_into_records(pages)), edges)


def _lay_out_all(pages: list[PageContent]) -> list[_LaidOut]:
    sheets = [split_into_sheets(page) for page in pages]
    mains = [own[0] for own in sheets]
    mark_watermarks(mains)
    mark_furniture(sheets)
    body = body_type(mains)
    for own in sheets:
        lay_out(own, body)
    mark_headings(mains, body)
    link_continuations(mains)
    return [
        _LaidOut(page, in_page_order(own), own[0].content.warnings) for page, own in zip(pages, sheets, strict=True)
    ]


def _drain_into_records(pages: deque[_LaidOut]) -> Iterator[Page]:
    """Each page's drafts are let go as its record is built, which lowers a long file's peak memory."""
    joiner = Joiner(page.content.texts for page in pages)
    sequels = {draft.continues: draft for page in pages for _, draft in page.placed if draft.continues}
    blocks = lines = 0
    while pages:
        content, placed, warnings = pages.popleft()
        page = build_page(content, placed, (blocks, lines), joiner, sequels, warnings)
        blocks += len(page.blocks)
        lines += sum([len(block.lines) for block in page.blocks])
        yield page
