"""Pages' words and graphics into a Document: the layout stages, in order."""

from collections.abc import Iterable
from functools import partial

from .blocks.block import Pages
from .blocks.furniture.find import find_furniture
from .blocks.heading_levels import assign_levels
from .content import PageContent
from .document import Document
from .evidence.scores import gather_evidence
from .isolation import ByPage, EachPage, Watcher
from .lines.upright import split_by_direction
from .order.continuation import link_continuations
from .order.page import in_page_order
from .records import build_document
from .resolve import PageLayout, resolve


def assemble(contents: Iterable[PageContent], explain: bool = False, watcher: Watcher = None) -> Document:
    pages, each = {content.number: content for content in contents}, EachPage(watcher)
    return build_document(pages, _lay_out(pages, each, explain), each, explain)


def _lay_out(pages: ByPage[PageContent], each: EachPage, explain: bool) -> Pages:
    """Headings and continued paragraphs are sought in each page's main direction of writing."""
    directions = each(split_by_direction, pages)
    directions, heads, feet = find_furniture(directions, each)
    layouts: ByPage[PageLayout] = {}
    for evidence in gather_evidence(directions, each):
        layouts |= each(partial(resolve, explain=explain), evidence)
    flows = link_continuations(assign_levels({number: own.flow for number, own in layouts.items()}, each), each)
    return each(
        lambda own, head, flow, foot: in_page_order(head + own.head, flow, own.turned, own.foot + foot),
        *(layouts, heads, flows, feet),
    )
