"""Stacks into paragraphs, by spacing, indents, short lines, markers and changes of type."""

from itertools import pairwise
from statistics import median

from ..content import BOLD, COLOURED, ITALIC, MONOSPACE
from ..document import Role
from ..lines.spans import Fragment
from ..lines.upright import Sheet
from ..text import markers as cues
from . import short_items
from .block import Draft
from .stacks import find_stacks

# In font sizes.
INDENT = 0.55
EXTRA_SPACE = 0.22  # beyond the usual distance between baselines
USUAL_PITCH = 1.45  # assumed where no running text shows it
FLUSH = 0.35  # from the right margin, in justified text

_EMPHASIS = BOLD | COLOURED | ITALIC | MONOSPACE


def find_paragraphs(sheet: Sheet, lines: list[Fragment], entries: set[Fragment]) -> list[Draft]:
    stacks, pitch = find_stacks(lines)
    bulleted = _drawn_bullets(sheet, lines)
    prose = [short_items.is_prose(stack) for stack in stacks]
    short = {line for stack, is_prose in zip(stacks, prose, strict=True) if not is_prose for line in stack}
    partners = short_items.row_partners(lines, short) if len(short) > 1 else {}
    frames = [Draft.of(stack) for stack, is_prose in zip(stacks, prose, strict=True) if is_prose and len(stack) > 2]
    drafts = []
    for stack, is_prose in zip(stacks, prose, strict=True):
        splitter = _Splitter(sheet, stack, pitch, frames)
        is_cell = not is_prose and short_items.is_wrapped_cell(stack, partners)
        parts = [[stack[0]]]
        for index, (above, line) in enumerate(pairwise(stack), 1):
            opens = None if is_prose else False if is_cell else short_items.starts_row(above, line, partners)
            if (
                above in entries
                or line in bulleted
                or (splitter.breaks(index, len(parts[-1])) if opens is None else opens)
            ):
                parts.append([])
            parts[-1].append(line)
        for part in parts:
            role: Role = "contents" if part[-1] in entries else "list_item" if part[0] in bulleted else "text"
            draft = Draft.of(part, role)
            draft.left, draft.right = splitter.left, splitter.right
            draft.is_prose = is_prose and (len(part) > 1 or len(stack) > 3)
            drafts.append(draft)
    return drafts


def _drawn_bullets(sheet: Sheet, lines: list[Fragment]) -> set[Fragment]:
    """Lines that follow a bullet which is a shape, not a character."""
    bulleted = set()
    for shapes in (sheet.content.drawings, sheet.content.fills):
        if not 0 < len(shapes) < 400:
            continue
        extents = (shapes[:, 2:] - shapes[:, :2]) / sheet.size
        small = (extents.max(axis=1) < 0.9) & (extents.min(axis=1) > 0.7 * extents.max(axis=1))
        for _, y0, x1, y1 in shapes[small].tolist():
            bulleted |= {
                line for line in lines if line.y0 < (y0 + y1) / 2 < line.y1 and 0 < line.x0 - x1 < 2 * line.size
            }
    return bulleted if len(bulleted) > 1 else {line for line in bulleted if not line.text[0].islower()}


class _Splitter:
    """The measurements of one stack, and the rules that read them."""

    def __init__(self, sheet: Sheet, stack: list[Fragment], page_pitch: float | None, frames: list[Draft]) -> None:
        self.sheet, self.stack = sheet, stack
        self.left, self.right = min([line.x0 for line in stack]), max([line.x1 for line in stack])
        size = stack[0].size
        self.is_measured = sheet.content.fonts is not None
        if len(stack) < 3:
            around = [f for f in frames if -3 * size < f.x0 - self.left < size / 2 and f.x1 > self.right - size]
            if around:
                frame = min(around, key=lambda f: max(f.y0 - stack[-1].y1, stack[0].y0 - f.y1))
                self.left, self.right = min(self.left, frame.x0), max(self.right, frame.x1)
        flush = sum([self.right - line.x1 < FLUSH * size for line in stack])
        self.is_justified = flush > 2 and flush > 0.55 * len(stack)
        pitches = [b.y1 - a.y1 for a, b in pairwise(stack) if b.text[0].islower() or self.right - a.x1 < 2 * size]
        if len(pitches) > 1:
            self.pitch = median(pitches[: len(pitches) | 1]) if len(pitches) > 2 else min(pitches)
        else:
            self.pitch = size * (max(page_pitch, 1.15) if page_pitch and size < 1.2 * sheet.size else USUAL_PITCH)

    def breaks(self, index: int, lines_so_far: int) -> bool:
        """Whether the line at `index` opens a paragraph."""
        above, line = self.stack[index - 1], self.stack[index]
        size = above.size
        runs_on = cues.runs_on(above.text, line.text)
        room = self.right - above.x1
        extra = (line.y1 - above.y1 - self.pitch) / size
        shift = (line.x0 - above.x0) / size
        if runs_on and room < 0.25 * (self.right - self.left) and extra < 0.6:
            return False
        if self._changes_size(above, line, room) or cues.BULLET.match(line.text[:2]):
            return not (line.text[0] in "-–o*" and room < 2 * size and shift > -INDENT and not self._is_finished(above))
        if extra > (EXTRA_SPACE if self.is_measured else 2 * EXTRA_SPACE):
            return extra > 0.5 or room > FLUSH * size or self._is_finished(above) or not self.is_justified
        if self._changes_type(above, line, room, lines_so_far):
            return True
        if abs(line.x0 + line.x1 - above.x0 - above.x1) < 0.6 * size and abs(shift) > INDENT and not self.is_justified:
            return self._is_finished(above) and not runs_on and size < 1.15 * self.sheet.size  # centred lines
        if self._leaves_room(index, runs_on):
            return True
        is_finished = self._is_finished(above)
        if cues.NUMBERED.match(line.text):
            follows_an_item = abs(shift) < INDENT and (cues.NUMBERED.match(above.text) or cues.BULLET.match(above.text))
            if is_finished or follows_an_item or above.text[-1] == ";" or (shift < -INDENT and lines_so_far > 1):
                return True
        if shift > INDENT:
            return self._is_indented(index, lines_so_far)
        if shift < -INDENT and cues.BULLET.match(above.text[:2]) and not runs_on:
            return room > 4 * size
        if shift < -INDENT and lines_so_far > 1:
            return shift > -5 or (is_finished and room > 1.2 * size)  # further, it has passed a picture
        # Two first lines in a row: both are indented, and the text returns to the margin after them.
        after = self.stack[index + 1] if index + 1 < len(self.stack) else None
        returns = after is not None and after.x0 < line.x0 - INDENT * size and cues.runs_on(line.text, after.text)
        return is_finished and returns

    @staticmethod
    def _is_finished(line: Fragment) -> bool:
        return cues.ends_sentence(line.text)

    def _changes_size(self, above: Fragment, line: Fragment, room: float) -> bool:
        step = (0.06 if self.is_measured else 0.2) * above.size
        if abs(line.size - above.size) <= step:
            return False
        sizes = self.sheet.content.sizes
        assert sizes is not None
        # An address or a name in smaller type can fill most of one line.
        return room > FLUSH * above.size or abs(sizes[line.words[0]] - sizes[above.words[-1]]) > step

    def _changes_type(self, above: Fragment, line: Fragment, room: float, lines_so_far: int) -> bool:
        changed = (above.style ^ line.style) & _EMPHASIS
        if not changed and not self._changes_font(above, line):
            return False
        opens = above.style & changed or not changed
        if opens and lines_so_far <= 3 and self._is_uniform(above) and not line.text[0].islower():
            return room > 1.5 * above.size or bool(changed & BOLD and not line.style & BOLD)
        return bool(line.style & changed & BOLD) and self._is_finished(above) and self._is_uniform(line)

    def _changes_font(self, above: Fragment, line: Fragment) -> bool:
        fonts = self.sheet.content.fonts
        if fonts is None or above.font == line.font:
            return False
        return bool((fonts[above.words] == above.font).mean() > 0.8 and (fonts[line.words] == above.font).mean() < 0.3)

    def _is_uniform(self, line: Fragment) -> bool:
        styles = self.sheet.content.styles
        assert styles is not None
        return styles[line.words[-1]] & BOLD == line.style & BOLD

    def _leaves_room(self, index: int, runs_on: bool) -> bool:
        """Whether the line above ends although this line's first word would have fitted on it."""
        above, line = self.stack[index - 1], self.stack[index]
        size = above.size
        room = self.right - above.x1
        if room < 1.2 * size:
            return False
        nearby = self.stack[max(index - 3, 0) : max(index + 2, 4)]
        if len(self.stack) > 5 and len(nearby) > 3:  # text that flows around a picture has a margin of its own
            margin = max([other.x1 for other in nearby])
            if sum([margin - other.x1 < 3 * size and len(other.text) > 20 for other in nearby]) > 2:
                room = margin - above.x1
            if sum([abs(other.x1 - above.x1) < 0.1 * size and len(other.words) > 4 for other in nearby]) > 2:
                return False
        first = self.sheet.content.boxes[line.words[0]]
        spare = room - (first[2] - first[0]) - 0.3 * size
        is_display = size > 1.15 * self.sheet.size and len(self.stack) < 6
        if is_display or (above.style & line.style & BOLD and not self._is_finished(above)):
            return cues.NUMBERED.match(line.text) is not None  # headings are broken by sense
        if line.text[0].islower() and above.text[-1] == ",":
            return False
        if self._is_finished(above) and not line.text[0].islower():
            return room > 1.2 * size if self.is_justified else spare > 0.8 * size
        width = self.right - self.left
        if self.is_justified and not runs_on:
            return spare > size
        return spare > max(3 * size, (0.45 if runs_on or cues.leads_on(above.text) else 0.2) * width)

    def _is_indented(self, index: int, lines_so_far: int) -> bool:
        """A line that starts further right opens a paragraph, unless it hangs under a first line."""
        above, line = self.stack[index - 1], self.stack[index]
        if lines_so_far > 1:
            return self._is_finished(above) or line.x0 - above.x0 < 4 * line.size
        if cues.NUMBERED.match(above.text) or cues.BULLET.match(above.text[:2]) or not self._is_finished(above):
            return False
        after = self.stack[index + 1] if index + 1 < len(self.stack) else None
        return after is None or after.x0 < line.x0 - INDENT * line.size
