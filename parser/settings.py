"""What a caller can choose about how a file is read."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, fields
from os import PathLike

from .detect.protocol import LayoutDetector, split_name
from .ocr.protocol import OcrEngine

OCR_CHOICES = ("auto", "paddleocr", "tesseract", "off")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Sizes past which input is refused: the whole file for the first two, the one page for the others."""

    file_bytes: int = 4 * 1024**3
    pages: int = 50_000
    #: Pixels in one page of an image file. An A0 sheet at 400 dpi has 250 million.
    pixels: int = 300_000_000
    #: Words on one page. A broadsheet newspaper has about 10,000.
    words: int = 100_000

    def __post_init__(self) -> None:
        for limit in fields(self):
            if getattr(self, limit.name) < 1:
                raise ValueError(f"the limit on {limit.name} must be at least 1")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `parse`. A wrong value raises ValueError here, before any file is opened."""

    #: Page numbers from 1, or None for all. Numbers past the last page are ignored.
    pages: Collection[int] | None = None
    password: str | None = field(default=None, repr=False)
    #: One of OCR_CHOICES, or an engine of the caller's own. False becomes "off", and True "auto".
    ocr: str | OcrEngine = "auto"
    force_ocr: bool = False
    #: Language codes joined by "+", in two letters ("fr") or as Tesseract spells them ("fra").
    lang: str = "en"
    #: A folder of PaddleOCR models, used in place of the hub.
    ocr_models: str | PathLike[str] | None = None
    #: A detector as NAME or NAME:FOLDER, or one of the caller's own. None is the page model alone.
    layout: str | LayoutDetector | None = None
    #: Whether to keep the words that a page does not show.
    hidden_text: bool = False
    limits: Limits = Limits()
    #: Cores that OCR and detectors may use. None is all of them.
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.pages is not None:
            # A range stays one, so that "from page 5 on" can be a very long one.
            pages = self.pages if isinstance(self.pages, range) else _page_numbers(self.pages)
            if not pages or min(pages[0], pages[-1]) < 1:
                raise ValueError("pages must hold at least one page number, counted from 1")
            object.__setattr__(self, "pages", pages)
        if isinstance(self.ocr, bool):
            object.__setattr__(self, "ocr", "auto" if self.ocr else "off")
        if self.ocr not in OCR_CHOICES if isinstance(self.ocr, str) else not hasattr(self.ocr, "read"):
            raise ValueError(f"unknown OCR engine {self.ocr!r}: choose from {', '.join(OCR_CHOICES)}")
        if self.force_ocr and self.ocr == "off":
            raise ValueError("OCR cannot be both forced and off")
        if isinstance(self.layout, str):
            split_name(self.layout)
        if self.threads is not None and self.threads < 1:
            raise ValueError("threads must be at least 1")


def _page_numbers(pages: Collection[int]) -> tuple[int, ...]:
    """As plain integers, whatever library they come from."""
    with suppress(TypeError, ValueError):
        if (numbers := sorted(set(pages))) == list(map(int, numbers)):
            return tuple(map(int, numbers))
    raise ValueError(f"pages must be whole numbers in a list or a range, as in [1, 3], not {pages!r}")
