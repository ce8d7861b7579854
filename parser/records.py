"""Drafts into the immutable records of a page."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, repeat

import numpy as np

from .blocks.block import Draft
from .content import Floats, PageContent, transform_boxes
from .document import Block, Box, Cell, Join, Line, Page, Table, Word, join_words
from .lines.upright import Sheet
from .text.direction import logical_order
from .text.hyphens import Joiner, is_unspaced
from .text.scripts import RIGHT_TO_LEFT, UNSPACED

DECIMALS = 2

Placed = tuple[Sheet, Draft]


def build_page(
    content: PageContent,
    placed: list[Placed],
    first_ids: tuple[int, int],
    joiner: Joiner,
    sequels: dict[Draft, Draft],
    warnings: tuple[str, ...],
) -> Page:
    """`placed` is in reading order, and `first_ids` are the ids that its first block and line get."""
    first_block, first_line = first_ids
    text = "".join(content.texts)
    is_plain = text.isascii() or max(text) < "\u0590"
    has_backward = not is_plain and RIGHT_TO_LEFT.search(text) is not None
    rows = [_rows(sheet, draft, content.texts, has_backward) for sheet, draft in placed]
    lengths = [len(row) for block in rows for row in block]
    order = list(chain.from_iterable(chain.from_iterable(rows)))
    texts = [content.texts[index] for index in order]
    joins = _joins(texts, rows, [draft for _, draft in placed], joiner, sequels)
    if not is_plain and UNSPACED.search(text):
        _close_up_unspaced(joins, texts, lengths)
    if has_backward:  # pdfium puts a space wherever the direction changes, as it does before such a mark
        for n in [n for n, text in enumerate(texts[1:]) if text in ".,:!؟،؛" and joins[n] == "space"]:
            joins[n] = "tight" if RIGHT_TO_LEFT.match(texts[n][-1]) else "space"
    boxes = _displayed(content.boxes[order], content)
    line_ids = range(first_line, first_line + len(lengths))
    block_ids = chain.from_iterable(repeat(n, sum(map(len, block))) for n, block in enumerate(rows, first_block))
    confidences = repeat(None) if content.confidences is None else content.confidences[order].round(3).tolist()
    word_lines = chain.from_iterable(map(repeat, line_ids, lengths))
    words = map(Word, texts, _records(boxes), repeat(content.number), block_ids, word_lines, order, joins, confidences)
    line_boxes = _unions(boxes, lengths)
    lines = map(Line, line_ids, _records(line_boxes), [tuple(islice(words, length)) for length in lengths])
    text_boxes = _records(_unions(line_boxes, [len(block) for block in rows if block]))
    blocks = []
    for block_id, ((sheet, draft), block) in enumerate(zip(placed, rows, strict=True), first_block):
        own = tuple(islice(lines, len(block)))
        box = next(text_boxes) if own else None
        if box is None or draft.role in ("figure", "table"):
            box = _around(_on_page([(draft.x0, draft.y0, draft.x1, draft.y1)], sheet, content)[0], box)
        table = _table(sheet, draft, own, content) if draft.grid else None
        blocks.append(Block(block_id, draft.role, box, own, draft.level, table))
    width, height = round(float(content.width), DECIMALS), round(float(content.height), DECIMALS)
    return Page(content.number, width, height, content.source, content.reason, tuple(blocks), warnings, content.error)


def _rows(sheet: Sheet, draft: Draft, texts: list[str], has_backward: bool) -> list[list[int]]:
    """A block's lines, as indices into the page's words."""
    if draft.grid:
        rows = [line for cell in draft.grid.cells for line in cell.lines]
    else:
        rows = [line.words for line in draft.lines]
    if len(sheet.words) < len(texts):
        rows = [sheet.words[row].tolist() for row in rows]
    return [logical_order(row, texts, sheet.is_mirrored) for row in rows] if has_backward else rows


def _joins(
    texts: list[str], rows: list[list[list[int]]], drafts: list[Draft], joiner: Joiner, sequels: dict[Draft, Draft]
) -> list[Join]:
    joins: list[Join] = ["space"] * len(texts)
    end = 0
    for draft, block in zip(drafts, rows, strict=True):
        stops = set(accumulate(len(cell.lines) for cell in draft.grid.cells)) if draft.grid else {len(block)}
        wraps = draft.role not in ("figure", "code", "formula", "hidden", "line_number")
        for count, row in enumerate(block, 1):
            end += len(row)
            if wraps and count not in stops:
                joins[end - 1] = joiner.across_lines(texts[end - 1], texts[end])
        if draft in sequels and not draft.grid:
            joins[end - 1] = joiner.across_lines(texts[end - 1], sequels[draft].text.partition(" ")[0] or " ")
    return joins


def _close_up_unspaced(joins: list[Join], texts: list[str], lengths: list[int]) -> None:
    line_ends = set(accumulate(lengths))
    for n in range(1, len(texts)):
        if n not in line_ends and is_unspaced(texts[n - 1], texts[n]):
            joins[n - 1] = "tight"


def _displayed(boxes: Floats, content: PageContent) -> Floats:
    if content.to_display is not None:
        boxes = transform_boxes(boxes, content.to_display)
    width, height = content.width, content.height
    return boxes.clip(0, (width, height, width, height)).round(DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0


def _on_page(boxes: Iterable[tuple[float, float, float, float]], sheet: Sheet, content: PageContent) -> list[Box]:
    array = np.array(list(boxes), np.float64)
    return list(
        _records(_displayed(array if sheet.to_page is None else transform_boxes(array, sheet.to_page), content))
    )


def _records(boxes: Floats) -> Iterator[Box]:
    return map(tuple.__new__, repeat(Box), boxes.tolist())  # type: ignore[arg-type]


def _unions(boxes: Floats, lengths: list[int]) -> Floats:
    starts = [0, *accumulate(lengths)][:-1]
    if not starts:
        return boxes
    return np.concatenate(
        [np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)], axis=1
    )


def _around(box: Box, other: Box | None) -> Box:
    if other is None:
        return box
    return Box(min(box.x0, other.x0), min(box.y0, other.y0), max(box.x1, other.x1), max(box.y1, other.y1))


def _table(sheet: Sheet, draft: Draft, lines: tuple[Line, ...], content: PageContent) -> Table:
    grid = draft.grid
    assert grid is not None
    remaining = iter(lines)
    cells = []
    for cell, box in zip(grid.cells, _on_page((cell.box for cell in grid.cells), sheet, content), strict=True):
        own = list(islice(remaining, len(cell.lines)))
        text = join_words(word for line in own for word in line.words)
        cells.append(
            Cell(cell.row, cell.column, box, text, tuple(line.id for line in own), cell.row_span, cell.column_span)
        )
    return Table(grid.rows, grid.columns, grid.header_rows, tuple(cells))
