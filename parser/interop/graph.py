"""The reading-order graph in networkx's node-link form."""

from typing import Any

from ..document import Document


def node_link_data(document: Document) -> dict[str, Any]:
    """For `networkx.node_link_graph`: a MultiDiGraph of block ids, whose edges have their relation as the key."""
    blocks, edges = [(page.number, block) for page in document.pages for block in page.blocks], document.edges
    nodes = [{"id": b.id, "page": page, "role": b.role, "box": list(b.box), "text": b.text} for page, b in blocks]
    nodes = [node | {"text": ""} if node["role"] == "hidden" else node for node in nodes]
    links = [{"source": e.source, "target": e.target, "key": e.relation, "relation": e.relation} for e in edges]
    return {"directed": True, "multigraph": True, "graph": {}, "nodes": nodes, "edges": links}
