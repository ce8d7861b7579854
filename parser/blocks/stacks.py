"""Lines into stacks: runs of lines that lie one below another, with no other line claiming either."""

from statistics import median

from ..geometry.neighbours import Neighbours
from ..lines.prose import PHRASE_WORDS
from ..lines.spans import Span
from ..text.sentences import breaks_off, leads_on

# In font sizes.
WIDEST_LEADING = 0.85  # white between two lines of a stack, unless the page's text is set more openly
RUBY_LEADING = 1.3  # Japanese leaves room for readings
DOUBLE_SPACED = 2.0

SIZE_STEP = 1.25


def find_stacks(lines: list[Span]) -> tuple[list[list[Span]], float | None]:
    """The stacks, and the page's usual distance between baselines in font sizes, if it has running text."""
    near = Neighbours(lines)
    below = [_lines_below(near, index) for index in range(len(lines))]
    pitches = [
        (lines[under[0]].y1 - line.y1) / line.size
        for line, under in zip(lines, below, strict=True)
        if under
        and (breaks_off(line.text) or (len(line.words) >= PHRASE_WORDS and _goes_on(line.text, lines[under[0]].text)))
    ]
    pitch = median(pitches) if len(pitches) > 1 else None
    leading = max(WIDEST_LEADING, 1.15 * (pitch or 0) - 1)
    claims = [0] * len(lines)
    for line, under in zip(lines, below, strict=True):
        widest = max(leading, RUBY_LEADING) if breaks_off(line.text) else leading
        under[:] = [n for n in under if lines[n].y0 - line.y1 < widest * min(line.size, lines[n].size)]
        for n in under:
            claims[n] += 1
    stacks: list[list[Span]] = []
    stack_of: dict[int, list[Span]] = {}
    for index, (line, under) in enumerate(zip(lines, below, strict=True)):
        stack = stack_of.get(index)
        if stack is None:
            stacks.append(stack := [])
        stack.append(line)
        if len(under) == 1 and claims[under[0]] == 1 and 1 / SIZE_STEP < lines[under[0]].size / line.size < SIZE_STEP:
            stack_of[under[0]] = stack
    return stacks, pitch


def _goes_on(above: str, below: str) -> bool:
    """In a script without capitals, only the end of the line above tells."""
    return below[0].islower() or (below[0].isalpha() and not below[0].isupper() and leads_on(above))


def _lines_below(near: Neighbours[Span], index: int) -> list[int]:
    """The lines of the nearest row that lie under this one."""
    lines, line = near.shapes, near.shapes[index]
    limit, found = line.y1 + DOUBLE_SPACED * line.size, []
    for n in near.onward(index, 1, line.x0, line.x1):
        other = lines[n]
        if other.y0 > limit:
            break
        if other.x0 < line.x1 and other.x1 > line.x0:
            found.append(n)
            limit = min(limit, (other.y0 + other.y1) / 2)
    return found
