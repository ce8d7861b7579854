"""Whether a PDF page's text layer will do. This runs for every page, so it looks at a sample and renders nothing."""

from collections import Counter
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from ..content import HIDDEN, Floats, PageContent
from ..geometry.arrays import picture_share
from .pdf.page import OCR_LAYER

SAMPLE = 60  # words
FEW_WORDS = 80  # a court's or a library's stamp has fewer
STAMP_COVER = 0.75  # share of the page that pictures cover in a scan
PAGE_NUMBER_WORDS, PAGE_NUMBER_COVER = 12, 0.5  # a scan pasted between a document's margins
FEWEST_IN_A_TITLE, SLIDE_COVER = 3, 0.9  # a slide keeps its own title over a screenshot
OUTLINED_LETTERS = 150

# Languages written in Latin letters have 30 to 50% vowels; shifted or shuffled codes come out with 15 to 20%.
FEWEST_VOWELS = 0.23
MOST_ACCENTED = 0.7  # another alphabet, decoded as Latin-1
MOST_SIGNS = 0.25
MOST_UNKNOWN = 0.2

# A font's glyphs are often numbered from "!" on, as they are first used. Figures and leaders need few of these marks.
_MARKS = b"!\"#$%&'*+/:;<=>?@"
MOST_MARKS, FEWEST_KINDS_OF_MARK = 0.35, 3


_SIGNS = bytes([*range(1, 32), *range(0x7F, 0xA0)]) + b"!\"#&'@\\^`~;?"
_MEMBERS = {"v": b"aeiouyAEIOUY", "c": ascii_letters.encode(), "a": bytes(range(0xC0, 0x100)), "s": _SIGNS}
#: For each byte: a vowel, a consonant, an accented letter, a sign, or none of them.
_CLASSES = "".join(next((name for name, own in _MEMBERS.items() if code in own), " ") for code in range(256)).encode()


class Doubt(NamedTuple):
    reason: str
    #: Whether the words of the text layer may be wrong, and not merely too few.
    garbled: bool = False


def doubt_text_layer(page: PageContent) -> Doubt | None:
    """Why the page should be read from its picture, if it should."""
    count = len(page.texts)
    if count < FEW_WORDS and page.styles is not None:
        count = int(np.count_nonzero(page.styles & HIDDEN == 0))
    if not count:
        outlined = len(page.drawings) and not len(page.pictures)
        return Doubt("the page has no text, or its text is drawn as outlines" if outlined else "the page has no text")
    if garbled := _garbled(page):
        return Doubt(garbled, garbled=True)
    if count < FEW_WORDS and page.reason != OCR_LAYER:
        cover = STAMP_COVER if count > PAGE_NUMBER_WORDS else PAGE_NUMBER_COVER
        if picture_share(page) > (SLIDE_COVER if page.width > page.height and count > FEWEST_IN_A_TITLE else cover):
            return Doubt("the page is a scan whose only text is a stamp")
        # A letter with straight sides only, or whose curves were flattened, comes as a narrow fill.
        narrow = page.fills[page.fills[:, 2] - page.fills[:, 0] < 1.5 * (page.fills[:, 3] - page.fills[:, 1])]
        letters = sum(_outlined_letters(shapes) for shapes in (page.drawings, narrow) if len(shapes))
        if letters > max(OUTLINED_LETTERS, 5 * count):
            return Doubt("most of the page's text is drawn as outlines")
    return None


def ocr_is_better(layer: PageContent, scan: PageContent, doubt: Doubt) -> bool:
    """A slide on a photo only looks like a stamped scan, and a list of gene names only looks garbled."""
    sure = [] if scan.confidences is None else np.array(scan.texts)[scan.confidences > 0.6].tolist()
    read, known = Counter(sure), Counter(layer.texts)
    if doubt.garbled:
        return bool(read) and (read & known).total() < 0.5 * min(read.total(), known.total())
    return read.total() > 1.5 * known.total() + 5


def _garbled(page: PageContent) -> str | None:
    text = "".join(page.texts[:: len(page.texts) // SAMPLE + 1])[:2000]
    unmapped = "the page's font has no Unicode map"
    if not text.isascii() and max(text) >= "\ue000":
        # Each of these counts once in a word: a row of dots or a few bullets from a symbol font are no fault.
        words = [word for word in page.texts[:: len(page.texts) // SAMPLE + 1] if len(set(word)) > 1]
        unknown = sum(sum("\ue000" <= c <= "\uf8ff" or c == "\ufffd" for c in word) > len(word) / 4 for word in words)
        if unknown > MOST_UNKNOWN * len(words) or text.count("\ufffd") > 0.9 * len(text):
            return unmapped
    codes = text.encode("latin-1", "ignore")
    marks = [count for count in map(codes.count, _MARKS) if count]
    if len(marks) >= FEWEST_KINDS_OF_MARK and sum(marks) > MOST_MARKS * len(text) and 2 * max(marks) < sum(marks):
        return unmapped
    classes = codes.translate(_CLASSES)
    vowels, consonants, accented, signs = map(classes.count, (b"v", b"c", b"a", b"s"))
    letters = vowels + consonants + accented
    lacks_vowels = letters > 0.5 * len(text) and vowels + accented < FEWEST_VOWELS * letters
    odd = lacks_vowels or accented > MOST_ACCENTED * len(text) or signs > MOST_SIGNS * len(text)
    if page.unmapped > 0.5 and (odd or letters < 0.6 * len(text) or len(text) < 40):
        return unmapped
    return "the page's text is garbled" if odd and len(text) >= 60 else None


def _outlined_letters(drawings: Floats) -> float:
    """About how many letters the shapes hold. Unlike a plot's markers, they follow each other along a line."""
    x0, y0, x1, y1 = drawings.T
    heights, widths = np.maximum(y1 - y0, 1e-3), x1 - x0
    small = (heights > 2.5) & (heights < 30)
    gaps = (x0[1:] - x1[:-1]) / heights[1:]
    follows = (gaps > -0.3) & (gaps < 1.5) & (abs(np.diff(y1)) < 0.5 * heights[1:]) & (abs(np.diff(widths)) > 0.05)
    below = (np.abs(np.diff(x0)) < heights[1:]) & (np.abs(np.diff(y1) / heights[1:] - 1.5) < 0.5)
    text = small[1:] & (follows | (below & (widths[1:] > 8 * heights[1:])))
    return float(np.maximum(2 * widths / heights, 1)[1:][text].sum())
