"""Vertical white space, and whether it divides columns or only the items of rows."""

from bisect import bisect_left

from ..blocks.block import Draft

Span = tuple[float, float]

# In body sizes.
NARROWEST = 0.1
LEVEL = 0.6  # between the tops of two blocks on one row

_SOLID = ("figure", "table", "caption", "contents", "code", "footnote")


def free_spans(drafts: list[Draft]) -> list[Span]:
    """The gaps between the blocks, seen from above."""
    ordered = sorted(drafts, key=lambda draft: draft.x0)
    spans, edge = [], ordered[0].x1
    for draft in ordered[1:]:
        if draft.x0 > edge:
            spans.append((edge, draft.x0))
        edge = max(edge, draft.x1)
    return spans


def narrow(gap: Span, drafts: list[Draft], size: float) -> Span | None:
    """What these blocks leave of a gap."""
    start, end = gap
    for draft in drafts:
        if draft.x1 > start and draft.x0 < end:
            if draft.x0 - start > end - draft.x1:
                end = draft.x0
            else:
                start = draft.x1
    return (start, end) if end - start > NARROWEST * size else None


def divides_columns(region: list[Draft], gap: Span, size: float) -> bool | None:
    """None if there is no running text on either side to tell by."""
    middle = gap[0] + gap[1]
    left = [draft for draft in region if draft.x0 + draft.x1 < middle]
    right = [draft for draft in region if draft.x0 + draft.x1 >= middle]
    if not left or not right:
        return False
    left_is_text, right_is_text = _is_running_text(left), _is_running_text(right)
    if left_is_text and right_is_text:
        return True
    if left_is_text or right_is_text:
        pairs = _level_pairs(left, right, size)
        # Side headings, terms and amounts each stand level with the start of their paragraph.
        items = right if left_is_text else left
        return len(pairs) < 0.6 * len(items) or len(items) == 1 == len(left if left_is_text else right)
    return None


def _is_running_text(side: list[Draft]) -> bool:
    """Whether prose, figures, tables or entries of a list make up much of a side's height."""
    solid = sum([d.y1 - d.y0 for d in side if d.is_prose or d.role in _SOLID])
    return solid > 0.4 * sum([draft.y1 - draft.y0 for draft in side if draft.role != "formula"])


def _level_pairs(left: list[Draft], right: list[Draft], size: float) -> list[tuple[Draft, Draft]]:
    """The blocks that face each other across the gap with their tops level."""
    right = sorted(right, key=lambda draft: draft.y0)
    tops = [draft.y0 for draft in right]
    facing: dict[Draft, Draft] = {}
    for draft in left:
        level = right[bisect_left(tops, draft.y0 - LEVEL * size) : bisect_left(tops, draft.y0 + LEVEL * size)]
        if level:
            nearest = min(level, key=lambda other: other.x0)
            if nearest not in facing or draft.x1 > facing[nearest].x1:
                facing[nearest] = draft
    return [(one, other) for other, one in facing.items()]
