"""Page images, with marks painted on or made ready to embed."""

import base64
import io
from collections.abc import Iterable, Sequence

from PIL import Image

from ernie_layout.parser import Edge, Page
from ernie_layout.parser.drawing.marks import Mark, layout_marks, path_marks, pen_width
from ernie_layout.parser.drawing.png import paint
from ernie_layout.parser.order.raster import raster_scan

from .notices import notice_marks, notices_of
from .predictions import Finding, finding_marks
from .tags import labelled

WEBP_MAX_SIDE = 16383


def page_picture(
    page: Page, image: Image.Image, edges: Iterable[Edge] = (), findings: Sequence[Finding] = (), raster: bool = False
) -> Image.Image:
    """The page's blocks, grids, order and edges, or else the path of raster scan; then notices and predictions."""
    marks = raster_marks(page, raster_order(page)) if raster else layout_marks(page, edges)
    return paint(
        page, image, [*marks, *labelled(page, [*notice_marks(notices_of(page)), *finding_marks(page, findings)])]
    )


def raster_order(page: Page) -> list[int]:
    """Indices into `page.words`."""
    words = page.words
    return list(raster_scan([word.text for word in words], [word.box for word in words]))


def raster_marks(page: Page, order: Sequence[int]) -> list[Mark]:
    words = page.words
    return path_marks([words[i].box for i in order], pen_width(page), "raster-path")


def data_url(image: Image.Image) -> str:
    if max(image.size) > WEBP_MAX_SIDE:
        image = image.copy()
        image.thumbnail((WEBP_MAX_SIDE, WEBP_MAX_SIDE))
    file = io.BytesIO()
    image.save(file, "WEBP", quality=55, method=1)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
