"""OCR results that are Python objects or JSON: PaddleOCR's, and plain lists."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .ocr_page import OcrPage, box_around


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
        size = (result["width"], result["height"]) if "width" in result else None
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
        # With return_word_box, a line comes in pieces: words, marks and spaces.
        if len(pieces) == len(lines) and "".join(pieces[number][0]).split() == text.split():
            for word, outline in _joined(*pieces[number]):
                page.add_text(word, box_around(outline), score)
        else:
            page.add_text(text, corners, score)
    return page


def _joined(pieces: Sequence[str], boxes: Sequence[Any]) -> list[tuple[str, list[tuple[float, float]]]]:
    """The words between spaces, each with corners of its pieces."""
    words: list[tuple[str, list[tuple[float, float]]]] = [("", [])]
    for piece, (x0, y0, x1, y1) in zip(pieces, boxes, strict=True):
        step = (x1 - x0) / max(len(piece), 1)
        for position, character in enumerate(piece):
            if character.isspace():
                words.append(("", []))
            else:
                text, corners = words[-1]
                left = x0 + position * step
                words[-1] = (text + character, [*corners, (left, y0), (left + step, y1)])
    return [word for word in words if word[0]]
