"""PaddleOCR's detector and recogniser, run one after the other.

Its ready-made pipeline detects at the full size of the image, turns a lone "1" on its side, and pads lines into
batches, which on a CPU is slower than reading them one at a time.
"""

import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..content import Floats
from . import paddle_models
from .paddle_recogniser import STRIP_HEIGHT, Recogniser
from .paddle_stacks import find_stacks
from .paddle_words import Reading, split_words
from .protocol import OcrWord
from .survey import letter_height

DETECTION_LETTER = 11  # pixels of letter height at which lines are detected
DETECTION_SIDES = (1120, 4000)  # bounds on the longer side there
DETECTION = {"limit_type": "resize_long", "thresh": 0.3, "box_thresh": 0.5, "unclip_ratio": 1.5}
OVERLAP = 2  # letter heights by which the halves of a larger image reach into each other
PAPER = 200  # grey level
SHORTEST_STRIP = 160  # pixels; none is narrowed to less
NARROWING = 0.75  # its time goes with the width, and it reads narrowed type as well
WIDENING, HEADROOM = 1.25, 0.1  # for a second try at a line that it is not sure of
SURE, NOISE = 0.95, 0.7  # confidences; most readings below the second are of smudges, or wrong
MARGIN = 0.2  # heights added at each end of a line, where the detector cuts off a last comma or full stop
LEVEL = 0.2  # a line whose ends differ by less than this share of its height is cut out without resampling


class PaddleOcr:
    name = "paddleocr"

    def __init__(self, lang: str, folder: Path | None, threads: int) -> None:
        detector, recogniser = paddle_models.choose_models(folder, lang)
        self._detector = paddle_models.load("TextDetection", *detector, threads)
        self._recogniser = Recogniser(recogniser[1], threads)
        self._lock = threading.Lock()

    def read(self, image: Image.Image) -> list[list[OcrWord]]:
        pixels, letter = np.asarray(image), letter_height(image)
        with self._lock:
            lines = self._detect(image, letter)
            readings = {n: self._read_line(pixels, corners, letter) for n, corners in enumerate(lines)}
            for stack, corners in find_stacks(lines, pixels):
                if any(readings[n].angle or readings[n].confidence < SURE for n in stack):
                    whole = self._read_line(pixels, corners, letter)
                    if whole.angle and whole.confidence > SURE and len(whole.text) >= len(stack):
                        readings = {n: reading for n, reading in readings.items() if n not in stack} | {stack[0]: whole}
        legible = (readings[n] for n in sorted(readings) if readings[n].confidence > NOISE)
        return [words for words in map(split_words, legible) if words]

    def _detect(self, image: Image.Image, letter: float) -> list[Floats]:
        """The corners of each line, clockwise from its top left, from the top of the page."""
        longer = max(image.size)
        if longer * min(DETECTION_LETTER / letter, 1) > 1.25 * DETECTION_SIDES[1]:
            return self._detect_in_halves(image, letter)
        side = min(np.clip(longer * DETECTION_LETTER / letter, *DETECTION_SIDES), longer)
        size = [max(round(length * side / longer / 32), 1) * 32 for length in image.size]  # the network's stride
        small = image.resize((size[0], size[1]), Image.Resampling.BILINEAR)
        (found,) = self._detector.predict(np.asarray(small.convert("RGB")), limit_side_len=max(size), **DETECTION)
        lines = [corners * np.divide(image.size, size) for corners in found["dt_polys"]]
        return sorted(lines, key=lambda corners: (corners[0, 1], corners[0, 0]))

    def _detect_in_halves(self, image: Image.Image, letter: float) -> list[Floats]:
        """For a large sheet with small type. A line that crosses the cut is parted where there is least ink."""
        axis, pixels = int(image.height > image.width), np.asarray(image)
        length, reach = image.size[axis], round(OVERLAP * letter)
        tones = pixels.mean(axis=axis)[2 * length // 5 : 3 * length // 5]
        cut = 2 * length // 5 + int(np.convolve(tones, np.ones(reach), "same").argmax())
        lines = []
        for start, end in (0, cut), (cut, length):
            box = np.array([0, 0, *image.size])
            box[axis::2] = max(start - reach, 0), min(end + reach, length)
            if not (inked := image.crop(tuple(box.tolist())).point(lambda tone: tone < PAPER).getbbox()):
                continue
            # The network finds lines less well where most of its picture is blank.
            box = np.clip(
                inked + np.tile(box[:2], 2) + np.repeat((-4, 4), 2) * reach, np.tile(box[:2], 2), np.tile(box[2:], 2)
            )
            for corners in self._detect(image.crop(tuple(box.tolist())), letter):
                corners = corners + box[:2]
                low, high = corners[:, axis].min(), corners[:, axis].max()
                if high - low > 2 * reach:
                    corners[:, axis] = corners[:, axis].clip(start, end)
                if start <= (low + high) / 2 < end or (high - low > 2 * reach and np.ptp(corners[:, axis]) > letter):
                    lines.append(corners)
        return sorted(lines, key=lambda corners: (corners[0, 1], corners[0, 0]))

    def _read_line(self, pixels: NDArray[np.uint8], corners: Floats, letter: float) -> Reading:
        width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
        angles = (0, 90, 270) if height > 1.5 * width and height > 2.5 * letter else (0,)
        readings = [self._recognise(pixels, corners, angle, NARROWING) for angle in angles]
        best = max(readings, key=_merit)
        if best.confidence >= SURE or len(best.text) < 3:
            return best
        taller = corners + np.outer((-1, -1, 1, 1), corners[3] - corners[0]) * HEADROOM
        return max(best, self._recognise(pixels, taller, best.angle, WIDENING), key=_merit)

    def _recognise(self, pixels: NDArray[np.uint8], corners: Floats, angle: int, stretch: float) -> Reading:
        strip, to_page = _cut(pixels, np.roll(corners, -angle // 90, axis=0))
        natural = strip.shape[1] * STRIP_HEIGHT / strip.shape[0]
        width = round(max(stretch * natural, min(natural, SHORTEST_STRIP)))
        return Reading(*self._recogniser(strip, width), strip, to_page, angle)


def _merit(reading: Reading) -> float:
    return len(reading.text) * reading.confidence**4


def _cut(pixels: NDArray[np.uint8], corners: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """The line as a level strip, and the affine map from the strip to the page."""
    import cv2

    along, down = corners[1] - corners[0], corners[3] - corners[0]
    margin = along * MARGIN * np.hypot(*down) / max(np.hypot(*along), 1)
    corners, along = corners + np.outer((-1, 1, 1, -1), margin), along + 2 * margin
    width, height = max(round(np.hypot(*along)), 2), max(round(np.hypot(*down)), 2)
    to_page = np.column_stack([along / width, down / height, corners[0]])
    if along[0] > 0 and abs(along[1]) < LEVEL * height:
        to_page = np.column_stack([np.eye(2), (corners.mean(axis=0) - (width / 2, height / 2)).round()])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(pixels, to_page, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return strip.astype(np.uint8, copy=False), to_page
