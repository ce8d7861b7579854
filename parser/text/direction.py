"""Logical order where left-to-right and right-to-left scripts meet."""

from collections.abc import Sequence
from functools import lru_cache

from .scripts import RIGHT_TO_LEFT


def logical_order(pieces: Sequence[str], is_right_to_left: bool, gap: str = " ") -> tuple[int, ...]:
    """The order in which to read words, or with no `gap` characters, that stand so from the left."""
    return _reordered("".join(map(_stand_in, pieces)), is_right_to_left, gap)


@lru_cache(maxsize=4096)
def _reordered(text: str, is_right_to_left: bool, gap: str) -> tuple[int, ...]:
    """The bidirectional algorithm is close to its own inverse. Its steps are called singly, to get indices."""
    from bidi import algorithm as bidi

    line = bidi.get_empty_storage() | {"base_level": int(is_right_to_left), "base_dir": "LR"[is_right_to_left]}
    bidi.get_embedding_levels(gap.join(text), line)
    for n, character in enumerate(line["chars"][:: 1 + len(gap)]):
        character["piece"] = n
    bidi.explicit_embed_and_overrides(line, False)
    for step in bidi.resolve_weak_types, bidi.resolve_neutral_types, bidi.resolve_implicit_levels:
        step(line, False)
    bidi.reorder_resolved_levels(line, False)
    return tuple(character["piece"] for character in line["chars"] if "piece" in character)


@lru_cache(maxsize=4096)
def _stand_in(piece: str) -> str:
    """One character that runs the way the piece does."""
    if any(map(str.isalpha, piece)):
        return "א" if RIGHT_TO_LEFT.search(piece) else "a"
    return "1" if any(map(str.isdigit, piece)) else piece if piece in ".,:/+-%" and len(piece) == 1 else "!"
