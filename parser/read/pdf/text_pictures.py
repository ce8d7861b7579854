"""Where a digital page shows text that is no text: in a picture, or drawn as outlines."""

import ctypes
import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Floats, Indices
from ...geometry.arrays import as_array, bounds, covered_share, extents, inset, is_within, meeting
from ...geometry.gutters import clusters
from ...ocr.text_likeness import count_letters, has_plain_ground
from .graphics import Paths, Pictures
from .objects import PageObjects

if TYPE_CHECKING:
    from ...ocr.photograph_lines import Line

# In points.
SMALLEST, SMALLEST_PHOTOGRAPH = (14.0, 5.0), (60.0, 20.0)
LETTER_HEIGHTS = (2.5, 90.0)
PADDING = 3.0

LOOK_DPI, READ_DPI, PHOTOGRAPH_DPI = 100, (200, 300), (100, 200)
MAX_PIXELS = 36_000_000  # larger areas are drawn at a lower resolution; this is A2 at 300 dpi
MARGIN = 0.12  # share of the page's height, in which a few letters are a logo's
#: In the body and in a margin: the fewest letters, by the least share of the ink that they are.
FEWEST_LETTERS = {0.8: (3, 14), 0.4: (16, 40), 0.0: (36, 60)}
PHOTOGRAPH = 1.05  # bytes for each pixel of a picture that is stored without loss
SMALL_PICTURE = 50_000  # bytes; colour profiles and the like make a smaller one look dense
LETTER_SEGMENTS = 16  # of a usual letter's outline


#: For a whole file, which pictures and areas may hold text. A logo comes on every page. A key stands for all
#: that was judged, so that a page reads the same whichever pages came before it.
Seen = dict[object, bool]


class TextPicture(NamedTuple):
    kind: str
    box: Floats
    #: The area without the page's own text, in grey, if it is to be read.
    pixels: NDArray[np.uint8] | None
    #: Of a photograph, only these are read.
    lines: Sequence["Line"] = ()


class _Area(NamedTuple):
    kind: str
    box: Floats
    dpi: float
    #: The same wherever the file paints the same.
    key: object


def find_text_pictures(
    objects: PageObjects, paths: Paths | None, pictures: Pictures, seen: Seen, with_pixels: bool
) -> list[TextPicture]:
    found: list[TextPicture] = []
    areas = (_picture_areas(objects, pictures, seen) if len(pictures.ranks) else []) + (
        _outline_areas(paths) if paths else []
    )
    if not areas:
        return found
    taken = np.empty((len(areas), 4))
    with objects.without(objects.texts):
        for kind, box, dpi, key in sorted(areas, key=lambda area: -(area.box[2:] - area.box[:2]).prod()):
            box = box.clip(0, (objects.width, objects.height) * 2)
            size = box[2:] - box[:2]
            if (size < SMALLEST).any() or is_within(inset(box[None], 0.2), taken[: len(found)])[0]:
                continue
            if (key := (key, *box.round().tolist(), _shapes_in(box, objects))) not in seen:
                look = objects.draw(box, limited_dpi(size, LOOK_DPI, MAX_PIXELS // 9) / 72, grey=True)
                in_margin = bool(box[3] < MARGIN * objects.height or box[1] > (1 - MARGIN) * objects.height)
                letters, share = count_letters(look)
                seen[key] = any(share >= least and letters >= own[in_margin] for least, own in FEWEST_LETTERS.items())
            if seen[key]:
                scale, taken[len(found)] = limited_dpi(size, np.clip(dpi, *READ_DPI)) / 72, box
                found.append(TextPicture(kind, box, objects.draw(box, scale, grey=True) if with_pixels else None))
    return found


def find_photographs(
    objects: PageObjects, pictures: Pictures, taken: list[TextPicture], seen: Seen
) -> Iterator[TextPicture]:
    """The other pictures, if lines of text stand in them."""
    for own in clusters(pictures.boxes, 0.5):
        box = bounds(pictures.boxes[own]).clip(0, (objects.width, objects.height) * 2)
        if ((size := box[2:] - box[:2]) < SMALLEST_PHOTOGRAPH).any():
            continue
        contents = [hash(_stored(image)) for image in _typed(objects, pictures.ranks[own])]
        if not seen.get(key := (*contents, *box.round().tolist(), _shapes_in(box, objects)), True):
            continue
        if covered_share(box[None], as_array(picture.box for picture in taken))[0] > 0.8:
            continue
        dpi = limited_dpi(
            size, np.clip(resolutions(objects, pictures.ranks[own]).max(), *PHOTOGRAPH_DPI), MAX_PIXELS // 12
        )
        with objects.without(objects.texts):
            pixels = objects.draw(box, dpi / 72, grey=True)
        seen[key] = bool(lines := lines_in(pixels))
        if lines:
            yield TextPicture("photograph", box, pixels, lines)


def _shapes_in(box: Floats, objects: PageObjects) -> int:
    """Stands for all but the text that is painted in an area."""
    boxes = objects.bounds((objects.kinds != raw.FPDF_PAGEOBJ_TEXT).nonzero()[0])
    return hash(boxes[meeting(boxes, box)].tobytes())


def _stored(image: Any) -> bytes:
    length = raw.FPDFImageObj_GetImageDataRaw(image, None, 0)
    raw.FPDFImageObj_GetImageDataRaw(image, buffer := ctypes.create_string_buffer(length), length)
    return buffer.raw


def lines_in(pixels: NDArray[np.uint8]) -> Sequence["Line"]:
    """None without OpenCV."""
    try:
        from ...ocr.photograph_lines import find_lines
    except ImportError:
        return ()
    return find_lines(pixels)


def limited_dpi(size: Floats | tuple[float, float], dpi: float, most: int = MAX_PIXELS) -> float:
    """Lower, if an area of this size in points would have too many pixels."""
    return float(min(dpi, 72 * (most / (size[0] * size[1])) ** 0.5))


def resolutions(objects: PageObjects, ranks: Indices) -> Floats:
    """Pixels to the inch of these pictures, as the page shows them."""
    pixels = [np.prod(_pixel_size(handle), dtype=float) for handle in _typed(objects, ranks)]
    return 72 * np.sqrt(pixels / np.maximum(extents(objects.bounds(ranks)).prod(axis=1), 1e-6))


def _picture_areas(objects: PageObjects, pictures: Pictures, seen: Seen) -> list[_Area]:
    """A picture may be stored as strips or tiles, which touch."""
    areas, boxes, ranks = [], pictures.boxes, pictures.ranks
    groups = [own for own in clusters(boxes, 0.5) if (extents(bounds(boxes[own])[None]) >= SMALLEST).all()]
    for own in groups:
        tried = own[np.argsort(-extents(boxes[own]).prod(axis=1))]
        keys = [_judged(image, seen) for image in _typed(objects, ranks[tried])]
        if len(chosen := tried[[seen[key] for key in keys]]):
            box, dpi = (
                bounds(boxes[chosen]),
                resolutions(objects, ranks[chosen[:1]]),
            )
            areas.append(_Area("picture", box, dpi.item(), tuple(keys)))
    return areas


def _judged(image: Any, seen: Seen) -> object:
    """Its key in `seen`. Most photographs are told by their size in the file, or from a JPEG's cheap thumbnail."""
    (width, height), length = _pixel_size(image), raw.FPDFImageObj_GetImageDataRaw(image, None, 0)
    is_packed = raw.FPDFImageObj_GetImageFilterCount(image) == 1 and length < 2.9 * width * height
    if is_packed and length > PHOTOGRAPH * width * height > SMALL_PICTURE:
        seen[None] = False
        return None
    if (key := (width, height, hash(data := _stored(image)))) not in seen:
        seen[key] = not data.startswith(b"\xff\xd8") or _is_plain_jpeg(data)
    return key


def _is_plain_jpeg(data: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            image.draft("L", (1, 1))
            return has_plain_ground(np.asarray(image.convert("L")))
    except Exception:  # pdfium may draw it all the same
        return True


def _outline_areas(paths: Paths) -> list[_Area]:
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
    boxes, segments = paths.boxes[is_letter], paths.segments[is_letter]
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
            areas.append(_Area("outlines", box + PADDING * np.array([-1, -1, 1, 1]), READ_DPI[1], total))
    return areas


def _typed(objects: PageObjects, ranks: Indices) -> list[Any]:
    return [ctypes.cast(handle, raw.FPDF_PAGEOBJECT) for handle in objects.handles[ranks].tolist()]


def _pixel_size(image: Any) -> tuple[int, int]:
    raw.FPDFImageObj_GetImagePixelSize(image, width := ctypes.c_uint(), height := ctypes.c_uint())
    return width.value, height.value
