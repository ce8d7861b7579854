"""How much a chunk may hold."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

MAX_CHARS = 1500

Counter = Callable[[str], int]


@dataclass(frozen=True)
class Budget:
    #: Ways to count a text, each with the most that it allows. The overlap is in the unit of the first.
    limits: tuple[tuple[Counter, int], ...]
    overlap: int

    @classmethod
    def of(cls, max_chars: int | None, max_tokens: int | None, tokenizer: Counter | None, overlap: int) -> "Budget":
        if (max_tokens is None) != (tokenizer is None):
            raise ValueError("max_tokens and tokenizer go together; a tokenizer is a function from a text to a count")
        limits: dict[str, tuple[Counter, int]] = {}
        if max_tokens is not None and tokenizer is not None:
            if not isinstance(count := tokenizer("a"), Integral):
                raise TypeError(f"the tokenizer must return a count, not a {type(count).__name__}: wrap it in len()")
            limits["max_tokens"] = tokenizer, max_tokens
        if max_chars is not None or not limits:
            limits["max_chars"] = len, MAX_CHARS if max_chars is None else max_chars
        for name, (_, most) in limits.items():
            if most < 1:
                raise ValueError(f"{name} must be at least 1")
        name = next(iter(limits))
        if not 0 <= overlap < limits[name][1]:
            raise ValueError(f"overlap must be at least 0 and less than {name}")
        return cls(tuple(limits.values()), overlap)

    def share(self, text: str) -> float:
        return max(count(text) / most for count, most in self.limits)

    def fits(self, text: str) -> bool:
        return self.share(text) <= 1

    def fits_overlap(self, text: str) -> bool:
        return self.limits[0][0](text) <= self.overlap


def most_that_hold(holds: Callable[[int], bool], most: int) -> int:
    """The largest count up to `most` that passes, or 0. It tries small counts first, and returns none untried."""
    passed, step = 0, 1
    while passed + step <= most and holds(passed + step):
        passed, step = passed + step, 2 * step
    while step := step // 2:
        if passed + step <= most and holds(passed + step):
            passed += step
    return passed
