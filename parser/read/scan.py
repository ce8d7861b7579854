"""A page image into a PageContent: straighten, take the graphics out, read, and measure the type."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from ..content import Floats, PageContent
from ..document import NoticeKind
from ..geometry.arrays import as_array, moved_page, project_boxes, projective, transform_boxes
from ..ocr.numbers import with_checked_numbers
from ..ocr.orientation import LEGIBLE, find_turns, well_read
from ..ocr.phantoms import without_phantoms
from ..ocr.protocol import Lines, OcrEngine
from ..ocr.signs import with_missed_signs
from ..ocr.small_signs import with_small_signs
from ..ocr.straighten import LEVEL, Straightened, reading_scale, straighten
from ..ocr.survey import Survey, survey
from ..ocr.typography import typeset
from ..settings import Settings
from .models import engine_for, find_regions, usable_threads

if TYPE_CHECKING:
    from ..ocr.graphics import Graphics

NO_OPENCV = "without OpenCV, rulings and figures are not found in scans: pip install 'ernie-layout[ocr]'"
DOUBTFUL_NUMBER = "a number is not read with certainty, as two readings of it differ"
SQUARED = "it is a photograph of a sheet"
LEGIBLE_LETTER = 20  # pixels
READABLE = 0.6  # confidence of a word that is surely text


class Attempt(NamedTuple):
    """The page as read one way up."""

    turns: int
    seen: Survey
    straight: Straightened
    graphics: "Graphics | None"
    lines: Lines


def read_scan(
    image: Image.Image, size: tuple[float, float], number: int, reason: str, settings: Settings
) -> PageContent:
    """`image` is the grey page as displayed, and `size` its width and height in the page's own unit."""
    content = PageContent(number=number, width=size[0], height=size[1], source="none", reason="the page is blank")
    seen = survey(image)
    if seen is None:
        return content
    engine = engine_for(settings)
    content.source = engine.name
    turns, seen, straight, graphics, lines = _read_upright(image, seen, engine, usable_threads(settings))
    letter, pixels = seen.letter_height * straight.scale, graphics.text if graphics else np.asarray(straight.image)
    lines = without_phantoms(lines, pixels, letter)
    if graphics:
        from ..ocr.missed import with_missed_words

        lines = with_missed_words(lines, graphics, letter, engine)
    lines = with_missed_signs([with_small_signs(line, pixels) for line in lines], pixels)
    lines, differing = with_checked_numbers(lines, pixels, letter, engine)
    content.reason = "; ".join([reason, *_corrections(turns, seen.skew)])
    lines = [words for line in lines if (words := [word for word in line if word.text.strip()])]
    if lines:
        words = [word for line in lines for word in line]
        content.texts = [word.text for word in words]
        content.boxes, content.sizes, content.styles = typeset(pixels, lines)
        content.confidences = np.array([word.confidence for word in words]).round(2)
        if any(word.angle for word in words):
            content.angles = np.array([word.angle for word in words], float)
    if graphics:
        sure = content.boxes if content.confidences is None else content.boxes[content.confidences > READABLE]
        content.rulings, content.pictures, content.drawings = graphics.settle(sure, letter)
        content.fills = graphics.fills
    else:
        content = content.with_notice(NoticeKind.WARNING, NO_OPENCV)
    if settings.layout is not None:
        content.regions = find_regions(straight.image.convert("RGB"), lambda boxes: boxes, settings)
    content, places = _in_page_units(content, as_array(word.box for word in differing), straight, image.size, turns)
    for place in places:
        content = content.with_notice(NoticeKind.UNREAD, DOUBTFUL_NUMBER, place)
    return content


def read_photograph(
    image: Image.Image, size: tuple[float, float], number: int, reason: str, settings: Settings
) -> PageContent:
    """As `read_scan`, but a sheet of paper that is seen at a slant is first squared."""
    try:
        from ..ocr.sheet import find_sheet
    except ImportError:
        return read_scan(image, size, number, reason, settings)
    if (sheet := find_sheet(np.asarray(image))) is None:
        return read_scan(image, size, number, reason, settings)
    # The squared sheet is fitted into the page's own frame, as the layout stages measure places by that.
    squared = Image.fromarray(sheet.pixels)
    unit = min(size[0] / squared.width, size[1] / squared.height)
    own = read_scan(squared, (squared.width * unit, squared.height * unit), number, f"{reason}; {SQUARED}", settings)
    units = np.diag([size[0] / image.width, size[1] / image.height, 1])
    back = units @ sheet.to_photograph @ np.diag([1 / unit, 1 / unit, 1])
    page = replace(own, width=size[0], height=size[1], notices=(), to_display=back @ projective(own.to_display))
    for notice in own.notices:
        page = page.with_notice(notice.kind, notice.text, notice.box and project_boxes(as_array([notice.box]), back)[0])
    return page


def pixels_wanted(image: Image.Image) -> int:
    """How many a page that was reduced needs for its type to be read well."""
    seen = survey(image)
    return round(image.width * image.height * (LEGIBLE_LETTER / seen.letter_height) ** 2) if seen else 0


def _read_upright(image: Image.Image, seen: Survey, engine: OcrEngine, threads: int) -> Attempt:
    """Most pages are upright, so the other ways up are tried only when the ink or a poor reading speaks for them."""

    def attempt(turns: int, seen: Survey) -> Attempt:
        straight = straighten(image, turns, seen.skew, reading_scale(image, seen.letter_height))
        graphics = _separate(straight, seen.letter_height * straight.scale, threads)
        lines = engine.read(Image.fromarray(graphics.text) if graphics else straight.image)
        return Attempt(turns, seen, straight, graphics, lines)

    if seen.sideways:
        return attempt(*find_turns(image, seen, engine, (0, 1, 3, 2)))
    first = attempt(0, seen)
    count, share = well_read(first.lines)
    if share >= LEGIBLE:
        return first
    turns, seen = find_turns(image, seen, engine, (0, 2, 1, 3))
    second = attempt(turns, seen) if turns else first
    return second if well_read(second.lines)[0] > count else first


def _separate(straight: Straightened, letter: float, threads: int) -> "Graphics | None":
    try:
        from ..ocr.graphics import separate
    except ImportError:
        return None
    return separate(np.asarray(straight.image), letter, threads)


def _corrections(turns: int, skew: float) -> list[str]:
    turned = [f"it lies turned by {90 * turns}°"] if turns else []
    return turned + ([f"it is skewed by {skew:.1f}°"] if abs(skew) > LEVEL else [])


def _in_page_units(
    content: PageContent, places: Floats, straight: Straightened, pixels: tuple[int, int], turns: int
) -> tuple[PageContent, Floats]:
    """In that frame, the straightened page has its corner at the origin. The places go onto the page as displayed."""
    units = np.divide((content.width, content.height), pixels)
    unit = units.mean() / straight.scale
    upright = (content.height, content.width) if turns % 2 else (content.width, content.height)
    origin = (straight.image.size - upright / unit) / 2
    linear, sizes = straight.to_source[:, :2], None if content.sizes is None else content.sizes * unit
    to_display = units[:, None] * np.column_stack([linear / unit, linear @ origin + straight.to_source[:, 2]])
    page = moved_page(content, lambda boxes: (boxes - np.tile(origin, 2)) * unit)
    return replace(page, sizes=sizes, to_display=to_display), transform_boxes(
        places, units[:, None] * straight.to_source
    )
