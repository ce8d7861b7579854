"""A number that an engine doubts is read again from a cleaned crop. If the readings differ, neither is trusted."""

import re

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..content import Floats
from .piece_sheets import set_in_lines, under
from .protocol import Lines, OcrEngine, OcrWord
from .small_signs import as_inked, with_small_signs

DOUBTFUL, ILLEGIBLE = 0.9, 0.5  # confidences; two readings below the second may agree by chance
SURER = 0.15  # by which the second reading replaces the first
DIGIT_HEIGHT = 24  # pixels in a crop
LINE_HEIGHTS = (0.5, 2.5)  # letter heights; anything else is no word

_VALUE = re.compile(r"[-–−]?\d(?:.*\d)?")
_DASHES = str.maketrans("–−—", "---", " ")


def with_checked_numbers(
    lines: Lines, page: NDArray[np.uint8], letter: float, engine: OcrEngine
) -> tuple[Lines, list[OcrWord]]:
    """With the words that were read in two ways. Each keeps the first, unless the second is much surer."""
    doubtful = [word for line in lines for word in line if _is_doubtful(word, letter)]
    if not doubtful:
        return lines, []
    crops = [_cleaned(page, word, letter) for word in doubtful]
    sheet, places = set_in_lines(crops, DIGIT_HEIGHT)
    readings = _readings(engine.read(Image.fromarray(sheet)), places, sheet, doubtful)
    better, differing = {}, []
    for word, (read, confidence) in zip(doubtful, readings, strict=True):
        text = as_inked(word._replace(text=read), page).text
        is_same = _value(text) == _value(word.text) and max(confidence, word.confidence) > ILLEGIBLE
        if is_same:
            better[word] = word._replace(confidence=max(word.confidence, confidence))
        elif confidence > word.confidence + SURER and _value(text) not in ("", _digits(word.text)):
            better[word] = word._replace(text=text.replace(" ", ""), confidence=min(confidence, word.confidence))
        differing += [] if is_same else [word]
    return [[better.get(word, word) for word in line] for line in lines], differing


def _is_doubtful(word: OcrWord, letter: float) -> bool:
    digits, height = sum(map(str.isdigit, word.text)), (word.box[3] - word.box[1]) / letter
    is_number = digits > 2 * sum(map(str.isalpha, word.text))
    return word.confidence < DOUBTFUL and is_number and not word.angle and LINE_HEIGHTS[0] < height < LINE_HEIGHTS[1]


def _value(text: str) -> str:
    found = _VALUE.search(text.translate(_DASHES))
    return found[0] if found else ""


def _digits(text: str) -> str:
    """A reading that has only lost a point or a dash is no better."""
    return "".join(filter(str.isdigit, text))


def _cleaned(page: NDArray[np.uint8], word: OcrWord, letter: float) -> NDArray[np.uint8]:
    """At the size that engines read best, in full contrast, and without the grain of its ground."""
    x0, y0, x1, y1 = (max(round(side), 0) for side in np.add(word.box, (-3, -3, 3, 3)).tolist())
    crop = Image.fromarray(page[y0:y1, x0:x1])
    scale = DIGIT_HEIGHT / letter
    size = max(round(crop.width * scale), 1), max(round(crop.height * scale), 1)
    tones = np.asarray(crop.resize(size, Image.Resampling.BICUBIC), float)
    ink, ground = np.percentile(tones, (6, 60))
    return (((tones - ink) / max(ground - ink, 1)).clip(0, 1) ** 1.5 * 255).astype(
        np.uint8
    )  # a faint point gets darker


def _readings(lines: Lines, places: Floats, sheet: NDArray[np.uint8], first: list[OcrWord]) -> list[tuple[str, float]]:
    """Lone figures are often read as one number. That can confirm them, and no more."""
    found: list[list[OcrWord]] = [[] for _ in places]
    for word in [word for line in lines for word in with_small_signs(line, sheet)]:
        touched = under(word, places).tolist()
        if len(touched) == 1:
            found[touched[0]].append(word)
        elif word.text == "".join([first[n].text for n in touched]):
            for n in touched:
                found[n].append(word._replace(text=first[n].text))
    return [(" ".join([w.text for w in own]), min([w.confidence for w in own], default=0)) for own in found]
