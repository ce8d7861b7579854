"""Which way up a page is. The engine that will read it is the judge, so any script that it knows will do."""

from PIL import Image

from .protocol import Lines, OcrEngine
from .straighten import straighten
from .survey import Survey

SURE = 0.85  # confidence of a word that was well read
LEGIBLE = 0.5  # share of a page's characters in such words, below which it may be the wrong way up
SAMPLE = (30, 10)  # letter heights along and across the lines
CLEARLY_BETTER = 1.5


def well_read(lines: Lines) -> tuple[int, float]:
    """The number of letters and digits in upright, well-read words, and their share of all."""
    counts = [(sum(map(str.isalnum, word.text)), word) for line in lines for word in line]
    good = sum(count for count, word in counts if word.confidence >= SURE and not word.angle)
    return good, good / max(sum(count for count, _ in counts), 1)


def find_turns(image: Image.Image, seen: Survey, scale: float, engine: OcrEngine, tries: tuple[int, ...]) -> int:
    """Reads a sample of the page after each of these quarter turns. The first wins unless another is clearly better."""
    x, y = seen.densest[0] * image.width, seen.densest[1] * image.height
    across, down = (side * seen.letter_height / 2 for side in (SAMPLE[::-1] if seen.sideways else SAMPLE))
    left, top = max(min(x - across, image.width - 2 * across), 0), max(min(y - down, image.height - 2 * down), 0)
    sample = image.crop((left, top, min(left + 2 * across, image.width), min(top + 2 * down, image.height)))
    best, most = tries[0], 0.0
    for turns in tries:
        count, share = well_read(engine.read(straighten(sample, turns, seen.skew, scale).image))
        if count > most:
            best, most = turns, CLEARLY_BETTER * count + 3
            if share > 0.8 and count > 30:
                break
    return best
