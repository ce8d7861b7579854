"""The edges of the reading-order graph."""

from collections.abc import Iterable, Mapping

from ..document import FLOATS, FURNITURE, Edge, Page


def edges_between(pages: Iterable[Page], continues: Mapping[int, int], captions: Mapping[int, int]) -> tuple[Edge, ...]:
    """The running text is one chain. Floats branch off it where they stand, and furniture has no edges.

    By id, `continues` leads from a block to its earlier part, and `captions` to what it describes.
    """
    edges = []
    last: int | None = None
    last_in_flow = last
    for block in (block for page in pages for block in page.blocks if block.role not in FURNITURE):
        if (source := last if block.role in FLOATS else last_in_flow) is not None:
            edges.append(Edge(source, "before", block.id))
        if block.id in continues:
            edges.append(Edge(continues[block.id], "continues", block.id))
        if block.id in captions:
            edges.append(Edge(block.id, "caption_of", captions[block.id]))
        last, last_in_flow = block.id, last_in_flow if block.role in FLOATS else block.id
    return tuple(edges)
