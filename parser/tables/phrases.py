"""The text of an area as lines of chunks. A chunk is a run of words that lies in one cell."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..content import BOLD, MONOSPACE, PageContent
from ..document import Box
from ..lines.spans import Fragment
from . import thresholds as limit
from . import wording
from .rulings import Stroke


@dataclass(slots=True, eq=False)
class Chunk:
    x0: float
    x1: float
    #: Height of its middle.
    y: float
    size: float
    words: list[int]
    text: str
    style: int
    number: bool
    #: The columns that it lies in, once they are known.
    first: int = 0
    last: int = 0

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def bold(self) -> bool:
        return bool(self.style & BOLD)

    def absorb(self, right: "Chunk") -> None:
        self.words, self.text, self.x1 = self.words + right.words, f"{self.text} {right.text}", right.x1
        self.number = wording.NUMBER.fullmatch(self.text) is not None


Line = list[Chunk]


class PageText:
    """The words and fragments of a page, for cutting areas out of."""

    def __init__(self, page: PageContent, fragments: list[Fragment]) -> None:
        """`fragments` come from the top."""
        self.page = page
        self.fragments = list(fragments)
        self.middles = [(fragment.y0 + fragment.y1) / 2 for fragment in fragments]

    @cached_property
    def lefts(self) -> list[float]:
        return self.page.boxes[:, 0].tolist()

    @cached_property
    def rights(self) -> list[float]:
        return self.page.boxes[:, 2].tolist()

    def touching(self, box: Box) -> list[Fragment]:
        x0, y0, x1, y1 = box
        rows = self.fragments[bisect_left(self.middles, y0) : bisect_left(self.middles, y1)]
        return [fragment for fragment in rows if fragment.x1 > x0 and fragment.x0 < x1]

    def remove(self, words: set[int], top: float, bottom: float) -> None:
        """Forget the words that a table between these heights has taken."""
        band = slice(bisect_left(self.middles, top), bisect_left(self.middles, bottom))
        kept = []
        for old in self.fragments[band]:
            if words.isdisjoint(old.words):
                kept.append(old)
            elif rest := self._part(old, [word for word in old.words if word not in words]):
                kept.append(rest)
        self.fragments[band] = kept
        self.middles[band] = [(fragment.y0 + fragment.y1) / 2 for fragment in kept]

    def lines(self, box: Box, plumb: list[Stroke]) -> list[Line]:
        """The chunks in the box, line by line. `plumb` strokes part words however close they are."""
        parts = [
            fragment
            if box.x0 <= fragment.x0 and fragment.x1 <= box.x1
            else self._part(fragment, [w for w in fragment.words if box.x0 <= self._middle(w) <= box.x1])
            for fragment in self.touching(box)
        ]
        return self.cut([part for part in parts if part], plumb)

    def cut(self, fragments: list[Fragment], plumb: list[Stroke]) -> list[Line]:
        positions = [stroke.at for stroke in plumb]
        chunks = []
        for fragment in fragments:
            y, runs = (fragment.y0 + fragment.y1) / 2, [fragment.words]
            if len(fragment.words) > 1:
                near = plumb[bisect_left(positions, fragment.x0) : bisect_left(positions, fragment.x1)]
                runs = self._runs(fragment, [wall.at for wall in near if wall.start < y < wall.end])
            chunks += [self.chunk(run, y, fragment.size, fragment.style) for run in runs]
        return [_attach_signs(line, plumb) for line in group_lines(chunks)]

    def _middle(self, word: int) -> float:
        return (self.lefts[word] + self.rights[word]) / 2

    def _part(self, whole: Fragment, words: list[int]) -> Fragment | None:
        if not words:
            return None
        text = " ".join([self.page.texts[word] for word in words])
        return Fragment(
            self.lefts[words[0]], whole.y0, self.rights[words[-1]], whole.y1, whole.size, words, text, whole.style
        )

    def chunk(self, words: list[int], y: float, size: float, style: int) -> Chunk:
        """Dots that lead to the next column stay in the chunk, and count neither for its width nor for its text."""
        texts, end = self.page.texts, len(words)
        while end > 1 and wording.LEADER.fullmatch(texts[words[end - 1]]):
            end -= 1
        if len(words) - end == 1 and len(texts[words[end]]) == 1:
            end += 1
        text = texts[words[0]] if end == 1 else " ".join([texts[word] for word in words[:end]])
        number = wording.NUMBER.fullmatch(text) is not None
        return Chunk(self.lefts[words[0]], self.rights[words[end - 1]], y, size, words, text, style, number)

    def _runs(self, fragment: Fragment, walls: list[float]) -> list[list[int]]:
        """Columns may be set closer than the gap that ends a fragment."""
        texts, lefts, rights, words = self.page.texts, self.lefts, self.rights, fragment.words
        gaps = [lefts[right] - rights[left] for left, right in pairwise(words)]
        narrow = limit.NUMBER_GAP * fragment.size
        led = ".." in fragment.text or ". ." in fragment.text or "…" in fragment.text
        if not (walls or led or max(gaps) > narrow):
            return [words]
        space = min(gaps) if len(gaps) > 1 or fragment.style & MONOSPACE else 0
        wide = max(limit.WORD_GAP * fragment.size, 1.8 * space)
        runs = [[words[0]]]
        for (left, right), gap in zip(pairwise(words), gaps, strict=True):
            if (
                (gap > wide and not led and texts[left][-1] not in ".,:;")
                or (
                    gap > narrow
                    and not (led and wording.LEADER.fullmatch(texts[right]))
                    and _two_numbers(texts[left], texts[right], fragment.style)
                )
                or (led and _ends_leader(texts[left], texts[right]))
                or any(self._middle(left) < x < self._middle(right) for x in walls)
            ):
                runs.append([right])
            else:
                runs[-1].append(right)
        return runs


def _ends_leader(left: str, right: str) -> bool:
    return (left == "." or left.endswith(("..", "…"))) and not wording.LEADER.fullmatch(right)


def _two_numbers(left: str, right: str, style: int) -> bool:
    if not (wording.NUMBER.fullmatch(left) and wording.NUMBER.fullmatch(right)) or left[-1] == ",":
        return False
    return not (style & MONOSPACE and (right[0] == "(" or "-" in (left, right)))


def group_lines(chunks: list[Chunk]) -> list[Line]:
    """`chunks` come from the top."""
    lines: list[Line] = []
    reach = float("-inf")
    for chunk in chunks:
        if chunk.y > reach:
            lines.append([])
            reach = chunk.y + limit.SAME_ROW * chunk.size
        lines[-1].append(chunk)
    for line in lines:
        line.sort(key=lambda chunk: chunk.x0)
    return lines


def _attach_signs(line: Line, plumb: list[Stroke]) -> Line:
    """A bullet, a currency sign or a per cent sign makes no column of its own."""
    joined = line[:1]
    for chunk in line[1:]:
        before = joined[-1]
        if (len(chunk.words) > 2 and not chunk.text.strip(".")) or (
            len(chunk.text) > 3 and wording.LEADER.fullmatch(chunk.text)
        ):
            before.words = before.words + chunk.words
        elif _belong_together(before, chunk) and not any(
            before.x < stroke.at < chunk.x and stroke.start < chunk.y < stroke.end for stroke in plumb
        ):
            before.absorb(chunk)
            before.y, before.size = chunk.y, max(chunk.size, before.size)
        else:
            joined.append(chunk)
    return joined


def _belong_together(left: Chunk, right: Chunk) -> bool:
    gap = (right.x0 - left.x1) / right.size
    if len(left.text) <= 3:
        if right.number and wording.PREFIX.fullmatch(left.text):
            return True
        if gap < 2.5 and len(right.text) > 2 and not right.number and wording.BULLET.fullmatch(left.text):
            return True
    if len(right.text) <= 3 and left.number and gap < limit.LONE_GAP and wording.SUFFIX.fullmatch(right.text):
        return True
    return left.text[-1] == "±" and right.number


def line_y(line: Line) -> float:
    return line[len(line) // 2].y


def usual_size(lines: list[Line]) -> float:
    sizes = sorted([chunk.size for line in lines for chunk in line])
    return sizes[len(sizes) // 2]
