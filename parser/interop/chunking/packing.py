"""Which pieces share a chunk."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby, takewhile

from .budget import Budget, most_that_hold
from .pieces import Path, Piece, sentence_starts

#: Shares of the budget under which a chunk joins another of its section, and one of another section. Tables stay apart.
SMALL, TINY = 0.25, 0.1


class Packer:
    """A chunk is a range of the pieces, after what it repeats."""

    def __init__(self, pieces: list[Piece], budget: Budget, write: Callable[[Sequence[Piece]], str]) -> None:
        self._pieces, self._budget, self._write = pieces, budget, write
        self._repeated, self._share = cache(self._find_repeated), cache(self._find_share)

    def pack(self) -> list[list[Piece]]:
        spans: list[range] = []
        for _, own in groupby(range(len(self._pieces)), lambda n: self._pieces[n].section):
            places = list(own)
            start, end = places[0], places[-1] + 1
            while start < end:
                spans.append(self._longest(start, end))
                start = spans[-1].stop
        return list(map(self._shown, self._without_small(spans)))

    def _longest(self, start: int, end: int) -> range:
        more = most_that_hold(lambda more: self._share(range(start, start + 1 + more)) <= 1, end - start - 1)
        return range(start, start + 1 + more)

    def _without_small(self, spans: list[range]) -> list[range]:
        n = 0
        while n < len(spans):
            if mended := self._mended(spans, n):
                first, better = mended
                spans[first : first + 2] = better
                n = first if len(better) == 1 else n + 1
            else:
                n += 1
        return spans

    def _mended(self, spans: list[range], n: int) -> tuple[int, list[range]] | None:
        """For a small chunk: the first of the pair that it forms with a neighbour, and what takes that pair's place."""
        if (share := self._share(spans[n])) >= SMALL:
            return None
        # A heading goes with what follows it.
        is_heading = self._pieces[spans[n].stop - 1].item.role == "heading" and n + 1 < len(spans)
        pairs = [first for first in ([n] if is_heading else [n - 1, n]) if 0 <= first < len(spans) - 1]
        for first in sorted(pairs, key=lambda first: self._distance(spans[first + 1].start)):
            both, cut = range(spans[first].start, spans[first + 1].stop), spans[first + 1].start
            least = SMALL
            if self._pieces[cut - 1].section != self._pieces[cut].section:
                least = 0 if any(self._pieces[place].item.table for place in both) else TINY
            if share < least and self._share(both) <= 1:
                return first, [both]
            if share < least and (halves := self._cut_again(both, cut, first < n, least)):
                return first, halves
        return None

    def _distance(self, cut: int) -> tuple[int, bool]:
        """Across a cut: how many levels of headings end or begin, and whether the section changes."""
        before, after = self._pieces[cut - 1], self._pieces[cut]
        shared = len(_common([before.path, after.path]))
        return max(len(before.path), len(after.path)) - shared, before.section != after.section

    def _cut_again(self, both: range, cut: int, is_earlier: bool, least: float) -> list[range] | None:
        """At the nearest place that leaves neither side small."""
        for place in range(cut - 1, both.start, -1) if is_earlier else range(cut + 1, both.stop):
            halves = [range(both.start, place), range(place, both.stop)]
            shrinking, growing = map(self._share, halves if is_earlier else halves[::-1])
            if growing > 1 or shrinking < least:
                break
            if growing >= least and shrinking <= 1 and self._pieces[place - 1].item.role != "heading":
                return halves
        return None

    def _shown(self, span: range) -> list[Piece]:
        return [*self._repeated(span.start), *self._pieces[span.start : span.stop]]

    def _find_share(self, span: range) -> float:
        return self._budget.share(self._write(self._shown(span)))

    def _find_repeated(self, start: int) -> Sequence[Piece]:
        """A table's caption and header, or the end of the text before, as far as the first piece leaves room."""
        piece = self._pieces[start]
        if piece.contexts:
            return next((own for own in piece.contexts if self._budget.fits(self._write([*own, piece]))), ())
        return self._overlap(start) if self._budget.overlap else ()

    def _overlap(self, start: int) -> list[Piece]:
        """Whole sentences, or the end of one that is too long."""
        piece, words = self._pieces[start], list[Piece]()
        earlier = (self._pieces[n] for n in reversed(range(start)))
        for other in takewhile(lambda other: other.section == piece.section and not other.contexts, earlier):
            words[:0] = [other._replace(words=[word]) for word in other.words]
            if not self._budget.fits_overlap(self._write(words)):
                break

        def fits(count: int) -> bool:
            tail = words[len(words) - count :]
            return self._budget.fits_overlap(self._write(tail)) and self._budget.fits(self._write([*tail, piece]))

        first = len(words) - most_that_hold(fits, len(words))
        starts = {*sentence_starts([own.words[0] for own in words])}
        starts |= {n for n, own in enumerate(words) if own.words[0] is own.item.words[0]}
        wholes = [n for n in range(first, len(words)) if not n or words[n - 1].words[0].join != "hyphen"]
        choices = [n for n in wholes if n in starts] or wholes
        return next((words[n:] for n in choices if fits(len(words) - n)), [])


def heading_path(pieces: Sequence[Piece]) -> Path:
    return _common([piece.path for piece in pieces if piece.item.role != "heading"] or [pieces[-1].path])


def _common(paths: list[Path]) -> Path:
    return tuple(own[0] for own in takewhile(lambda own: len(set(own)) == 1, zip(*paths, strict=False)))
