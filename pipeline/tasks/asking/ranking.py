"""Which parts of a long document are likeliest to hold an answer."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ernie_layout.model import ErnieLayoutProcessor

from ..spec import STEM, Field, bucket
from ..text import Text
from ..values import WORDED, find_values
from ..windows import PageWindow, Pictures, cut

#: BM25's k1.
SATURATION = 1.2


def reading_list(
    processor: ErnieLayoutProcessor, text: Text, pictures: Pictures | None, field: Field, limit: int | None
) -> tuple[list[PageWindow], bool]:
    """The windows to read, best first, and whether they are all that could hold an answer."""

    def ranked(places: Sequence[range]) -> Iterator[int]:
        passages = [" ".join(text.words[position].text for position in place) for place in places]
        order = best_first([*stems(field.question or ""), *field.cues], passages)
        return (n for n in order if field.kind in WORDED or any(find_values(passages[n], field.kind)))

    spans = text.page_spans()
    numbers = list(spans)
    # Pages are chosen first, so that only a few are tokenized.
    pages = {numbers[n] for n in islice(ranked(list(spans.values())), limit and limit + 1)}
    page_windows = list(cut(processor, text, question=field.question, pictures=pictures, only_pages=pages))
    order = list(ranked([page_window.held for page_window in page_windows]))
    return [page_windows[n] for n in order[:limit]], limit is None or len(order) <= limit


def best_first(query: Sequence[str | int], passages: Sequence[str]) -> list[int]:
    """The opening, which names the parties, numbers and dates; then by BM25; and among equals from the end.

    The end comes early because totals stand there, and a question in another language shares no word with them.
    The query holds stems, or their buckets.
    """
    counts: list[Counter[str | int]] = [Counter(stems(passage)) for passage in passages]
    if any(isinstance(term, int) for term in query):
        for count in counts:
            count.update([bucket(str(stem)) for stem in count.elements()])
    scores = [0.0] * len(passages)
    asked = {bucket(term) for term in query if isinstance(term, str)}  # a cue that the question has counts once
    for stem in dict.fromkeys(term for term in query if term not in asked):
        weight = rarity(sum(stem in count for count in counts), len(counts))
        for number, count in enumerate(counts):
            scores[number] += weight * count[stem] / (count[stem] + SATURATION)
    return sorted(range(len(passages)), key=lambda number: (number > 0, -scores[number], -number))


def rarity(holding: int, passages: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (passages - holding + 0.5) / (holding + 0.5))


def stems(text: str) -> list[str]:
    return [word.removesuffix("s")[:STEM] for word in re.findall(r"\w+", text.casefold())]
