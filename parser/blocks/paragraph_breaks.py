"""Where a paragraph ends within a stack of lines: by spacing, indents, short lines, markers and changes of type."""

from itertools import pairwise
from statistics import median

from ..content import BOLD, COLOURED, ITALIC, MONOSPACE
from ..document import Box
from ..lines.prose import PHRASE_WORDS
from ..lines.spans import Span
from ..lines.upright import Upright
from ..text.markers import BULLET, NUMBERED, opens_item
from ..text.sentences import breaks_off, ends_sentence, leads_on, runs_on
from .block import INDENT, LARGE_PRINT

# In font sizes.
EXTRA_SPACE, CLEAR_SPACE = 0.22, 0.5  # beyond the usual distance between baselines
USUAL_PITCH, LEAST_PITCH = 1.45, 1.15  # the first is assumed where no running text shows it
FLUSH = 0.35  # from the right margin, in justified text
SHORT = 1.2  # from it, for a line that may be a last one
DEEPEST_INDENT = 4.0
SIZE_STEP, SCANNED_SIZE_STEP = 0.06, 0.2

JUSTIFIED = 0.55  # share of a stack's lines that are flush
_EMPHASIS = BOLD | COLOURED | ITALIC | MONOSPACE


class ParagraphBreaks:
    """The measurements of one stack, and the rules that read them. `columns` are the page's stacks of prose."""

    def __init__(self, upright: Upright, stack: list[Span], page_pitch: float | None, columns: list[Box]) -> None:
        self.upright, self.stack, size = upright, stack, stack[0].size
        self.left, self.right = min([line.x0 for line in stack]), max([line.x1 for line in stack])
        around = (c for c in columns if -3 * size < c.x0 - self.left < size / 2 and c.x1 > self.right - size)
        gaps = [(max(c.y0 - stack[-1].y1, stack[0].y0 - c.y1), c) for c in around] if len(stack) <= 2 else []
        if gaps:
            column = min(gaps, key=lambda gap: gap[0])[1]
            self.left, self.right = min(self.left, column.x0), max(self.right, column.x1)
        flush = sum([self.right - line.x1 < FLUSH * size for line in stack])
        self.is_justified = flush > max(2, JUSTIFIED * len(stack))
        pitches = [b.y1 - a.y1 for a, b in pairwise(stack) if b.text[0].islower() or self.right - a.x1 < 2 * size]
        if len(pitches) > 1:
            self.pitch = median(pitches) if len(pitches) > 2 else min(pitches)
        else:
            is_body = size < 1.2 * upright.size
            self.pitch = size * (max(page_pitch, LEAST_PITCH) if page_pitch and is_body else USUAL_PITCH)

    def reason(self, index: int, lines_so_far: int) -> str:
        """Why the line at `index` opens a paragraph, or nothing if it does not."""
        above, line = self.stack[index - 1], self.stack[index]
        size, room, goes_on = above.size, self.right - above.x1, runs_on(above.text, line.text)
        extra, shift = (line.y1 - above.y1 - self.pitch) / size, (line.x0 - above.x0) / size
        if goes_on and room < 0.25 * (self.right - self.left) and extra < (1 if breaks_off(above.text) else 0.6):
            return ""
        finished = ends_sentence(above.text)
        if (resized := self._changes_size(above, line, room)) or BULLET.match(line.text):
            is_a_dash = line.text[0] in "-–o*" and room < 2 * size and shift > -INDENT and not finished
            return "" if is_a_dash else "the size of type changes" if resized else "it opens with a bullet"
        if extra > (1 if self.upright.has_fonts else 2) * EXTRA_SPACE:
            is_clear = extra > CLEAR_SPACE or room > FLUSH * size or finished or not self.is_justified
            return "there is extra space above it" * is_clear
        if self._changes_type(above, line, room, lines_so_far):
            return "the font or its weight changes"
        if abs(line.x0 + line.x1 - above.x0 - above.x1) < 0.6 * size and abs(shift) > INDENT and not self.is_justified:
            is_new = finished and not goes_on and size < LARGE_PRINT * self.upright.size
            return "a sentence ends in the centred line above" * is_new
        if self._leaves_room(index, goes_on, finished):
            return "the line above ends short"
        if NUMBERED.match(line.text):
            follows_an_item = abs(shift) < INDENT and opens_item(above.text)
            if finished or follows_an_item or above.text[-1] == ";" or (shift < -INDENT and lines_so_far > 1):
                return "it opens with an item's number"
        after = self.stack[index + 1] if index + 1 < len(self.stack) else None
        returns = after is not None and after.x0 < line.x0 - INDENT * size
        if shift > INDENT and lines_so_far > 1:
            return "it is indented" * (finished or line.x0 - above.x0 < DEEPEST_INDENT * line.size)
        if shift > INDENT:  # it may hang under a first line
            return "it is indented" * (finished and not opens_item(above.text) and (after is None or returns))
        if shift < -INDENT and BULLET.match(above.text) and not goes_on:
            return "it starts left of the short item above" * (room > DEEPEST_INDENT * size)
        if shift < -INDENT and lines_so_far > 1:  # much further left, it has passed a picture
            return "it starts left of the lines above" * (shift > -5 or (finished and room > SHORT * size))
        is_first_line = after is not None and returns and runs_on(line.text, after.text)
        return "it is indented, like the line above" * (finished and is_first_line)

    def _changes_size(self, above: Span, line: Span, room: float) -> bool:
        step, sizes = (SIZE_STEP if self.upright.has_fonts else SCANNED_SIZE_STEP) * above.size, self.upright.sizes
        if abs(line.size - above.size) <= step:
            return False
        # An address or a name in smaller type can fill most of one line.
        return room > FLUSH * above.size or abs(sizes[line.words[0]] - sizes[above.words[-1]]) > step

    def _changes_type(self, above: Span, line: Span, room: float, lines_so_far: int) -> bool:
        changed = (above.style ^ line.style) & _EMPHASIS
        if not changed and not self._changes_font(above, line):
            return False
        opens = above.style & changed or not changed
        if opens and lines_so_far <= 3 and self._is_uniform(above) and not line.text[0].islower():
            return room > 1.5 * above.size or bool(changed & BOLD and not line.style & BOLD)
        return bool(line.style & changed & BOLD) and ends_sentence(above.text) and self._is_uniform(line)

    def _changes_font(self, above: Span, line: Span) -> bool:
        fonts = self.upright.content.fonts
        if fonts is None or above.font == line.font:
            return False
        return bool((fonts[above.words] == above.font).mean() > 0.8 and (fonts[line.words] == above.font).mean() < 0.3)

    def _is_uniform(self, line: Span) -> bool:
        return self.upright.styles[line.words[-1]] & BOLD == line.style & BOLD

    def _leaves_room(self, index: int, goes_on: bool, finished: bool) -> bool:
        """Whether the line above ends although this line's first word would have fitted on it."""
        above, line = self.stack[index - 1], self.stack[index]
        size, room = above.size, self.right - above.x1
        if room < SHORT * size:
            return False
        nearby = self.stack[max(index - 3, 0) : max(index + 2, 4)]
        if len(self.stack) > 5 and len(nearby) > 3:  # text that flows around a picture has a margin of its own
            margin = max([other.x1 for other in nearby])
            if sum([margin - other.x1 < 3 * size and len(other.text) > 20 for other in nearby]) > 2:
                room = margin - above.x1
            if sum([abs(other.x1 - above.x1) < 0.1 * size and len(other.words) > PHRASE_WORDS for other in nearby]) > 2:
                return False
        x0, _, x1, _ = self.upright.content.boxes[line.words[0]].tolist()
        spare = room - (x1 - x0) - 0.3 * size
        is_display = size > LARGE_PRINT * self.upright.size and len(self.stack) < 6
        if is_display or (above.style & line.style & BOLD and not finished):
            return NUMBERED.match(line.text) is not None  # headings are broken by sense
        if line.text[0].islower() and above.text[-1] == ",":
            return False
        if finished and not line.text[0].islower():
            return room > SHORT * size if self.is_justified else spare > 0.8 * size
        if self.is_justified and not goes_on:
            return spare > size
        return spare > max(3 * size, (0.45 if goes_on or leads_on(above.text) else 0.2) * (self.right - self.left))
