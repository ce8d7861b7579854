"""The viewer's HTML file. Each page is a lump of JSON, which viewer.js draws when it comes near the screen."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain
from string import Template
from typing import Any

import msgspec
from PIL.Image import Image

from ernie_layout.parser import Block, Document, Edge, Page
from ernie_layout.parser.document import FURNITURE
from ernie_layout.parser.drawing.marks import EDGE_COLOURS, ROLE_COLOURS, layout_marks, path_marks, pen_width
from ernie_layout.parser.drawing.svg import marks_svg
from ernie_layout.parser.geometry.rows import sweeps

from .pictures import data_url, raster_marks, raster_order
from .predictions import Finding, finding_marks


def viewer_html(
    title: str,
    document: Document,
    images: Iterable[Image],
    findings: Sequence[Finding] = (),
    raster: bool = False,
) -> Iterator[str]:
    """The file in pieces, so that only one page's image is held at a time."""
    roles = {block.role for block in document.blocks}
    relations = {edge.relation for edge in document.edges}
    legend = [_key(role, colour) for role, colour in ROLE_COLOURS.items() if role in roles]
    legend += [_key(f"→ {relation}", colour) for relation, colour in EDGE_COLOURS.items() if relation in relations]
    head, tail = _resource("viewer.html").split("$pages")
    yield Template(head).substitute(
        title=escape(title),
        style=_resource("viewer.css"),
        legend="".join(legend),
        raster="checked" if raster else "",
        findings=_json(findings),
    )
    for page, image, edges in zip(document.pages, images, _edges_by_page(document), strict=True):
        data = _page_data(page, image, edges, findings)
        yield (
            f'<section id="page-{page.number}"><h2>{escape(_heading(page))}</h2><div class="pair">'
            f'<div class="sheet" style="aspect-ratio:{page.width:g}/{page.height:g}"></div><div class="text"></div>'
            f'</div><script type="application/json">{_json(data)}</script></section>\n'
        )
    yield Template(tail).substitute(script=_resource("viewer.js"))


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _json(data: Any) -> str:
    """JSON that no text can break out of a <script> element."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _key(name: str, colour: str) -> str:
    return f'<span class="key" style="--colour:{colour}">{name.replace("_", " ")}</span>'


def _heading(page: Page) -> str:
    return " · ".join([f"Page {page.number}", f"{page.source}: {page.error or page.reason}", *page.warnings])


def _edges_by_page(document: Document) -> list[list[Edge]]:
    place = {block.id: position for position, page in enumerate(document.pages) for block in page.blocks}
    edges: list[list[Edge]] = [[] for _ in document.pages]
    for edge in document.edges:
        for position in {place[edge.source], place[edge.target]}:
            edges[position].append(edge)
    return edges


def _page_data(page: Page, image: Image, edges: list[Edge], findings: Sequence[Finding]) -> dict[str, Any]:
    words = page.words
    raster = raster_order(page)
    marks = [
        *layout_marks(page, edges),
        *path_marks([word.box for word in words], pen_width(page)),
        *raster_marks(page, raster),
        *finding_marks(page, findings),
    ]
    line_words, start = {}, 0
    for line in chain.from_iterable(block.lines for block in page.blocks):
        line_words[line.id] = range(start, start + len(line.words))
        start += len(line.words)
    return {
        "number": page.number,
        "size": (page.width, page.height),
        "image": data_url(image),
        "marks": marks_svg(page, marks),
        "words": [(word.text, word.join, [round(side, 1) for side in word.box]) for word in words],
        "blocks": [_block_data(block, line_words) for block in page.blocks],
        "raster": [raster[row.start : row.stop] for row in sweeps([words[i].box for i in raster])],
    }


def _block_data(block: Block, line_words: dict[int, range]) -> dict[str, Any]:
    def words_of(lines: Iterable[int]) -> list[int]:
        return [index for line in lines for index in line_words[line]]

    data: dict[str, Any] = {
        "role": block.role,
        "furniture": block.role in FURNITURE,
        "colour": ROLE_COLOURS[block.role],
        "box": block.box,
        "reasons": block.reasons,
        "words": words_of(line.id for line in block.lines),
    }
    if table := block.table:
        data["rows"] = [[] for _ in range(table.rows)]
        for cell in table.cells:
            data["rows"][cell.row].append(
                {
                    "column": cell.column,
                    "header": cell.row < table.header_rows,
                    "span": (cell.row_span, cell.column_span),
                    "words": words_of(cell.lines),
                }
            )
    return data
