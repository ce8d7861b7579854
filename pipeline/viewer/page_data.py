"""What the viewer's script needs to draw one page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ernie_layout.parser import Block, Edge, Page
from ernie_layout.parser.document import FLOATS, FURNITURE
from ernie_layout.parser.drawing.marks import ROLE_COLOURS, Mark, layout_marks, path_marks, pen_width
from ernie_layout.parser.drawing.svg import marks_svg
from ernie_layout.parser.geometry.rows import sweeps

from .formulas import mathml
from .pictures import raster_marks, raster_order
from .tables import grid, shown_rows
from .wording import plain_reason, role_name


class Part(NamedTuple):
    """A block's place in a paragraph or table that may run over columns and pages."""

    #: The id of the first part.
    passage: int
    number: int = 1
    of: int = 1


def parts_by_block(passages: Iterable[Sequence[Block]]) -> dict[int, Part]:
    return {block.id: Part(parts[0].id, n, len(parts)) for parts in passages for n, block in enumerate(parts, 1)}


def page_data(page: Page, edges: Iterable[Edge], parts: Mapping[int, Part], on_top: Iterable[Mark]) -> dict[str, Any]:
    words = page.words
    raster = raster_order(page)
    marks = [
        *layout_marks(page, edges),
        *path_marks([word.box for word in words], pen_width(page)),
        *raster_marks(page, raster),
        *on_top,
    ]
    line_words, start = {}, 0
    for line in chain.from_iterable(block.lines for block in page.blocks):
        line_words[line.id] = range(start, start + len(line.words))
        start += len(line.words)
    return {
        "size": (page.width, page.height),
        "marks": marks_svg(page, marks),
        "words": [(word.text, word.join, [round(side, 1) for side in word.box], *word.marks) for word in words],
        "blocks": [_block_data(block, parts.get(block.id, Part(block.id)), line_words) for block in page.blocks],
        "formulas": dict(_formulas(page)),
        "raster": [raster[row.start : row.stop] for row in sweeps([words[i].box for i in raster])],
    }


def _formulas(page: Page) -> Iterator[tuple[int, Any]]:
    """Each typeset formula by the index of its first word, and None for each of its other words."""
    index, is_typeset = 0, False
    for block in page.blocks:
        displayed = mathml(block.latex, is_displayed=True) if block.latex else None
        for number, word in enumerate(block.words):
            if displayed:
                yield index, None if number else displayed
            elif word.latex:
                tree = mathml(word.latex, is_displayed=False)
                if is_typeset := tree is not None:
                    yield index, tree
            elif word.latex == "" and is_typeset:
                yield index, None
            index += 1


def _block_data(block: Block, part: Part, line_words: Mapping[int, range]) -> dict[str, Any]:
    def words_of(lines: Iterable[int]) -> list[int]:
        return [index for line in lines for index in line_words[line]]

    data: dict[str, Any] = {
        "role": block.role,
        "name": role_name(block.role) + (f", part {part.number} of {part.of}" if part.of > 1 else ""),
        "passage": part.passage,
        "flow": "furniture" if block.role in FURNITURE else "float" if block.role in FLOATS else "body",
        "colour": ROLE_COLOURS[block.role],
        "box": block.box,
        "reasons": list(map(plain_reason, block.reasons)),
        "words": words_of(line.id for line in block.lines),
    }
    if table := block.table:
        data |= {"rows": shown_rows(table, words_of), "grid": grid(table)}
    return data
