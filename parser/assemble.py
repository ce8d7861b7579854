"""Pages' words and graphics into a Document: the layout stages, in order."""

from collections.abc import Iterable
from functools import partial

from .blocks.block import Pages
from .blocks.body import body_type
from .blocks.furniture.find import find_furniture
from .blocks.headings.find import mark_headings
from .blocks.page import find_blocks
from .content import PageContent
from .document import Document
from .isolation import ByPage, EachPage, Watcher
from .lines.upright import split_by_direction
from .order.continuation import link_continuations
from .order.cuts import arrange
from .order.next_block import with_file_order
from .order.page import in_page_order
from .records import build_document


def assemble(contents: Iterable[PageContent], explain: bool = False, watcher: Watcher = None) -> Document:
    pages, each = {content.number: content for content in contents}, EachPage(watcher)
    return build_document(pages, _lay_out(pages, each, explain), each, explain)


def _lay_out(pages: ByPage[PageContent], each: EachPage, explain: bool) -> Pages:
    """Headings and continued paragraphs are sought in each page's main direction of writing."""
    directions = each(split_by_direction, pages)
    directions, heads, feet = find_furniture(directions, each, explain)
    body = body_type({number: main for number, (main, *_) in directions.items()})
    blocks_of = partial(find_blocks, body=body, explain=explain)
    main = each(lambda own: with_file_order(arrange(blocks_of(own[0])), explain), directions)
    turned = each(lambda own: [block for other in own[1:] for block in arrange(blocks_of(other))], directions)
    main = mark_headings(main, body, each, explain)
    main = link_continuations(main, each)
    return each(in_page_order, heads, main, turned, feet)
