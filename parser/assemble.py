"""Pages' words and graphics into a Document: the layout stages, in order."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from .blocks.furniture.find import find_furniture
from .blocks.heading_levels import headings_among
from .content import PageContent, context_of
from .document import Document, Page
from .evidence.scores import gather_evidence
from .isolation import ByPage, EachPage, Watcher
from .lines.upright import split_by_direction
from .order.continuation import Continuations
from .order.page import in_page_order
from .records import LaidOutPage, build_document
from .resolve import PageLayout, resolve
from .text.hyphens import Joiner

#: Pages that are laid out together. Only their layout is in memory at a time.
STRETCH = 200


def assemble(
    contents: Mapping[int, PageContent],
    explain: bool = False,
    watcher: Watcher = None,
    keep: Callable[[Page], Page] = lambda page: page,
) -> Document:
    """`contents` is by page number, in order. `keep` may put a finished page into a smaller form."""
    each, continuations, numbers = EachPage(watcher), Continuations(), list(contents)
    stretches = (numbers[start : start + STRETCH] for start in range(0, len(numbers), STRETCH))
    pages = (page for own in stretches for page in _lay_out(contents, own, continuations, each, explain))
    return build_document(pages, Joiner(content.texts for content in contents.values()), each, explain, keep)


def _lay_out(
    contents: Mapping[int, PageContent], numbers: list[int], continuations: Continuations, each: EachPage, explain: bool
) -> Iterator[LaidOutPage]:
    """Headings and continued paragraphs are sought in each page's main direction of writing."""
    pages = {number: contents[number] for number in sorted(context_of(numbers, max(contents)) & contents.keys())}
    directions, heads, feet = find_furniture(each(split_by_direction, pages), each)
    layouts: ByPage[PageLayout] = {}
    for evidence in gather_evidence(directions, each, set(numbers)):
        layouts |= each(partial(resolve, explain=explain), evidence)

    def finish(own: PageLayout, page: PageContent) -> LaidOutPage:
        flow = continuations.link(page.number, own.flow)
        blocks = in_page_order(heads[page.number] + own.head, flow, own.turned, own.foot + feet[page.number])
        return LaidOutPage(page, blocks, headings_among(flow))

    finished = each(finish, layouts, pages)
    return (finished.get(number) or LaidOutPage(pages[number], [], []) for number in numbers)
