"""Pages' words and graphics into a Document: the layout stages, in order."""

from collections.abc import Iterable

from ..content import PageContent
from ..document import Document, Page
from ..order.continuation import link_continuations
from ..order.graph import edges_between
from .body import body_type
from .furniture import mark_furniture
from .headings import mark_headings
from .joins import Joiner
from .page import in_page_order, lay_out
from .records import Placed, build_page
from .sheets import split_into_sheets
from .watermarks import mark_watermarks


def assemble(contents: Iterable[PageContent]) -> Document:
    pages = list(contents)
    sheets = [split_into_sheets(page) for page in pages]
    mains = [own[0] for own in sheets]
    mark_watermarks(mains)
    mark_furniture(sheets)
    body = body_type(mains)
    for own in sheets:
        lay_out(own, body)
    mark_headings(mains, body)
    link_continuations(mains)
    placed = [in_page_order(own) for own in sheets]
    records = _records(pages, placed, [main.content.warnings for main in mains])
    return Document(records, edges_between([[draft for _, draft in page] for page in placed]))


def _records(pages: list[PageContent], placed: list[list[Placed]], warnings: list[tuple[str, ...]]) -> tuple[Page, ...]:
    joiner = Joiner(page.texts for page in pages)
    sequels = {draft.continues: draft for page in placed for _, draft in page if draft.continues}
    records, blocks, lines = [], 0, 0
    for content, own, notes in zip(pages, placed, warnings, strict=True):
        page = build_page(content, own, (blocks, lines), joiner, sequels, notes)
        blocks += len(page.blocks)
        lines += sum([len(block.lines) for block in page.blocks])
        records.append(page)
    return tuple(records)
