"""Where strokes suggest a table: networks of strokes that meet, and stacks of rules of one width."""

from bisect import bisect_left
from dataclasses import dataclass

from ..document import Box
from . import thresholds as limit
from . import wording
from .chunks import PageText
from .strokes import Strokes


@dataclass(slots=True)
class Frame:
    box: Box
    #: Whether strokes divide it both into rows and into columns.
    lattice: bool = False


def find_networks(strokes: Strokes, em: float) -> list[Frame]:
    """The boxes of strokes that meet, from the top. A rule that meets nothing is a frame of no height."""
    level, plumb, touch = strokes.level, strokes.plumb, limit.TOUCH * em
    parents = list(range(len(level)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = n = parents[parents[n]]
        return n

    anchors = []
    for x, top, bottom in plumb:
        near = range(bisect_left(level, (top - touch,)), bisect_left(level, (bottom + touch,)))
        met = [n for n in near if level[n].start - touch < x < level[n].end + touch]
        if met:
            anchors.append((met[0], x, top, bottom))
            first = root(met[0])
            for n in met[1:]:
                parents[root(n)] = first
    groups: dict[int, tuple[list[tuple[float, float, float]], list[tuple[float, float, float]]]] = {}
    for n, stroke in enumerate(level):
        groups.setdefault(root(n), ([], []))[0].append(stroke)
    for n, x, top, bottom in anchors:
        groups[root(n)][1].append((x, top, bottom))
    frames = []
    for rules, walls in groups.values():
        x0, x1 = min([rule[1] for rule in rules]), max([rule[2] for rule in rules])
        if x1 - x0 > limit.NARROWEST_TABLE * em:
            y0 = min([rules[0][0]] + [wall[1] for wall in walls])
            y1 = max([rules[-1][0]] + [wall[2] for wall in walls])
            lattice = any(x0 + em < wall[0] < x1 - em for wall in walls) and any(
                y0 + em / 2 < rule[0] < y1 - em / 2 for rule in rules
            )
            frames.append(Frame(Box(x0, y0, x1, y1), lattice))
    return sorted(frames, key=lambda frame: frame.box.y0)


def stack_frames(frames: list[Frame], text: PageText, em: float) -> list[Frame]:
    """Join frames of one width, one below the other, where what lies between them may be rows of a table."""
    stacks: list[Frame] = []
    open_stacks: dict[int, list[Frame]] = {}
    edge = limit.SAME_EDGE * em
    for frame in frames:
        x0, y0, x1, y1 = frame.box
        key = int(x0 // edge)
        above = [
            stack
            for near in (key - 1, key, key + 1)
            for stack in open_stacks.get(near, ())
            if abs(stack.box.x0 - x0) < edge and abs(stack.box.x1 - x1) < edge and stack.box.y1 < y0 + em
        ]
        stack = max(above, key=lambda stack: stack.box.y1, default=None)
        if stack and _joins(stack, frame, text, em):
            stack.box = Box(min(stack.box.x0, x0), stack.box.y0, max(stack.box.x1, x1), max(stack.box.y1, y1))
            stack.lattice |= frame.lattice
        else:
            stacks.append(Frame(frame.box, frame.lattice))
            open_stacks[key] = [*(old for old in open_stacks.get(key, ()) if old is not stack), stacks[-1]]
    return [stack for stack in stacks if stack.box.y1 - stack.box.y0 > 1.5 * em]


def _joins(upper: Frame, lower: Frame, text: PageText, em: float) -> bool:
    x0, x1, top, bottom = lower.box.x0, lower.box.x1, upper.box.y1, lower.box.y0
    between = text.touching(Box(x0, top, x1, bottom))
    if not between:
        return bottom - top < (limit.EMPTY_BAND if upper.lattice or lower.lattice else limit.NEAR) * em
    if any(fragment.x0 < x0 - em or fragment.x1 > x1 + em for fragment in between):
        return False
    if wording.NOTE.match(between[0].text) or any(
        wording.CAPTION.match(fragment.text)
        for fragment in between
        if len(fragment.text) > 5 and fragment.x0 < (x0 + x1) / 2
    ):
        return False
    if len(between) > 8 and 2 * sum(len(fragment.words) >= limit.PROSE_WORDS - 1 for fragment in between) > len(
        between
    ):
        return False
    rows: list[list[float]] = []  # the middle of each line, and the widths of its fragments
    for fragment in between:
        y = (fragment.y0 + fragment.y1) / 2
        if not rows or y - rows[-1][0] > limit.SAME_ROW * em:
            if y - (rows[-1][0] if rows else top) > 2 * limit.ROW_GAP * em:
                return False
            rows.append([y])
        rows[-1].append(fragment.x1 - fragment.x0)
    if bottom - rows[-1][0] > limit.ROW_GAP * em:
        return False
    divided = sum(len(row) > 2 for row in rows)
    wide = sum(len(row) == 2 and row[1] > limit.PROSE_WIDTH * (x1 - x0) for row in rows)
    if upper.lattice and lower.lattice:
        return 2 * divided > len(rows) and not wide and bottom - top < (2 * len(rows) + 1) * em
    if divided:
        return wide <= divided or len(rows) <= 3
    # A heading over some rows or columns, unless it is the title of the next table.
    snug = bottom - top < (1.5 * len(rows) + 1.2) * em
    return snug and len(rows) <= 3 and wide < 2
