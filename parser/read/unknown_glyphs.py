"""Reads from the page's picture the words whose glyphs stand for no character, and reports those that stay unknown."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from ..content import ATTACHED, HIDDEN, Flags, Floats, Indices, PageContent
from ..document import NoticeKind
from ..geometry.arrays import bounds, centres, inset, meeting, moved_page
from ..ocr.protocol import Unavailable
from ..settings import Settings
from ..text.scripts import MEANINGLESS, PRINTED_REPLACEMENT, non_ascii
from .pdf.check_boxes import UNTICKED
from .pdf.file import PdfFile
from .pdf.text_pictures import READ_DPI, TextPicture, limited_dpi

SURE = 0.85  # confidence
CONTEXT = 8  # font sizes of its line on each side of a word, without which an engine misjudges case and baseline
COVERED = 0.7  # share of a word's width that its reading spans
GARBLED = 0.3  # how little a word has in common with its reading, if its other characters are wrong too
BULLET_SIDES, SOLID = (0.15, 0.85), 0.72  # font sizes, and the share of its box that it covers
_BELIEVED = r"[^\W\d_]|[-–—'‘’\"“”.,:;()/%$€£ ]"

#: By a word's index: the text, box and confidence of each word that it turns out to be.
Readings = dict[int, list[tuple[str, Floats, float]]]


def with_unknown_glyphs_read(file: PdfFile, page: PageContent, settings: Settings) -> PageContent:
    if len(unknown := _unknown_words(page)):
        page = _read_or_reported(file, page, unknown, settings)
    if PRINTED_REPLACEMENT in non_ascii(page.texts):
        return replace(page, texts=[text.replace(PRINTED_REPLACEMENT, "\ufffd") for text in page.texts])
    return page


def _read_or_reported(file: PdfFile, page: PageContent, unknown: Indices, settings: Settings) -> PageContent:
    picture = _Picture(file, page)
    markers = _markers(picture, page, unknown)
    page = replace(page, texts=[markers.get(n, text) for n, text in enumerate(page.texts)])
    kind, cause = NoticeKind.UNREAD, ""
    if settings.ocr == "off":
        kind, cause = NoticeKind.LEFT_OUT, ", and OCR is off"
    elif len(unknown := _unknown_words(page)):
        try:
            page = _with_readings(page, _read_all(picture, page, unknown, settings))
        except Unavailable as error:
            cause = f": {error}"
    if not len(unknown := _unknown_words(page)):
        return page
    what = f"glyphs that stand for no character, in {len(unknown)} of the words"
    return page.with_notice(kind, what + cause, bounds(page.boxes[unknown]))


def _unknown_words(page: PageContent) -> Indices:
    if page.styles is None or not MEANINGLESS.search(non_ascii(page.texts)):
        return np.empty(0, np.intp)
    return (np.array([bool(MEANINGLESS.search(text)) for text in page.texts]) & (page.styles & HIDDEN == 0)).nonzero()[
        0
    ]


class _Picture:
    """The page in grey, fine enough to read."""

    def __init__(self, file: PdfFile, page: PageContent) -> None:
        self.pixels = np.asarray(
            file.render(page.number, limited_dpi((page.width, page.height), READ_DPI[1]), grey=True)
        )
        self.scale = self.pixels.shape[1] / page.width

    def area(self, box: Floats) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (box * self.scale).round().clip(0).astype(int).tolist()
        return np.s_[y0:y1, x0:x1]


def _markers(picture: _Picture, page: PageContent, unknown: Indices) -> dict[int, str]:
    """The signs that open lines: an empty box, a solid spot, or any one sign before several lines of words."""
    assert page.sizes is not None
    found, others = {}, {}
    for n in unknown.tolist():
        if len(page.texts[n]) == 1 and _opens_line(page, n) and (spot := _ink(picture, page.boxes[n])).size:
            short, long = sorted(side / (page.sizes[n] * picture.scale) for side in spot.shape)
            if not (BULLET_SIDES[0] < short and long < min(BULLET_SIDES[1], 1.5 * short)):
                continue
            if _is_empty_box(spot):
                found[n] = UNTICKED
            elif spot.mean() > SOLID and long < 1.3 * short:
                found[n] = "•"
            else:
                others[n] = spot.mean(), long / short
    are_alike = len(others) > 1 and (np.ptp(list(others.values()), axis=0) < (0.08, 0.2)).all()
    before_words = all(page.texts[n + 1][0].isalpha() for n in others if n + 1 < len(page.texts))  # not "≥ 5" or "€ 5"
    return found | dict.fromkeys(others if are_alike and before_words else (), "•")


def _is_empty_box(spot: Flags) -> bool:
    rim = max(min(spot.shape) // 5, 1)
    sides = (side[:2].any(axis=0).mean() for side in (spot, spot[::-1], spot.T, spot.T[::-1]))
    return min(sides) > 0.95 and not spot[rim:-rim, rim:-rim].any()


def _opens_line(page: PageContent, word: int) -> bool:
    x0, y0, _, y1 = inset(page.boxes[word, None], 0.2)[0]
    return int(meeting(page.boxes, np.array([x0 - 2 * (y1 - y0), y0, x0, y1])).sum()) <= 1


def _ink(picture: _Picture, box: Floats) -> Flags:
    """Cut to its own bounds."""
    pixels = picture.pixels[picture.area(box)]
    ink = abs(pixels - np.median([pixels[0], pixels[-1]])) > 80 if pixels.size else pixels > 0
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else ink[:0]


def _read_all(picture: _Picture, page: PageContent, unknown: Indices, settings: Settings) -> Readings:
    """A font whose map is shown to be wrong for some words is wrong for the rest of its words too."""
    assert page.fonts is not None and page.styles is not None
    found = _read(picture, page, unknown, settings)
    readings = {n: words for n, words in found.items() if _is_believed(page, n, _spelling(words))}
    fonts = [page.fonts[n] for n, words in readings.items() if _shows_wrong_map(page.texts[n], _spelling(words))]
    others = np.setdiff1d((np.isin(page.fonts, fonts) & (page.styles & HIDDEN == 0)).nonzero()[0], list(readings))
    if len(others):
        again = _read(picture, page, others, settings)
        lost = {n: [("\ufffd" * len(page.texts[n]), page.boxes[n], np.nan)] for n in others.tolist()}
        readings |= lost | again
    return readings


def _read(picture: _Picture, page: PageContent, words: Indices, settings: Settings) -> Readings:
    from .picture_words import read_picture

    assert page.sizes is not None
    kept = np.full_like(picture.pixels, 255)
    lines = []
    for n in words.tolist():
        reach = np.array([-CONTEXT, 0, CONTEXT, 0]) * page.sizes[n]
        near = meeting(page.boxes, inset(page.boxes[n, None], 0.3)[0] + reach)
        lines.append(bounds(page.boxes[near]) + np.array([-0.15, -0.05, 0.15, 0.05]) * page.sizes[n])
        kept[picture.area(lines[-1])] = _dark_on_light(picture.pixels[picture.area(lines[-1])])
    area = bounds(np.array(lines)).clip(0, (page.width, page.height) * 2)
    if not (pixels := kept[picture.area(area)]).size:
        return {}
    scan = read_picture(TextPicture("glyphs", area, pixels), settings)
    scan = moved_page(scan, lambda boxes: boxes + np.tile(area[:2], 2))
    if not scan.texts or scan.confidences is None:
        return {}
    readings, middles = {}, np.tile(centres(scan.boxes), 2)
    for n in words.tolist():
        box, own = page.boxes[n], meeting(middles, page.boxes[n]).nonzero()[0]
        own = own[scan.boxes[own, 0].argsort()]
        if not len(own) or scan.confidences[own].min() < SURE:
            continue
        (left, _, right, _), slack = bounds(scan.boxes[own]), page.sizes[n] / 2
        if right - left < COVERED * (box[2] - box[0]) - slack or left < box[0] - slack or right > box[2] + slack:
            continue
        places = np.c_[scan.boxes[own, 0], np.full(len(own), box[1]), scan.boxes[own, 2], np.full(len(own), box[3])]
        found = list(
            zip([scan.texts[k] for k in own], places if len(own) > 1 else [box], scan.confidences[own], strict=True)
        )
        readings[n] = found
    return readings


def _is_believed(page: PageContent, word: int, read: str) -> bool:
    known = page.texts[word]
    is_a_mark = read in ("©", "®") and len(known) == 1 and not _opens_line(page, word)  # where no bullet would be
    return is_a_mark or _fits(known, read) or _is_garbled(known, read)


def _dark_on_light(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return 255 - pixels if pixels.size and np.median(pixels) < 128 else pixels


def _spelling(words: list[tuple[str, Floats, float]]) -> str:
    return " ".join(text for text, _, _ in words)


def _fits(known: str, read: str) -> bool:
    """Whether the reading has the characters that are known, and up to three for each that is not.

    An engine takes a sign that it does not know for one that it does, as ± for + and ° for 0. So only letters and
    plain punctuation are believed, and no digit beside a number.
    """

    def unknown(run: re.Match[str]) -> str:
        beside = run.string[max(run.start() - 1, 0) : run.end() + 1]
        believed = _BELIEVED if re.search("[0-9]", beside) else f"{_BELIEVED}|[0-9]"
        return f"(?:{believed}){{{len(run[0])},{3 * len(run[0])}}}"

    pattern = re.sub(f"{MEANINGLESS.pattern}+", unknown, re.escape(known))
    return bool(re.search(r"\w.*\w", read) and re.fullmatch(pattern, read))


def _shows_wrong_map(known: str, read: str) -> bool:
    return _is_garbled(known, read) and not _fits(known, read) and len(MEANINGLESS.sub("", known)) > 2


def _is_garbled(known: str, read: str) -> bool:
    is_as_long = abs(len(known) - len(read)) <= 1 + len(known) / 5
    return is_as_long and len(read) > 3 and read.isascii() and SequenceMatcher(None, known, read).ratio() < GARBLED


def _with_readings(page: PageContent, readings: Readings) -> PageContent:
    if not readings:
        return page
    counts = np.array([len(readings.get(n, "1")) for n in range(len(page.texts))])
    page, starts = page.select(np.arange(len(counts)).repeat(counts)), counts.cumsum() - counts
    confidences = np.full(len(page.texts), np.nan) if page.confidences is None else page.confidences
    for n, words in readings.items():
        for place, word in enumerate(words, starts[n]):
            page.texts[place], page.boxes[place], confidences[place] = word
            if page.marks is not None and place > starts[n]:
                page.marks[place] &= ~np.uint8(ATTACHED)
    return replace(page, confidences=confidences)
