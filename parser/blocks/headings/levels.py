"""The levels of a document's headings: larger, then bolder, then shallower in its numbering, is higher."""

from collections import Counter

from ...content import BOLD
from ...text import markers as cues
from ..block import Draft

DEEPEST = 6
SAME_SIZE = 0.94


def assign_levels(headings: list[Draft]) -> None:
    steps: dict[float, int] = {}
    largest, step = 0.0, 0
    for size in sorted({draft.size for draft in headings}, reverse=True):
        if size < SAME_SIZE * largest or not steps:
            largest, step = size, step + 1
        steps[size] = step
    ranks = {draft: (steps[draft.size], not draft.style & BOLD, _depth(draft)) for draft in headings}
    counts = Counter(ranks.values())
    levels, level = {}, 0
    follows_rare = False
    for rank in sorted(counts):
        # Below the title, a style that occurs once shares its level rather than use up one of the six.
        level += not (follows_rare and level > 1)
        levels[rank], follows_rare = min(level, DEEPEST), counts[rank] == 1 and len(counts) > 4
    for draft in headings:
        draft.level = levels[ranks[draft]]


def _depth(draft: Draft) -> int:
    number = cues.SECTION_NUMBER.match(draft.text)
    return number[0].rstrip(".").count(".") if number else 0
