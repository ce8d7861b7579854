"""The viewer's HTML file. Each page is a picture and a lump of JSON, which is drawn when it comes near the screen."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import PurePosixPath
from string import Template
from typing import Any

import msgspec
from PIL.Image import Image

from ernie_layout.parser import Document, Edge, Page
from ernie_layout.parser.drawing.marks import EDGE_COLOURS, ROLE_COLOURS
from ernie_layout.parser.export.passages import passages

from . import assets
from .notices import KINDS, notice_marks, notices_of
from .page_data import page_data, parts_by_block
from .pictures import data_url
from .predictions import Finding, finding_marks
from .tables import whole_tables
from .tags import labelled
from .wording import RELATIONS, origin, role_name


def viewer_html(
    title: str,
    document: Document,
    images: Iterable[Image],
    findings: Sequence[Finding] = (),
    raster: bool = False,
    review: Sequence[str] = (),
) -> Iterator[str]:
    """The file in pieces, so that only one page's image is held at a time."""
    all_passages = list(passages(document))
    notices = [notices_of(page) for page in document.pages]
    whole = {
        "stem": PurePosixPath(title).stem,
        "findings": findings,
        "review": review,
        "kinds": KINDS,
        "notices": [notice for own in notices for notice in own],
        "tables": whole_tables(document, all_passages),
    }
    head, tail = assets.template().split("$pages")
    yield Template(head).substitute(
        title=escape(title),
        style=assets.style(),
        modules=_json(assets.import_map()),
        legend="".join(_legend(document)),
        raster="checked" if raster else "",
    )
    parts = parts_by_block(all_passages)
    for page, image, edges, own in zip(document.pages, images, _edges_by_page(document), notices, strict=True):
        yield _section(
            page,
            image,
            page_data(page, edges, parts, labelled(page, [*notice_marks(own), *finding_marks(page, findings)])),
        )
    yield Template(tail).substitute(document=_json(whole))


def _section(page: Page, image: Image, data: dict[str, Any]) -> str:
    # The picture is not left to the script, as printing would not wait for it.
    return (
        f'<section id="page-{page.number}" data-number="{page.number}" style="--shape:{page.width:g}/{page.height:g}">'
        f'<h2>Page {page.number} <small>{escape(origin(page))}</small></h2><ul class="notes"></ul><div class="pair">'
        f'<div class="frame" tabindex="-1" role="group" aria-label="Picture of page {page.number}"><div class="sheet">'
        f'<img src="{data_url(image)}" alt=""><div class="marks"></div></div></div>'
        f'<div class="text" tabindex="-1"></div></div>'
        f'<script type="application/json">{_json(data)}</script></section>\n'
    )


def _json(data: Any) -> str:
    """JSON that no text can break out of a <script> element."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _legend(document: Document) -> Iterator[str]:
    roles = {block.role for block in document.blocks}
    relations = {edge.relation for edge in document.edges}
    keys = [(f"■ {role_name(role)}", colour) for role, colour in ROLE_COLOURS.items() if role in roles]
    keys += [(f"→ {RELATIONS[kind]}", colour) for kind, colour in EDGE_COLOURS.items() if kind in relations]
    return (f'<span style="color:{colour}">{name}</span>' for name, colour in keys)


def _edges_by_page(document: Document) -> list[list[Edge]]:
    place = {block.id: position for position, page in enumerate(document.pages) for block in page.blocks}
    edges: list[list[Edge]] = [[] for _ in document.pages]
    for edge in document.edges:
        for position in {place[edge.source], place[edge.target]}:
            edges[position].append(edge)
    return edges
