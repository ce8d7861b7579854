"""What an OCR engine is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..errors import ParseError

if TYPE_CHECKING:
    from PIL.Image import Image


class OcrWord(NamedTuple):
    """A word, with its box (x0, y0, x1, y1) in the image's pixels and a confidence in 0..1."""

    text: str
    box: tuple[float, float, float, float]
    confidence: float
    #: Direction of writing in degrees, clockwise: 90 runs down the page, 270 up.
    angle: int = 0


Lines = Sequence[Sequence[OcrWord]]


class OcrEngine(Protocol):
    """Anything that reads a straightened grey page image into lines of words. `name` is recorded on the page."""

    name: str

    def read(self, image: "Image") -> Lines: ...


class Unavailable(ParseError):
    """An engine or a detector cannot be loaded. The message says what to install."""
