"""Telling a table from what else is set in a table: contents, indexes, forms, formulas, code, cards and slides."""

from itertools import pairwise

from ...content import FIELD, MATH, MONOSPACE
from ...geometry.boxes import area
from ...text.labels import HINT, LABELLED, SIGNING
from ...text.markers import INDEX_ENTRY, SECTION, TICK_BOXES
from ...text.numbers import FORMULA_SIGN, PAGE_HEADING, PAGE_NUMBER, PAGE_RANGES
from ...text.sentences import WORD
from .. import thresholds as limit
from ..phrases import is_bold
from .candidate import Candidate, share


def is_contents(c: Candidate) -> bool:
    """Titles with rising page numbers, or an index."""
    if c.lattice or (c.announced and c.headed):
        return False
    lines = [" ".join(row) for row in c.rows if row]
    if share(INDEX_ENTRY.search(line) for line in lines) > 0.4 and not c.headed:
        return sum(c.numeric) < 2 or share(c.numeric) <= 0.6 or not c.numeric[-2]
    ends = [line.rsplit(None, 1)[-1].rsplit("..")[-1].lstrip(".") for line in lines]
    if share(PAGE_NUMBER.fullmatch(end) for end in ends) < 0.6 or len(c.columns) > 5:
        return False
    paged = any(map(PAGE_HEADING.match, c.rows[0] + c.columns[-1][:1]))
    if c.numeric[-2] or (c.headed and not paged):
        return False
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 5]
    return len(pages) < 2 or share([a <= b for a, b in pairwise(pages)]) > 0.85


def is_outline(c: Candidate) -> bool:
    """Numbered titles, indented by their depth."""
    if c.lattice or c.announced or c.headed or len(c.columns) < 3:
        return False
    numbered = [len(row) == 2 and SECTION.fullmatch(row[0]) and WORD.search(row[1]) for row in c.rows]
    return share(numbered) > 0.7


def is_form(c: Candidate) -> bool:
    if c.announced:
        return False
    if c.lattice:
        labels = share([text[-1] == ":" for text in c.texts])
        return labels > 0.4 or share(LABELLED.match(text) for text in c.texts) > 0.6
    if share([bool(phrase.style & FIELD) or phrase.text[0] in TICK_BOXES for phrase in c.phrases]) > 0.15:
        return True
    if sum(c.numeric) > 1:
        return False
    body = c.grid.lines[1:] if len(c.rows) > 3 else c.grid.lines
    if sum(bool(SIGNING.search(phrase.text)) for line in body for phrase in line) > 1:
        return True
    if not c.headed and share(HINT.fullmatch(phrase.text) for phrase in c.phrases) > 0.35:
        return True
    labelled = share([any(LABELLED.match(text) or "___" in text for text in row) for row in c.rows])
    return labelled > 0.3 and not (c.headed and len(c.columns) > 2)


def is_formula(c: Candidate) -> bool:
    """Displayed mathematics, or a program and its output."""
    worded = share([bool(WORD.search(text)) for text in c.rows[0]]) > 0.3 or any(c.numeric)
    if c.lattice or c.announced or (c.evidence == "rules" and c.headed and worded):
        return False
    maths = [(phrase.style & MATH or FORMULA_SIGN.search(phrase.text)) and not phrase.is_number for phrase in c.phrases]
    if share(maths) > 0.2:
        return True
    monospaced = share(phrase.style & MONOSPACE for phrase in c.phrases)
    if monospaced < 0.6 or (c.headed and (monospaced < 1 or any(c.numeric))):
        return False
    typewritten = share(span.style & MONOSPACE for span in c.grid.text.spans) > 0.95
    return not typewritten or (not c.headed and share([phrase.is_number for phrase in c.phrases]) < 0.5)


def is_listing(c: Candidate) -> bool:
    """Code beside its line numbers, which count up by one in smaller or in typewriter type."""
    if c.lattice or c.announced or c.statistical:
        return False
    numbers = [own for line in c.grid.lines for own in line[:2] if own.text.isdecimal() and len(own.text) < 6]
    steps = [int(lower.text) - int(upper.text) == 1 for upper, lower in pairwise(numbers)]
    code = [phrase for phrase in c.phrases if not phrase.is_number]
    if 2 * len(numbers) < len(c.grid.lines) or share(steps) < 0.6 or not code:
        return False
    smaller = numbers[0].size < 0.85 * code[len(code) // 2].size
    return smaller or (not c.headed and share(phrase.style & MONOSPACE for phrase in code) > 0.8)


def is_index(c: Candidate) -> bool:
    """Entries in one column or in several, each led by dots to page numbers of its own."""
    if c.lattice or c.announced or c.headed:
        return False
    texts = c.grid.text.page.texts
    pairs = [(left, right) for line in c.grid.lines for left, right in pairwise(line) if right.is_number]
    led = [texts[left.words[-1]] == "." or texts[left.words[-1]].endswith("..") for left, _ in pairs]
    return share(led) > 0.6 and share(PAGE_RANGES.fullmatch(right.text) for _, right in pairs) > 0.9


def is_cards(c: Candidate) -> bool:
    """A grid of panels or of authors, each with a bold title of its own over its text."""
    if c.announced or any(c.numeric):
        return False
    lines = c.grid.lines
    bold = [n for n, line in enumerate(lines) if len(line) == len(c.columns) and is_bold(line)]
    titles = [n for n in bold if all(WORD.search(phrase.text) for phrase in lines[n])]
    if len(titles) < 2 or titles[0] > 0 or len({lines[n][-1].text for n in titles}) < 2:
        return False
    text_size = max(c.phrases, key=lambda phrase: len(phrase.text)).size
    if all(lines[n][0].size > limit.TITLE_SIZE * text_size for n in titles):
        return True
    leads = [n + 1 < len(lines) and not lines[n + 1][0].is_bold and not c.grid.ruled[n + 1] for n in titles[1:]]
    return len(lines) <= 8 * len(titles) and all(leads)


def is_page_design(c: Candidate) -> bool:
    """The bars and panels that a slide is painted in."""
    page, tallest = c.grid.text.page, max(cell.box.y1 - cell.box.y0 for cell in c.table.cells)
    return area(c.table.box) > limit.WHOLE_PAGE * page.width * page.height and tallest > page.height / 3
