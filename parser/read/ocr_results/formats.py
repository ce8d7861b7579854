"""Files that hold OCR results, read in place of the scan that they were made from."""

import json
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import ParseError

if TYPE_CHECKING:
    from ...content import PageContent
    from .page import OcrPage

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif")
SNIFFED_BYTES = 1024**2
_HOCR = rb"(?s).*?class=[\"']?ocr_page"
#: What tells these files from others of the same suffix.
SIGNATURES = {
    ".hocr": rb"",
    ".html": _HOCR,
    ".xhtml": _HOCR,
    ".tsv": rb"(?i)\s*(?=[^\n]*\bpage_num\b)[^\n]*\bblock_num\b",
    ".json": rb'(?s)(\xef\xbb\xbf)?((\s*\[){4,5}\s*[-\d]|.*?"rec_texts"|(?=.*?"boxes"\s*:).*?"words"\s*:\s*\[\s*["\]])',
}


def is_ocr_file(path: Path) -> bool:
    signature = SIGNATURES.get(path.suffix.lower())
    if signature is None or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            # Without its zero bytes UTF-16 is recognised too, and reading it then says what is wrong.
            return re.match(signature, file.read(SNIFFED_BYTES).replace(b"\0", b"")) is not None
    except OSError:
        return False


def image_beside(path: Path) -> Path | None:
    """The scan for a.tsv, a.png.tsv or PaddleOCR's a_res.json, if it lies in the same folder."""
    stems = [path.stem, path.stem.removesuffix("_res")]
    names = [stem + spelling for stem in stems for suffix in IMAGE_SUFFIXES for spelling in (suffix, suffix.upper())]
    if path.stem.lower().endswith(IMAGE_SUFFIXES):
        names.insert(0, path.stem)
    return next((image for image in map(path.with_name, names) if image.is_file()), None)


def read_ocr_file(path: Path) -> list["PageContent"]:
    kind, read = _reader(path.suffix.lower())
    try:
        pages = read(path.read_text("utf-8-sig"))
        if not pages:
            raise ValueError("it holds no page")
        if any(page.size is None for page in pages) and (image := image_beside(path)):
            _measure(pages, image)
        return [page.content(number) for number, page in enumerate(pages, 1)]
    except UnicodeDecodeError as error:
        raise ParseError(f"{path}: this is not UTF-8 text; save it again as UTF-8") from error
    except KeyError as error:
        raise ParseError(f"{path}: not valid {kind}: {error} is missing") from error
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise ParseError(f"{path}: not valid {kind}: {error}") from error
    except OSError as error:
        raise ParseError(f"{path}: {error.strerror or error}") from error


def _reader(suffix: str) -> tuple[str, Callable[[str], list["OcrPage"]]]:
    from .hocr import read_hocr
    from .json_results import read_results
    from .tesseract_tsv import read_tsv

    if suffix == ".json":
        return "OCR results", lambda text: read_results(json.loads(text))
    return ("Tesseract TSV", read_tsv) if suffix == ".tsv" else ("hOCR", read_hocr)


def _measure(pages: list["OcrPage"], image: Path) -> None:
    """PaddleOCR does not record the page's size."""
    from ...settings import Limits
    from ..images import ImageFile

    with closing(ImageFile(image, Limits().pixels)) as file:
        for number, page in enumerate(pages[: len(file)], 1):
            page.size = page.size or file.image(number, max_pixels=10_000)[1]
