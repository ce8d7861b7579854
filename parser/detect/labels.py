"""The class names of public layout data sets and models, as kinds of Region."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..content import Region
from ..document import FURNITURE, Box

_NAMES = {
    "text": "text list list_item abstract content reference_content algorithm",
    "heading": "heading title section_header paragraph_title doc_title",
    "caption": "caption figure_title table_title chart_title figure_table_chart_title",
    "footnote": "footnote vision_footnote",
    "formula": "formula display_formula equation maths",
    "figure": "figure picture image chart",
    "furniture": "header footer number page_header page_footer " + " ".join(FURNITURE),
    "table": "table table_rotated",
    "table_row": "table_row",
    "table_column": "table_column",
    "table_header": "table_column_header",
    "table_span": "table_spanning_cell table_projected_row_header",
}
_KINDS: dict[str, Any] = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def kind_of(label: str) -> Any:
    """None for a class that the layout stages have no use for."""
    return _KINDS.get(label.lower().replace(" ", "_").replace("-", "_").removesuffix("region"))


def to_regions(found: Iterable[tuple[str, Sequence[float], float]]) -> list[Region]:
    """From a model's labels, boxes and scores."""
    return [Region(kind, Box(*map(float, box)), float(score)) for name, box, score in found if (kind := kind_of(name))]
