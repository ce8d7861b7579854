"""A page as the reader is shown it: the shapes of its words, their traits, and the words beside and above them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.facts import NEIGHBOURS
from ernie_layout.model.windows import spans
from ernie_layout.parser.document import Word

from ...locate import Joined
from ...values import find_values

#: Tokens of a word with digits, of any other word, and of a neighbour.
_NUMBER_TOKENS, _WORD_TOKENS, _NEIGHBOUR_TOKENS = 3, 6, 8
#: The height of an ordinary word in the boxes that the model gets, unless the page is too long for that.
_HEIGHT = 10
#: In heights of a line: a wider gap begins a new block.
_BLOCK_GAP = 0.9
_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"\W*0+[.,]00\W*$",
        r".*\d ?%",
        r"\D{0,4}\d[\d.,'’]*[.,]\d\d\D{0,4}$",
        r"\D{0,4}\d[\d.,'’]*[.,]\d+\D{0,4}$",
        r"\d+$",
        r".*\d",
        r"\W+$",
        "",
    )
]
_WORDY = re.compile(r"[^\W\d]{2}")
_CURRENCY_CODE = re.compile(r"[A-Z]{2,3}")


class ReaderWindow(NamedTuple):
    #: The model's arguments.
    inputs: dict[str, Tensor]
    #: Positions among the page's words: those that it holds, and those for which it is the most central window.
    held: range
    owned: range
    #: Of the words that it holds.
    boxes: Tensor


def page_windows(processor: ErnieLayoutProcessor, words: Sequence[Word], first_page: bool) -> Iterator[ReaderWindow]:
    """Windows of whole words that cover the page."""
    texts, boxes = [word.text for word in words], np.array([word.box for word in words], dtype=np.float64)
    heights = np.maximum(boxes[:, 3] - boxes[:, 1], 1e-3)
    pieces, runs = _pieces(processor, texts), _runs(boxes, heights)
    traits = torch.tensor(_traits(texts, heights / np.median(heights), runs, first_page))
    neighbours = torch.from_numpy(_neighbour_ids(texts, boxes, pieces, runs))
    placed = processor.boxes(_scaled(boxes, float(np.median(heights))).tolist())
    word_of = [number for number, own in enumerate(pieces) for _ in own] + [len(words)]
    edges = [processor.tokenizer.cls_token_id], [processor.tokenizer.sep_token_id]
    for tokens, own in spans(len(word_of) - 1, processor.max_length - 2 - _WORD_TOKENS, processor.overlap):
        held = range(word_of[tokens.start], word_of[tokens.stop])
        part = slice(held.start, held.stop)
        word_ids = torch.tensor([-1, *(n for n, word in enumerate(pieces[part]) for _ in word), -1])
        inputs = {
            "input_ids": torch.tensor([*edges[0], *(piece for word in pieces[part] for piece in word), *edges[1]]),
            "bbox": placed[part][word_ids] * (word_ids >= 0)[:, None],
            "word_ids": word_ids,
            "traits": traits[part],
            "neighbour_ids": neighbours[part],
        }
        yield ReaderWindow(inputs, held, range(word_of[own.start], word_of[own.stop]), placed[part])


def _pieces(processor: ErnieLayoutProcessor, texts: Sequence[str]) -> list[list[int]]:
    """Capitals and digits cost many tokens. And a reader that sees no digits is truly checked by the sums."""
    shapes = [re.sub(r"\d", "0", text.title() if text.isupper() else text) for text in texts]
    space = processor.tokenizer.convert_tokens_to_ids("▁")
    return [
        ([piece for piece in own if piece != space] or own)[: _NUMBER_TOKENS if shape[-1:] == "0" else _WORD_TOKENS]
        for shape, own in zip(shapes, processor.pieces(shapes), strict=True)
    ]


def _scaled(boxes: NDArray[np.float64], height: float) -> NDArray[np.float64]:
    """In 0..1000, without the margins: a receipt on a scanner's glass is read like one that was cut out."""
    low, extent = boxes[:, :2].min(0), np.maximum(boxes[:, 2:].max(0) - boxes[:, :2].min(0), height)
    scale = 1000 / np.maximum(extent, [0, 1000 * height / _HEIGHT])
    return np.clip((boxes - np.tile(low, 2)) * np.tile(scale, 2), 0, 1000)


def _runs(boxes: NDArray[np.float64], heights: NDArray[np.float64]) -> list[range]:
    """Words that follow each other on a line, with no wide gap."""
    before, after, height = boxes[:-1], boxes[1:], np.maximum(heights[:-1], heights[1:])
    level = np.abs(after[:, 1] + after[:, 3] - before[:, 1] - before[:, 3]) < height
    joined = level & (after[:, 0] > before[:, 0]) & (after[:, 0] - before[:, 2] < 0.8 * height)
    return [range(*pair) for pair in pairwise([0, *(np.flatnonzero(~joined) + 1).tolist(), len(boxes)])]


def _traits(texts: Sequence[str], sizes: NDArray[np.float64], runs: Sequence[range], first: bool) -> list[list[int]]:
    """Each word's shape, case, place in its run, size and page, as rows of one table."""
    shapes = [next(n for n, shape in enumerate(_SHAPES) if shape.match(text)) for text in texts]
    joined = Joined(texts, " ")
    for date in find_values(joined.text, "date"):
        for number in joined.words(*date.span):
            shapes[number] = len(_SHAPES)
    size = np.digitize(sizes, [0.85, 1.2, 1.6]).tolist()
    return [
        [
            shapes[n],
            10 + texts[n].isupper() + texts[n][:1].isupper(),
            14 + (n == run[0]) + 2 * (n == run[-1]),
            18 + size[n],
            22 + first,
        ]
        for run in runs
        for n in run
    ]


def _neighbour_ids(
    texts: Sequence[str], boxes: NDArray[np.float64], pieces: Sequence[list[int]], runs: Sequence[range]
) -> NDArray[np.int64]:
    """The tokens of the runs that may be its label or its heading, wherever the reading order has put them.

    They are the nearest words to the left, the run just above, the nearest words above, the first line of its block,
    and the words above that block.
    """
    starts = [run.start for run in runs]
    x0, y0 = np.minimum.reduceat(boxes[:, :2], starts).T
    x1, y1 = np.maximum.reduceat(boxes[:, 2:], starts).T
    middle, height = (y0 + y1) / 2, y1 - y0
    wordy = np.array([_is_wordy([texts[n] for n in run]) for run in runs])
    tokens = np.zeros((len(runs) + 1, _NEIGHBOUR_TOKENS), dtype=np.int64)  # the last row is for no neighbour
    nearest = np.full((len(runs), NEIGHBOURS), -1)
    for n, run in enumerate(runs):
        own = [piece for word in run for piece in pieces[word]][:_NEIGHBOUR_TOKENS]
        tokens[n, : len(own)] = own
        left = (np.abs(middle - middle[n]) < 0.6 * height[n]) & (x0 < x0[n]) & wordy
        above = (middle < y0[n]) & (x0 < x1[n]) & (x1 > x0[n])
        for side, (allowed, nearness) in enumerate([(left, x0), (above, middle), (above & wordy, middle)]):
            if allowed.any():
                nearest[n, side] = np.where(allowed, nearness, -np.inf).argmax()
    for n in np.argsort(middle).tolist():
        above = nearest[n, 1]
        goes_on = above >= 0 and y0[n] - y1[above] < _BLOCK_GAP * height[n]
        nearest[n, 3:] = nearest[above, 3:] if goes_on else (n, nearest[n, 2])
    return tokens[np.repeat(nearest, [len(run) for run in runs], axis=0)]


def _is_wordy(texts: Sequence[str]) -> bool:
    """ "12.00 EUR" is no label, and "VAT 19%" is."""
    words = [text for text in texts if _WORDY.search(text) and not re.search(r"\d[.,]?\d\d", text)]
    priced = len(words) < len(texts) and not any("%" in text for text in texts)
    return any(not (priced and _CURRENCY_CODE.fullmatch(word)) for word in words)
