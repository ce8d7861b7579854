"""The edges of the reading-order graph."""

from collections.abc import Sequence

from ..blocks.block import FLOATS, Draft
from ..document import FURNITURE, Edge


def edges_between(pages: Sequence[Sequence[Draft]]) -> tuple[Edge, ...]:
    """The running text is one chain. Floats branch off it where they stand, and furniture has no edges."""
    ids = {draft: n for n, draft in enumerate(draft for page in pages for draft in page)}
    edges = []
    last_in_flow: int | None = None
    last: int | None = None
    for draft, target in ids.items():
        if draft.role in FURNITURE:
            continue
        source = last if draft.role in FLOATS else last_in_flow
        if source is not None:
            edges.append(Edge(source, "before", target))
        if draft.continues:
            edges.append(Edge(ids[draft.continues], "continues", target))
        if draft.caption_of:
            edges.append(Edge(target, "caption_of", ids[draft.caption_of]))
        last = target
        if draft.role not in FLOATS:
            last_in_flow = target
    return tuple(edges)
