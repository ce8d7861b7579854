"""OCR results that are Python objects or JSON: PaddleOCR's, and plain lists."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...content import Floats
from .page import OcrPage, corners_of

#: How far a word reaches past PaddleOCR's box for it, in heights of its line.
LETTER_OVERHANG = 0.15


def read_results(results: Any) -> list[OcrPage]:
    """One page's result, or a list with one for each page."""
    single = isinstance(results, Mapping) or (bool(results) and _is_paddle_2_line(results[0]))
    return [_page(result) for result in ([results] if single else results)]


def plain_page(words: Sequence[str], boxes: Sequence[Any], size: tuple[float, float] | None) -> OcrPage:
    if len(words) != len(boxes):
        raise ValueError(f"there are {len(words)} words but {len(boxes)} boxes")
    page = OcrPage("supplied", size)
    for word, box in zip(words, boxes, strict=True):
        page.add_text(word, box)
    return page


def _page(result: Any) -> OcrPage:
    if not isinstance(result, Mapping):
        return _paddle_2_page(result or [])  # a blank page is None
    if "words" in result:
        size = (float(result["width"]), float(result["height"])) if "width" in result else None
        return plain_page(result["words"], result["boxes"], size)
    result = result.get("res", result)
    return _paddle_3_page(result.get("overall_ocr_res", result))  # PP-StructureV3 nests it


def _is_paddle_2_line(item: Any) -> bool:
    return isinstance(item, Sequence) and len(item) == 2 and isinstance(item[1][0], str)


def _paddle_2_page(lines: Iterable[Any]) -> OcrPage:
    page = OcrPage("paddleocr")
    for corners, (text, score) in lines:
        page.add_text(text, corners, score)
    return page


def _paddle_3_page(result: Mapping[str, Any]) -> OcrPage:
    page = OcrPage("paddleocr")
    lines = list(zip(result["rec_texts"], result["rec_polys"], result["rec_scores"], strict=True))
    pieces = list(zip(result.get("text_word", ()), result.get("text_word_boxes", ()), strict=False))
    for number, (text, corners, score) in enumerate(lines):
        in_pieces = len(pieces) == len(lines) and "".join(pieces[number][0]) == text
        page.add_text(text, corners, score, _places(*pieces[number], corners) if in_pieces else None)
    return page


def _places(pieces: Sequence[str], boxes: Sequence[Any], outline: Any) -> Floats | None:
    """From the boxes of `return_word_box`, of which only x can be trusted on a skewed line."""
    corners = corners_of(outline)
    width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    if not pieces or corners[1, 0] - corners[0, 0] < max(height, 1):
        return None
    edges = [np.linspace(box[0], box[2], len(piece) + 1) for piece, box in zip(pieces, boxes, strict=True)]
    spans = np.concatenate([np.column_stack([own[:-1], own[1:]]) for own in edges])
    return ((spans + np.array([-1, 1]) * LETTER_OVERHANG * height - corners[0, 0]) / width).clip(0, 1)
