"""A second reading of the ink that an engine passed over, such as the lone figures in a table's cells.

The pieces are set close together as lines of ordinary text, which no engine passes over.
"""

from itertools import pairwise

import numpy as np
from PIL import Image

from ..content import Floats, Indices
from ..geometry.arrays import covered_share
from .graphics import Graphics
from .morphology import Pixels, closed, components
from .protocol import Lines, OcrEngine, OcrWord

DARK = 160  # grey level
DOUBTFUL, SURE = 0.85, 0.7  # confidences: of a first reading that may give way, and of a second that is kept

# In letter heights.
HEIGHTS = (0.55, 1.7)  # of a piece that may be a word
FIGURE = 0.75  # a digit's width
SPACE = 0.7  # narrower gaps lie within a piece
GAP, PITCH, LINE = 1.5, 2.6, 50  # between pieces as they are set, between their lines, and a line's length


def with_missed_words(lines: Lines, graphics: Graphics, letter: float, engine: OcrEngine) -> Lines:
    # A column of figures is sometimes misread as one tall word.
    tall = {word for line in lines for word in line if _is_tall(word, letter) and word.confidence < DOUBTFUL}
    read = np.array([word.box for line in lines for word in line if word not in tall], float).reshape(-1, 4)
    unread = graphics.text.copy()
    for x0, y0, x1, y1 in read.round().clip(0).astype(int).tolist():
        unread[max(y0 - 2, 0) : y1 + 2, max(x0 - 2, 0) : x1 + 2] = 255
    pieces = _pieces(unread, graphics.true_pictures(read), letter)
    pieces = pieces[covered_share(pieces, graphics.rulings) == 0]  # what is left where two rulings met
    if not len(pieces):
        return lines
    sheet, places = _set_in_lines(unread, pieces, letter)
    found: dict[int, list[OcrWord]] = {}
    for word in (word for line in engine.read(Image.fromarray(sheet)) for word in line):
        touched = _under(word, places)
        if word.confidence < SURE or word.angle or not len(touched):
            continue
        for n, text in zip(touched, _share_out(word.text, places[touched], letter), strict=True):
            if any(map(str.isalnum, text)):
                box = np.clip(word.box - places[n] + pieces[n], np.tile(pieces[n, :2], 2), np.tile(pieces[n, 2:], 2))
                found.setdefault(n, []).append(word._replace(text=text, box=tuple(box.tolist())))
    read_again = pieces[list(found)]
    wrong = {word for word in tall if (covered_share(read_again, np.array([word.box])) > 0.5).any()}
    return [*([word for word in line if word not in wrong] for line in lines), *found.values()]


def _under(word: OcrWord, places: Floats) -> Indices:
    x0, y0, x1, y1 = word.box
    common = np.minimum(places[:, 2], x1) - np.maximum(places[:, 0], x0)
    on_line = (places[:, 1] < (y0 + y1) / 2) & (places[:, 3] > (y0 + y1) / 2)
    return np.flatnonzero(on_line & (common > 0.4 * np.minimum(places[:, 2] - places[:, 0], x1 - x0)))


def _share_out(text: str, places: Floats, letter: float) -> list[str]:
    """Lone figures are often read as one number. Each piece gets the characters that its width has room for."""
    room = np.maximum((places[:, 2] - places[:, 0]) / letter + 0.1, FIGURE) / FIGURE
    if len(places) > 1 and abs(room.sum() - len(text)) > 0.25 * len(text):
        return [""] * len(places)
    ends = (room.cumsum() * len(text) / room.sum()).round().astype(int).tolist()
    return [text[start:end] for start, end in pairwise([0, *ends])]


def _is_tall(word: OcrWord, letter: float) -> bool:
    return word.box[3] - word.box[1] > 2.2 * letter


def _pieces(unread: Pixels, pictures: Floats, letter: float) -> Floats:
    """Boxes of ink that has a word's shape, and lies outside the pictures."""
    ink = (unread < DARK).astype(np.uint8)
    _, boxes, _ = components(closed(ink, SPACE * letter, 0.15 * letter))
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    boxes = boxes[(heights > HEIGHTS[0] * letter) & (heights < HEIGHTS[1] * letter) & (widths > 0.15 * letter)]
    # A rule's stump, a bullet and a chart's key are solid; an empty cell's frame is nearly all paper.
    wordy = [0.12 < ink[y0:y1, x0:x1].mean() < 0.75 for x0, y0, x1, y1 in boxes.tolist()]
    pieces = boxes[np.array(wordy, bool)].astype(float)
    return pieces[covered_share(pieces, pictures) < 0.5]


def _set_in_lines(page: Pixels, pieces: Floats, letter: float) -> tuple[Pixels, Floats]:
    """A new page that holds the pieces, and the box of each on it."""
    gap, pitch = round(GAP * letter), round(PITCH * letter)
    places, left, baseline = [], gap, pitch
    for width, height in (pieces[:, 2:] - pieces[:, :2]).astype(int).tolist():
        if left > LINE * letter:
            left, baseline = gap, baseline + pitch
        places.append((left, baseline - height, left + width, baseline))
        left += width + gap
    sheet = np.full((baseline + gap, max(place[2] for place in places) + gap), 255, np.uint8)
    for (x0, y0, x1, y1), (left, top, right, bottom) in zip(pieces.astype(int).tolist(), places, strict=True):
        piece = page[max(y0 - 1, 0) : y1 + 1, max(x0 - 1, 0) : x1 + 1]  # with the soft edges of its strokes
        sheet[top - 1 : bottom + 1, left - 1 : right + 1][: piece.shape[0], : piece.shape[1]] = piece
    return sheet, np.array(places, float)
