"""Where a digital page shows text that is no text: in a picture, or drawn as outlines."""

import ctypes
import io
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Floats, Indices
from ...geometry.arrays import as_array, bounds, extents, meeting
from ...geometry.gutters import clusters
from ...ocr.text_likeness import count_letters, has_plain_ground
from .graphics import Paths, Pictures
from .objects import PageObjects

# In points.
SMALLEST = (20.0, 5.0)
LETTER_HEIGHTS = (2.5, 90.0)
PADDING = 3.0

LOOK_DPI, READ_DPI = 100, (200, 300)
MOST_PIXELS = 36_000_000
MARGIN = 0.12  # share of the page's height, in which a few letters are a logo's
FEWEST_LETTERS = {"outlines": (6, 14), "picture": (8, 30)}  # in the body, and in a margin
PHOTOGRAPH = 1.05  # bytes for each pixel of a picture that is stored without loss
LETTER_SEGMENTS = 16  # of a usual letter's outline
MOST_AREAS, MOST_SHAPES = 40, 20_000


class TextPicture(NamedTuple):
    kind: str
    box: Floats
    #: The area without the page's own text, in grey.
    pixels: NDArray[np.uint8]


def find_text_pictures(
    objects: PageObjects, paths: Paths | None, pictures: Pictures, seen: dict[object, bool]
) -> list[TextPicture]:
    """`seen` remembers for the whole file which pictures cannot hold text, as a logo comes on every page."""
    sheet, found = np.array([0, 0, objects.width, objects.height]), list[TextPicture]()
    areas = (
        [("picture", box, dpi) for box, dpi in _picture_areas(objects, pictures, seen)] if len(pictures.ranks) else []
    )
    areas += [("outlines", box, READ_DPI[1]) for box in _outline_areas(paths)] if paths else []
    for kind, box, dpi in sorted(areas, key=lambda area: -(area[1][2:] - area[1][:2]).prod())[:MOST_AREAS]:
        box = (box + (kind == "outlines") * PADDING * np.array([-1, -1, 1, 1])).clip(0, np.tile(sheet[2:], 2))
        size = box[2:] - box[:2]
        if (size < SMALLEST).any() or meeting(as_array(other.box for other in found), box, -PADDING - 1).any():
            continue
        in_margin = box[3] < MARGIN * objects.height or box[1] > (1 - MARGIN) * objects.height
        most = (MOST_PIXELS / size.prod()) ** 0.5
        with objects.without(objects.texts):
            if (
                count_letters(objects.draw(box, min(LOOK_DPI / 72, most / 3), grey=True))
                >= FEWEST_LETTERS[kind][bool(in_margin)]
            ):
                found.append(
                    TextPicture(kind, box, objects.draw(box, min(np.clip(dpi, *READ_DPI) / 72, most), grey=True))
                )
    return found


def resolutions(objects: PageObjects, ranks: Indices) -> Floats:
    """Pixels to the inch of these pictures, as the page shows them."""
    pixels = [np.prod(_pixel_size(handle), dtype=float) for handle in _typed(objects, ranks)]
    return 72 * np.sqrt(pixels / np.maximum(extents(objects.bounds(ranks)).prod(axis=1), 1e-6))


def _picture_areas(objects: PageObjects, pictures: Pictures, seen: dict[object, bool]) -> list[tuple[Floats, float]]:
    """A picture may be stored as strips or tiles, which touch."""
    areas, boxes, ranks = [], pictures.boxes[:MOST_SHAPES], pictures.ranks[:MOST_SHAPES]
    groups = [own for own in clusters(boxes, 0.5) if (extents(bounds(boxes[own])[None]) >= SMALLEST).all()]
    for own in sorted(groups, key=lambda own: -extents(boxes[own]).prod(axis=1).sum())[:MOST_AREAS]:
        own = own[np.argsort(-extents(boxes[own]).prod(axis=1))]
        tried = own[:MOST_AREAS]
        chosen = tried[[_may_hold_text(handle, seen) for handle in _typed(objects, ranks[tried])]]
        if len(chosen):
            whole = own if len(chosen) == len(tried) else chosen
            areas.append((bounds(boxes[whole]), float(resolutions(objects, ranks[chosen[:1]])[0])))
    return areas


def _may_hold_text(image: Any, seen: dict[object, bool]) -> bool:
    """Most photographs are told by their size in the file, or from a thumbnail that a JPEG gives cheaply."""
    size, length = _pixel_size(image), raw.FPDFImageObj_GetImageDataRaw(image, None, 0)
    raw.FPDFImageObj_GetImageDataRaw(image, data := ctypes.create_string_buffer(length), length)
    if (key := (size, hash(data.raw))) not in seen:
        is_packed = raw.FPDFImageObj_GetImageFilterCount(image) == 1 and length < size[0] * size[1] * 2.9
        is_photograph = is_packed and length > PHOTOGRAPH * size[0] * size[1]
        seen[key] = _is_plain_jpeg(data.raw) if data[:2] == b"\xff\xd8" else not is_photograph
    return seen[key]


def _is_plain_jpeg(data: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            image.draft("L", (1, 1))
            return has_plain_ground(np.asarray(image.convert("L")))
    except Exception:  # pdfium may draw it all the same
        return True


def _outline_areas(paths: Paths) -> list[Floats]:
    """Letters are small filled paths of many segments, one for each or one for many."""
    widths, heights = extents(paths.boxes).T
    crowded = paths.segments > 2 * LETTER_SEGMENTS
    is_letter = (
        paths.is_filled
        & (paths.segments >= 4)
        & (heights > LETTER_HEIGHTS[0])
        & ((heights < LETTER_HEIGHTS[1]) | (paths.segments > 200))
    )
    is_letter &= crowded | (widths < 2 * heights)
    if paths.segments[is_letter & (paths.segments > 5)].sum() < 5 * LETTER_SEGMENTS:
        return []
    boxes, segments = paths.boxes[is_letter][:MOST_SHAPES], paths.segments[is_letter][:MOST_SHAPES]
    reach = np.minimum(extents(boxes)[:, 1:], 30) * (-0.6, -0.3, 0.6, 0.3)
    areas = []
    for own in clusters(boxes + reach, 0):
        box, total = bounds(boxes[own]), segments[own][segments[own] > 5].sum()
        is_varied = len(set(segments[own].tolist())) >= min(len(own), 4)  # a plot's markers are all alike
        if (
            total >= 5 * LETTER_SEGMENTS
            and is_varied
            and (box[2] - box[0] > 2 * (box[3] - box[1]) or total > 40 * LETTER_SEGMENTS)
        ):
            areas.append(box)
    return areas


def _typed(objects: PageObjects, ranks: Indices) -> list[Any]:
    return [ctypes.cast(handle, raw.FPDF_PAGEOBJECT) for handle in objects.at(ranks)]


def _pixel_size(image: Any) -> tuple[int, int]:
    raw.FPDFImageObj_GetImagePixelSize(image, width := ctypes.c_uint(), height := ctypes.c_uint())
    return width.value, height.value
