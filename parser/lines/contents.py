"""The entries of a contents page: titles with their page numbers, however far off those stand."""

from itertools import pairwise

from ..geometry.rows import from_the_top, runs
from ..text.markers import LEADER_TO_PAGE, SHORT_LEADER_TO_PAGE
from ..text.numbers import PAGE_NUMBER
from ..text.sentences import WORD
from .spans import Span

FEWEST_ENTRIES = 3
ALIGNED = 1.2  # font sizes between the ends of two page numbers
RISING = 0.9  # share of them that are no lower than the one before


def led_entries(lines: list[Span]) -> set[Span]:
    """Lines in which dots lead to a page number."""
    numbered = [line for line in lines if line.text[-1] in "0123456789ivx"]
    led = {line for line in numbered if LEADER_TO_PAGE.search(line.text[-20:])}
    if len(led) >= FEWEST_ENTRIES:  # a long title leaves room for only a dot or two
        right = max(line.x1 for line in led)
        led |= {line for line in numbered if line.x1 > right - line.size and SHORT_LEADER_TO_PAGE.search(line.text)}
    return led


def page_numbers(nexts: dict[Span, Span]) -> set[Span]:
    """Numbers after titles, that are aligned and do not decrease. `nexts` has each span's neighbour on its right."""
    numbers = [b for a, b in nexts.items() if PAGE_NUMBER.fullmatch(b.text) and b.text != "x" and WORD.search(a.text)]
    columns = runs(sorted(numbers, key=lambda n: n.x1), lambda last, own: own.x1 - last.x1 < ALIGNED * own.size)
    found = set()
    for column in map(from_the_top, columns):
        pages = [int(number.text) if number.text.isdecimal() else 0 for number in column]
        rising = sum(a <= b for a, b in pairwise(pages)) >= RISING * (len(pages) - 1) and pages[0] < pages[-1]
        leading_titles = sum(n in nexts and nexts[n].x0 - n.x1 < 2 * n.size for n in column)
        if len(column) >= FEWEST_ENTRIES and rising and 2 * leading_titles < len(column):
            found.update(column)
    return found
