"""The reading-order graph in networkx's node-link form."""

from typing import Any

from ..document import Document


def node_link_data(document: Document) -> dict[str, Any]:
    """For `networkx.node_link_graph`: a MultiDiGraph of block ids, whose edges have their relation as the key."""
    return {
        "directed": True,
        "multigraph": True,
        "graph": {},
        "nodes": [
            {"id": block.id, "page": page.number, "role": block.role, "box": list(block.box), "text": block.text}
            for page in document.pages
            for block in page.blocks
        ],
        "edges": [
            {"source": edge.source, "target": edge.target, "key": edge.relation, "relation": edge.relation}
            for edge in document.edges
        ],
    }
