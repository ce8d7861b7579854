"""The type in which most of a document is set."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..lines.upright import Sheet

RIVAL = 0.6  # of the commonest type's characters


class Body(NamedTuple):
    size: float
    style: int
    font: int


def body_type(sheets: Sequence[Sheet]) -> Body:
    letters: Counter[tuple[float, int, int]] = Counter()
    for sheet in sheets:
        for fragment in sheet.fragments:
            if len(fragment.text) > 20:
                letters[fragment.size, fragment.style, fragment.font] += len(fragment.text)
    kinds: Counter[Body] = Counter()
    for (size, style, font), count in letters.items():
        kinds[Body(round(size, 1), style, font)] += count
    ranked = kinds.most_common(3)
    if not any(kind.font for kind, _ in ranked):  # sizes that were estimated from a scan scatter
        sizes = sorted(sheet.size for sheet in sheets if sheet.fragments) or [10.0]
        return Body(sizes[len(sizes) // 2], ranked[0][0].style if ranked else 0, 0)
    # Reference lists and tables in small print can outweigh the text that they belong to.
    body = max((kind for kind, count in ranked if count > RIVAL * ranked[0][1]), key=lambda kind: kind.size)
    return body._replace(size=max(body.size, 0.1))
