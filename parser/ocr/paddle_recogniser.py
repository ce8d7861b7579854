"""PaddleOCR's recogniser on ONNX Runtime. Its own predictor pads every strip to 320 pixels, and time goes by width."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..content import Floats
from . import paddle_models

STRIP_HEIGHT = 48  # the network's own
LONGEST_STRIP = 3200
PADDING = 32  # pixels of grey after a strip, as most had in training


class Recogniser:
    def __init__(self, folder: Path, threads: int) -> None:
        self._session = paddle_models.open_session(folder, threads)
        self._characters = ["", *paddle_models.alphabet(folder), " "]  # the first stands for no character

    def __call__(self, strip: NDArray[np.uint8], width: int) -> tuple[str, Floats, float]:
        """A grey strip, read at this width: its characters from the left, the x of each, and their mean confidence."""
        width = min(max(width, 1), LONGEST_STRIP)
        scaled = Image.fromarray(strip).resize((width, STRIP_HEIGHT), Image.Resampling.BICUBIC)
        pixels = np.zeros((1, 3, STRIP_HEIGHT, max(-(-(width + PADDING) // 8) * 8, STRIP_HEIGHT)), np.float32)
        pixels[..., :width] = np.asarray(scaled, np.float32) / 127.5 - 1
        frames = self._session.run(None, {self._session.get_inputs()[0].name: pixels})[0][0]
        best = frames.argmax(axis=1)
        kept = ((best > 0) & (np.diff(best, prepend=0) != 0)).nonzero()[0]  # CTC: a run of frames is one character
        texts = [self._characters[code] for code in best[kept].tolist()]
        places = (kept.repeat(list(map(len, texts))) + 0.5) if texts else np.zeros(0)
        confidence = float(frames[kept, best[kept]].mean()) if texts else 0.0
        return "".join(texts), places * pixels.shape[3] / len(frames) * strip.shape[1] / width, confidence
