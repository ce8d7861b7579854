"""Laid-out blocks into the records of a Document, with boxes on the page as displayed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, count, groupby, islice, pairwise, repeat
from math import isnan
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from .blocks.block import Blocks, LayoutBlock
from .blocks.heading_levels import Heading, heading_levels
from .content import ATTACHED, BOLD, HIDDEN, ITALIC, MATH, STRUCK, SUBSCRIPT, SUPERSCRIPT, Floats, Indices, PageContent
from .document import (
    Block,
    Box,
    Cell,
    Document,
    Emphasis,
    Join,
    Line,
    Metadata,
    Notice,
    NoticeKind,
    Page,
    Role,
    Table,
    Word,
    WordMark,
    join_words,
)
from .geometry.arrays import as_array, as_boxes, bounds_of_runs, extents, project_boxes
from .geometry.boxes import union
from .geometry.neighbours import meeting_pairs
from .isolation import EachPage
from .lines.whole_words import word_starts
from .order.continuation import MOST_PAGES
from .order.graph import edges_between
from .order.raster import raster_scan
from .order.reorder import reordered_blocks
from .tables.table import LayoutTable
from .text.direction import logical_order
from .text.hyphens import Joiner, joins_within_line
from .text.scripts import RIGHT_TO_LEFT, UNSPACED, non_ascii

DECIMALS = 2
NOT_REBUILT = "a formula cannot be rebuilt as LaTeX"
UNWRAPPED = ("figure", "code", "formula", "hidden", "line_number", "ruby")  # roles whose lines do not go on in the next

_BITS: dict[WordMark, int] = {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT, "struck": STRUCK}
_MARKS = [tuple(mark for mark, bit in _BITS.items() if bits & bit) for bits in range(8)]
_EMPHASES: dict[int, tuple[Emphasis, ...]] = {
    0: (),
    BOLD: ("bold",),
    ITALIC: ("italic",),
    BOLD | ITALIC: ("bold", "italic"),
}
#: One object for each, where every page of a long file would have its own.
_INDICES = {n: n for n in range(2000)}

Rows = list[list[int]]  # a block's lines, as indices into the page's words
Ids = tuple[int, int]  # of a page's first block and first line
Sequels = dict[object, str]  # by a block's key, the first word of the block that continues it


class LaidOutPage(NamedTuple):
    content: PageContent
    #: In reading order. A page whose layout has failed has none.
    blocks: Blocks
    headings: list[Heading]


def build_document(
    laid_out: Iterable[LaidOutPage], joiner: Joiner, each: EachPage, explain: bool, keep: Callable[[Page], Page]
) -> Document:
    pages: list[Page] = []
    #: By a block's id: its own key, and those of what it continues and is the caption of.
    keys: dict[int, tuple[object, object, object]] = {}
    metadata, headings, block_id, line_id = None, list[Heading](), 0, 0
    for (content, blocks, own_headings), sequels in _with_sequels(laid_out):
        headings += own_headings
        if content.is_context:
            continue
        if metadata is None and not content.error:
            metadata = content.metadata
        arguments, number = (content, blocks, (block_id, line_id), joiner, sequels, explain), content.number
        page = each(lambda arguments: _page(*arguments), {number: arguments}).get(number)
        if page:
            keys |= enumerate([(block.key, block.continues, block.caption_of) for block in blocks], block_id)
        pages.append(keep(page or _plain_page(content, (block_id, line_id), each.errors[number])))
        block_id += len(pages[-1].blocks)
        line_id += sum([len(block.lines) for block in pages[-1].blocks])
    ids = {key: n for n, (key, _, _) in keys.items()}
    continues = {n: ids[earlier] for n, (_, earlier, _) in keys.items() if earlier in ids}
    captions = {n: ids[described] for n, (_, _, described) in keys.items() if described}
    levels = {ids[key]: level for key, level in heading_levels(headings).items() if key in ids}
    pages = [_with_levels(page, levels) for page in pages]
    return Document(tuple(pages), edges_between(pages, continues, captions), metadata or Metadata())


def _with_sequels(pages: Iterable[LaidOutPage]) -> Iterator[tuple[LaidOutPage, Sequels]]:
    """A page waits until no later one can go on from it."""
    waiting: deque[LaidOutPage] = deque()
    sequels: Sequels = {}
    for page in pages:
        if not page.content.is_context:
            sequels |= {block.continues: block.text.partition(" ")[0] for block in page.blocks if block.continues}
        waiting.append(page)
        if len(waiting) > MOST_PAGES:
            yield waiting.popleft(), sequels
    yield from zip(waiting, repeat(sequels))


def _with_levels(page: Page, levels: dict[int, int]) -> Page:
    return replace(page, blocks=tuple([replace(b, level=levels[b.id]) if b.id in levels else b for b in page.blocks]))


def _page(content: PageContent, blocks: Blocks, ids: Ids, joiner: Joiner, sequels: Sequels, explain: bool) -> Page:
    first_block, first_line = ids
    text = non_ascii(content.texts)
    has_backward = RIGHT_TO_LEFT.search(text) is not None
    parts = _parts(content)
    rows = [_rows(block, content.texts, parts, has_backward) for block in blocks]
    lengths = [len(row) for own in rows for row in own]
    order = list(chain.from_iterable(chain.from_iterable(rows)))
    if len(order) != len(content.texts):  # a fault in any stage must cost the page its order, and not a word
        raise ValueError(f"the blocks hold {len(order)} of {len(content.texts)} words")
    texts, places = [content.texts[index] for index in order], np.array(order, np.intp)
    joins: list[Join] = ["space"] * len(texts)
    if has_backward or UNSPACED.search(text):
        joins = [join for own in rows for row in own for join in joins_within_line([content.texts[n] for n in row])]
    marks: Iterable[tuple[WordMark, ...]] = repeat(())
    if content.marks is not None:
        marks = map(_MARKS.__getitem__, (content.marks[places] & (SUPERSCRIPT | SUBSCRIPT | STRUCK)).tolist())
        for n in (content.marks[places[1:]] & ATTACHED).nonzero()[0].tolist():
            joins[n] = "tight"
    for n, following in _line_ends(blocks, rows, texts, sequels):
        joins[n] = joiner.across_lines(texts[n], following)
    boxes = _displayed(content.boxes.take(places, axis=0), content)
    line_ids = range(first_line, first_line + len(lengths))
    block_ids = chain.from_iterable(repeat(n, sum(map(len, own))) for n, own in enumerate(rows, first_block))
    word_lines = chain.from_iterable(map(repeat, line_ids, lengths))
    whereabouts = _boxes(boxes), repeat(content.number), block_ids, word_lines, map(_INDICES.get, order, order)
    looks = marks, _emphases(content, places), _link_targets(content, boxes), _latex(content, order, blocks, rows)
    words = map(Word, texts, *whereabouts, joins, _confidences(content, order), *looks)
    line_boxes = bounds_of_runs(boxes, [0, *accumulate(lengths)][:-1])
    lines = map(Line, line_ids, _boxes(line_boxes), [tuple(islice(words, length)) for length in lengths])
    text_boxes = _boxes(bounds_of_runs(line_boxes, [0, *accumulate(len(own) for own in rows if own)][:-1]))
    records = []
    for block_id, (block, own) in enumerate(zip(blocks, rows, strict=True), first_block):
        own_lines, areas = tuple(islice(lines, len(own))), [next(text_boxes)] if own else []
        if not own or block.role in ("figure", "table"):
            areas += _on_page([block.box], block, content)
        table = _table(block, block.table, own_lines, content) if block.table else None
        chart = _table(block, block.chart, own_lines, content) if block.chart else None
        box, reasons = union(areas) if len(areas) > 1 else areas[0], block.explained() if explain else ()
        records.append(Block(block_id, block.role, box, own_lines, None, table, reasons, chart, block.latex))
    notices = blocks[0].upright.content.notices if blocks else content.notices
    return _page_of(content, tuple(records), (*notices, *_unread_formulas(records, content)))


def _latex(content: PageContent, order: list[int], blocks: Blocks, rows: list[Rows]) -> Iterable[str | None]:
    """A displayed formula's is on its block."""
    if content.formulas is None:
        return repeat(None)
    formulas = content.formulas.copy()
    formulas[[word for block, own in zip(blocks, rows, strict=True) if block.latex for row in own for word in row]] = (
        None
    )
    pairs = pairwise([None, *formulas[order].tolist()])
    return [own and own.latex and ("" if own is before else own.latex) for before, own in pairs]


def _unread_formulas(blocks: list[Block], content: PageContent) -> Iterator[Notice]:
    """Their characters are written, but without their places they may say something else."""
    formulas = [] if content.formulas is None else content.formulas.tolist()
    for block in [block for block in blocks if not block.latex]:
        if block.role == "formula":
            yield Notice(NoticeKind.UNREAD, NOT_REBUILT, block.box)
        elif formulas and block.role != "figure":
            for formula, words in groupby(block.words, lambda word: formulas[word.index]):
                if formula and not formula.latex:
                    yield Notice(NoticeKind.UNREAD, NOT_REBUILT, union([word.box for word in words]))


def _plain_page(content: PageContent, ids: Ids, cause: str) -> Page:
    """For a page that could not be laid out: all its words, in raster order."""
    order = list(range(len(content.texts)))
    boxes = _boxes(_displayed(np.nan_to_num(content.boxes), content))
    hidden = [0] * len(order) if content.styles is None else (content.styles & HIDDEN).tolist()
    fields = zip(content.texts, boxes, order, _confidences(content, order), strict=False)
    words = [Word(text, box, content.number, 0, 0, n, confidence=sure) for text, box, n, sure in fields]
    roles: list[Role] = ["hidden" if flag else "text" for flag in hidden]
    blocks = reordered_blocks(words, roles, raster_scan(content.texts, [w.box for w in words]), *map(count, ids))
    page = _page_of(content, blocks, content.notices)
    return replace(page, error=f"layout failed, so the words are in raster order: {cause}")


def _page_of(content: PageContent, blocks: tuple[Block, ...], notices: tuple[Notice, ...]) -> Page:
    width, height = round(float(content.width), DECIMALS), round(float(content.height), DECIMALS)
    return Page(
        content.number,
        width,
        height,
        content.source,
        content.reason,
        blocks,
        tuple([notice.sentence for notice in notices]),
        content.error,
        tuple([notice.sentence for notice in notices if notice.is_unread]),
        content.label,
        content.hidden,
        notices,
    )


def _confidences(content: PageContent, order: list[int]) -> Iterator[float | None]:
    if content.confidences is None:
        return repeat(None)
    return (None if isnan(value) else value for value in content.confidences[order].round(3).tolist())


def _emphases(content: PageContent, order: Indices) -> Iterable[tuple[Emphasis, ...]]:
    """A variable's italics are no emphasis, and the weight of ink in a scan is only a guess."""
    if content.styles is None:
        return repeat(())
    styles = content.styles if content.inner_styles is None else content.styles | content.inner_styles
    is_told = styles & MATH == 0
    if content.confidences is not None:
        is_told &= np.isnan(content.confidences)
    return map(_EMPHASES.__getitem__, ((styles & (BOLD | ITALIC)) * is_told)[order].tolist())


def _link_targets(content: PageContent, boxes: Floats) -> Iterable[str | None]:
    """A word has the link with which it shares most, if that is half the width and height of the smaller one."""
    if not content.links:
        return repeat(None)
    areas, targets = as_array(link.box for link in content.links), np.full(len(boxes), None)
    words, links = meeting_pairs(boxes, areas)
    shared = np.minimum(boxes[words, 2:], areas[links, 2:]) - np.maximum(boxes[words, :2], areas[links, :2])
    is_under = (2 * shared > np.minimum(extents(boxes[words]), extents(areas[links]))).all(axis=1)
    for n in np.lexsort((-links, shared.prod(axis=1))).tolist():  # the best comes last
        if is_under[n]:
            targets[words[n]] = content.links[links[n]].target
    return targets.tolist()


def _parts(content: PageContent) -> list[range] | None:
    """For each whole word that the layout stages know, the page's words that it is made of, if any has several."""
    if content.marks is None or len(starts := word_starts(content).tolist()) == len(content.texts):
        return None
    return list(map(range, starts, [*starts[1:], len(content.texts)]))


def _rows(block: LayoutBlock, texts: list[str], parts: list[range] | None, has_backward: bool) -> Rows:
    upright, table = block.upright, block.table
    rows = [line for cell in table.cells for line in cell.lines] if table else [line.words for line in block.lines]
    if len(upright.words) < len(parts or texts):
        rows = [upright.words[row].tolist() for row in rows]
    if has_backward:
        rows = [row[::-1] for row in rows] if upright.is_mirrored else rows
        rows = [
            [
                row[n]
                for n in logical_order([texts[parts[word][0] if parts else word] for word in row], upright.is_mirrored)
            ]
            for row in rows
        ]
    return [[part for word in row for part in parts[word]] for row in rows] if parts else rows


def _line_ends(blocks: Blocks, rows: list[Rows], texts: list[str], sequels: Sequels) -> Iterator[tuple[int, str]]:
    """The place of each word after which a line wraps, and the word that follows."""
    end = 0
    for block, own in zip(blocks, rows, strict=True):
        stops = set(accumulate(len(cell.lines) for cell in block.table.cells)) if block.table else {len(own)}
        for number, row in enumerate(own, 1):
            end += len(row)
            if number not in stops and block.role not in UNWRAPPED:
                yield end - 1, texts[end]
        if block.key in sequels and not block.table:
            yield end - 1, sequels[block.key] or " "


def _displayed(boxes: Floats, content: PageContent) -> Floats:
    if content.to_display is not None:
        boxes = project_boxes(boxes, content.to_display)
    return boxes.clip(0, (content.width, content.height) * 2).round(DECIMALS) + 0.0  # zero turns -0.0 into 0.0


def _on_page(boxes: list[Box], block: LayoutBlock, content: PageContent) -> Iterator[Box]:
    return _boxes(_displayed(block.upright.on_page(as_array(boxes)), content))


def _boxes(boxes: Floats) -> Iterator[Box]:
    return iter(as_boxes(boxes))


def _table(block: LayoutBlock, table: LayoutTable, lines: tuple[Line, ...], content: PageContent) -> Table:
    remaining, cells = iter(lines[len(lines) - sum([len(cell.lines) for cell in table.cells]) :]), []
    for cell, box in zip(table.cells, _on_page([cell.box for cell in table.cells], block, content), strict=True):
        own = list(islice(remaining, len(cell.lines)))
        text, ids = join_words([word for line in own for word in line.words]), tuple([line.id for line in own])
        cells.append(Cell(cell.row, cell.column, box, text, ids, cell.row_span, cell.column_span))
    return Table(table.rows, table.columns, table.header_rows, tuple(cells))
