"""Which way up a page is. The engine that will read it is the judge, so any script that it knows will do."""

from PIL import Image

from .protocol import Lines, OcrEngine
from .straighten import reading_scale, straighten
from .survey import Survey, crosswise

SURE = 0.85  # confidence of a word that was well read
LEGIBLE = 0.5  # share of a page's characters in such words, below which it may be the wrong way up
SAMPLE = (30, 10)  # letter heights along and across the lines
CLEARLY_BETTER = 1.5


def well_read(lines: Lines) -> tuple[int, float]:
    """The number of letters and digits in upright, well-read words, and their share of all."""
    counts = [(sum(map(str.isalnum, word.text)), word) for line in lines for word in line]
    good = sum(count for count, word in counts if word.confidence >= SURE and not word.angle)
    return good, good / max(sum(count for count, _ in counts), 1)


def find_turns(image: Image.Image, seen: Survey, engine: OcrEngine, tries: tuple[int, ...]) -> tuple[int, Survey]:
    """Reads a sample of the page after each of these quarter turns. The first wins unless another is clearly better.

    Returns the turns, and the page's measures that way up.
    """
    other = crosswise(image, seen)
    measures = {seen.sideways: seen, other.sideways: other}
    best, most = tries[0], 0.0
    for turns in tries:
        own = measures[turns % 2 == 1]
        sheet = straighten(_sample(image, own), turns, own.skew, reading_scale(image, own.letter_height))
        count, share = well_read(engine.read(sheet.image))
        if count > most:
            best, most = turns, CLEARLY_BETTER * count + 3
            if share > 0.8 and count > 30:
                break
    return best, measures[best % 2 == 1]


def _sample(image: Image.Image, seen: Survey) -> Image.Image:
    x, y = seen.densest[0] * image.width, seen.densest[1] * image.height
    across, down = (side * seen.letter_height / 2 for side in (SAMPLE[::-1] if seen.sideways else SAMPLE))
    left, top = max(min(x - across, image.width - 2 * across), 0), max(min(y - down, image.height - 2 * down), 0)
    return image.crop((left, top, min(left + 2 * across, image.width), min(top + 2 * down, image.height)))
