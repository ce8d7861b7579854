"""Whether a line opens a paragraph or continues the one above: by spacing, indents, markers and changes of type."""

from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..content import BOLD, COLOURED, ITALIC, MONOSPACE
from ..document import Box
from ..lines.prose import PHRASE_WORDS
from ..lines.spans import Span
from ..lines.upright import Upright
from ..scoring.scorer import Scorer
from ..text.markers import BULLET, NUMBERED, opens_item
from ..text.scripts import UNSPACED
from ..text.sentences import breaks_off, ends_sentence, leads_on, runs_on
from .short_items import is_drawn_apart

# In font sizes.
USUAL_PITCH, LEAST_PITCH = 1.45, 1.15  # the first is assumed where no running text shows it
FLUSH = 0.35  # from the right margin, in justified text

JUSTIFIED = 0.55  # share of a stack's lines that are flush
NEARBY = 20  # lines
NO_LINE = -9.0  # stands for a measurement of a line that is not there


class Stack:
    """Lines one below another, with their margins and spacing.

    `columns` are the page's stacks of prose, and `lefts` gives the line that stands left of each on its row.
    """

    def __init__(
        self, upright: Upright, lines: list[Span], page_pitch: float | None, columns: list[Box], lefts: dict[Span, Span]
    ) -> None:
        self.upright, self.lines, self.lefts, size = upright, lines, lefts, lines[0].size
        self.left, self.right = min([line.x0 for line in lines]), max([line.x1 for line in lines])
        around = (c for c in columns if -3 * size < c.x0 - self.left < size / 2 and c.x1 > self.right - size)
        gaps = [(max(c.y0 - lines[-1].y1, lines[0].y0 - c.y1), c) for c in around] if len(lines) <= 2 else []
        if gaps:
            column = min(gaps, key=lambda gap: gap[0])[1]
            self.left, self.right = min(self.left, column.x0), max(self.right, column.x1)
        flush = sum([self.right - line.x1 < FLUSH * size for line in lines])
        self.is_justified = flush > max(2, JUSTIFIED * len(lines))
        pitches = [b.y1 - a.y1 for a, b in pairwise(lines) if b.text[0].islower() or self.right - a.x1 < 2 * size]
        self.has_pitch = len(pitches) > 1 or bool(page_pitch and size < 1.2 * upright.size)
        if len(pitches) > 1:
            self.pitch = median(pitches) if len(pitches) > 2 else min(pitches)
        else:
            self.pitch = size * (max(page_pitch or 0, LEAST_PITCH) if self.has_pitch else USUAL_PITCH)

    def plainly_goes_on(self, index: int) -> bool:
        """Most lines need no score: a sentence goes on from a full line, with little space between."""
        above, line = self.lines[index - 1], self.lines[index]
        extra = (line.y1 - above.y1 - self.pitch) / above.size
        is_full = self.right - above.x1 < 0.25 * (self.right - self.left) or above.text[-1] == "-"
        return is_full and extra < (1 if breaks_off(above.text) else 0.6) and runs_on(above.text, line.text)

    @cached_property
    def _starts(self) -> list[tuple[float, bool]]:
        """Where each line after the first starts, and whether a sentence ends before it."""
        return [(line.x0, ends_sentence(above.text)) for above, line in pairwise(self.lines)]

    def openings_at(self, index: int) -> float:
        """Of the other lines nearby that start where this one does, the share that open a sentence."""
        x, slack = self.lines[index].x0, FLUSH * self.lines[index].size
        others = self._starts[max(index - NEARBY, 0) : index - 1] + self._starts[index : index + NEARBY]
        alike = [opens for start, opens in others if abs(start - x) < slack]
        return (sum(alike) + 0.5) / (len(alike) + 1)

    def margin_at(self, index: int) -> float:
        """Text that flows around a picture has a right margin of its own."""
        nearby, size = self.lines[max(index - 3, 0) : max(index + 2, 4)], self.lines[index].size
        if len(self.lines) <= 5 or len(nearby) <= 3:
            return self.right
        end, margin = self.lines[index - 1].x1, max([other.x1 for other in nearby])
        if sum([abs(other.x1 - end) < 0.1 * size and len(other.words) > PHRASE_WORDS for other in nearby]) > 2:
            return end
        return margin if sum([margin - o.x1 < 3 * size and len(o.text) > 20 for o in nearby]) > 2 else self.right


class Break(NamedTuple):
    """Between a line and the one above it. Lengths are in font sizes."""

    #: At the end of the line above; and what would be left of it with this line's first word there.
    room: float
    spare: float
    spare_share: float
    #: Between the baselines: beyond the usual distance, and beyond that of the pair before and the pair after.
    pitch: float
    extra_space: float
    has_pitch: bool
    more_than_before: float
    more_than_after: float
    #: Of each line's start from the start of the line above it.
    shift: float
    shift_before: float
    shift_after: float
    indent: float
    #: By which it starts right of the lines around it, and left of them.
    first_line_indent: float
    first_line_outdent: float
    indent_after_sentence: float
    openings_at_indent: float
    #: From where the text starts after the marker of the line above.
    hang: float
    is_centred: bool
    is_justified: bool
    size_step: float
    size_step_between_words: float
    scale: float
    bold_ends: bool
    bold_starts: bool
    both_bold: bool
    other_emphasis_changes: bool
    font_changes: bool
    type_changes_between_words: bool
    ends_sentence: bool
    ends_in_colon: bool
    ends_in_comma: bool
    ends_in_semicolon: bool
    leads_on: bool
    runs_on: bool
    starts_small: bool
    starts_capital: bool
    has_bullet: bool
    has_dash: bool
    has_number: bool
    follows_item: bool
    #: Other words come between the two in the file; and of the line to the left, on the same baseline.
    is_drawn_apart: bool
    left_words: int
    left_opens_item: bool
    width_above: float
    lines: int
    is_scan: bool


def measure_break(place: tuple[Stack, int]) -> Break:
    stack, index = place
    upright, lines, page = stack.upright, stack.lines, stack.upright.content
    above, line = lines[index - 1], lines[index]
    before, after = lines[index - 2] if index > 1 else None, lines[index + 1] if index + 1 < len(lines) else None
    size, last, first, opening, end = above.size, above.words[-1], line.words[0], line.text[0], above.text[-1]
    room, pitch, changed = stack.margin_at(index) - above.x1, line.y1 - above.y1, above.style ^ line.style
    spare = room - (size if UNSPACED.match(opening) else page.boxes.item(first, 2) - line.x0 + 0.3 * size)
    has_bullet, follows_item = BULLET.match(line.text) is not None, opens_item(above.text)
    offsets = [(line.x0 - other.x0) / size for other in (above, after or before) if other]
    indent = min(offsets) if not follows_item and (before or after) else 0
    fonts, is_dash, is_finished = page.fonts, opening in "-–o*", ends_sentence(above.text)
    left = beside if (beside := stack.lefts.get(line)) and abs(beside.y1 - line.y1) < 0.2 * size else None
    return Break(
        room=room / size,
        spare=spare / size,
        spare_share=spare / max(stack.right - stack.left, size),
        pitch=pitch / size,
        extra_space=(pitch - stack.pitch) / size,
        has_pitch=stack.has_pitch,
        more_than_before=(pitch - above.y1 + before.y1) / size if before else NO_LINE,
        more_than_after=(pitch - after.y1 + line.y1) / size if after else NO_LINE,
        shift=(line.x0 - above.x0) / size,
        shift_before=(above.x0 - before.x0) / size if before else NO_LINE,
        shift_after=(after.x0 - line.x0) / size if after else NO_LINE,
        indent=(line.x0 - stack.left) / size,
        first_line_indent=indent,
        first_line_outdent=-max(offsets) if before else 0,
        indent_after_sentence=max(indent, 0) * (is_finished and not opening.islower()),
        openings_at_indent=stack.openings_at(index),
        hang=abs(line.x0 - page.boxes.item(above.words[1], 0)) / size if follows_item and above.words[1:] else NO_LINE,
        is_centred=abs(line.x0 + line.x1 - above.x0 - above.x1) < 0.6 * size and abs(line.x0 - above.x0) > size / 2,
        is_justified=stack.is_justified,
        size_step=abs(line.size / size - 1),
        size_step_between_words=abs(upright.sizes.item(first) - upright.sizes.item(last)) / size,
        scale=size / upright.size,
        bold_ends=bool(changed & above.style & upright.styles.item(last) & BOLD),
        bold_starts=bool(upright.styles.item(first) & ~upright.styles.item(last) & BOLD),
        both_bold=bool(above.style & line.style & BOLD),
        other_emphasis_changes=bool(changed & (COLOURED | ITALIC | MONOSPACE)),
        font_changes=above.font != line.font,
        type_changes_between_words=fonts is not None and fonts.item(last) != fonts.item(first),
        ends_sentence=is_finished,
        ends_in_colon=end in ":：",
        ends_in_comma=end in ",،，、",
        ends_in_semicolon=end in ";；",
        leads_on=leads_on(above.text),
        runs_on=runs_on(above.text, line.text),
        starts_small=opening.islower(),
        starts_capital=opening.isupper(),
        has_bullet=has_bullet and not is_dash,
        has_dash=has_bullet and is_dash,
        has_number=NUMBERED.match(line.text) is not None,
        follows_item=follows_item,
        is_drawn_apart=is_drawn_apart(upright, above, line),
        left_words=min(len(left.words), 8) if left else 0,
        left_opens_item=left is not None and opens_item(left.text),
        width_above=(above.x1 - above.x0) / size,
        lines=min(len(lines), 8),
        is_scan=fonts is None,
    )


OPENS_PARAGRAPH = Scorer("paragraph_breaks", measure_break)
