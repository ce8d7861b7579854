"""A second reading of the ink that an engine passed over, such as the lone figures in a table's cells."""

from itertools import pairwise

import numpy as np
from PIL import Image

from ..content import Floats
from ..geometry.arrays import covered_share, meeting
from .graphics import Graphics
from .morphology import Pixels, closed, components
from .piece_sheets import set_in_lines, under
from .protocol import Lines, OcrEngine, OcrWord

DARK = 160  # grey level
DOUBTFUL, SURE = 0.85, 0.7  # confidences: of a first reading that may give way, and of a second that is kept

# In letter heights.
HEIGHTS = (0.55, 1.7)  # of a piece that may be a word
FIGURE = 0.75  # a digit's width
TOUCHING = 0.3  # less than a space
SPACE = 0.7  # narrower gaps lie within a piece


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
    padded = np.pad(unread, 1, constant_values=255)  # a piece is cut with the soft edges of its strokes
    sheet, places = set_in_lines(
        [padded[y0 : y1 + 2, x0 : x1 + 2] for x0, y0, x1, y1 in pieces.astype(int).tolist()], letter
    )
    places += (1, 1, -1, -1)
    found: dict[int, list[OcrWord]] = {}
    for word in (word for line in engine.read(Image.fromarray(sheet)) for word in line):
        touched = under(word, places)
        if word.confidence < SURE or word.angle or not len(touched):
            continue
        for n, text in zip(touched, _share_out(word.text, places[touched], letter), strict=True):
            if any(map(str.isalnum, text)):
                box = np.clip(word.box - places[n] + pieces[n], np.tile(pieces[n, :2], 2), np.tile(pieces[n, 2:], 2))
                found.setdefault(n, []).append(word._replace(text=text, box=tuple(box.tolist())))
    first = [word for line in lines for word in line if word not in tall]
    found = {n: own for n, own in found.items() if not _is_read_already(own, pieces[n], first, read, letter)}
    read_again = pieces[list(found)]
    wrong = {word for word in tall if (covered_share(read_again, np.array([word.box])) > 0.5).any()}
    return [*([word for word in line if word not in wrong] for line in lines), *found.values()]


def _is_read_already(again: list[OcrWord], piece: Floats, words: list[OcrWord], boxes: Floats, letter: float) -> bool:
    """A word's box may fall short of its first or last letters, which the engine has read all the same."""
    text = "".join([word.text for word in again]).lower()
    beside = meeting(boxes, piece + np.array([-TOUCHING, 0.3, TOUCHING, -0.3]) * letter)
    ends = [(words[n].text.lower(), boxes[n, 0] > piece[0]) for n in beside.nonzero()[0].tolist()]
    return any(
        own.startswith(text) if is_after else own.rstrip(".,;:").endswith(text.rstrip(".,;:")) for own, is_after in ends
    )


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
