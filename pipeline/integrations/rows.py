"""Parsed documents as the rows of a data set, in JSON Lines or Parquet."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from ernie_layout.parser import Document
from ernie_layout.parser.interop import chunks, form_fields
from ernie_layout.parser.interop.layoutlm import model_boxes, visible

Row = dict[str, Any]
ROWS_IN_A_GROUP = 500


def page_rows(name: str, document: Document) -> Iterator[Row]:
    for page in map(visible, document.pages):
        if page.blocks or not page.error:
            yield {
                "file": name,
                "page": page.number,
                "width": float(page.width),
                "height": float(page.height),
                "source": page.source,
                "words": [word.text for word in page.words],
                "boxes": model_boxes(page, "word"),
                "segment_boxes": model_boxes(page, "segment"),
                "blocks": [word.block for word in page.words],
                "roles": [block.role for block in page.blocks for _ in block.words],
            }


def chunk_rows(name: str, document: Document, **options: Any) -> Iterator[Row]:
    for chunk in chunks(document, **options):
        yield {
            "file": name,
            "text": chunk.text,
            "headings": chunk.headings,
            "pages": chunk.pages,
            "boxes": [{"page": page, "box": [float(side) for side in box]} for page, box in chunk.boxes],
            "blocks": chunk.blocks,
            "roles": chunk.roles,
        }


def field_rows(name: str, document: Document) -> Iterator[Row]:
    for field in form_fields(document):
        yield {
            "file": name,
            "page": field.page,
            "label": field.label,
            "value": field.value,
            "label_box": [float(side) for side in field.label_box],
            "value_box": [float(side) for side in field.value_box or ()] or None,
        }


def write_json_lines(path: Path, rows: Iterable[Row]) -> None:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def write_parquet(path: Path, rows: Iterator[Row], unit: str) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    schema = _schema(unit)
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, ROWS_IN_A_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _schema(unit: str) -> Any:
    """Stated, because the lists of a blank page would give no type."""
    import pyarrow as arrow

    text, integer, real, many = arrow.string(), arrow.int64(), arrow.float64(), arrow.list_
    if unit == "chunks":
        boxes = many(arrow.struct({"page": integer, "box": many(real)}))
        chunk = {"file": text, "text": text, "headings": many(text), "pages": many(integer), "boxes": boxes}
        return arrow.schema(chunk | {"blocks": many(integer), "roles": many(text)})
    if unit == "fields":
        field = {"file": text, "page": integer, "label": text, "value": text}
        return arrow.schema(field | {"label_box": many(real), "value_box": many(real)})
    page = {"file": text, "page": integer, "width": real, "height": real, "source": text}
    boxes = many(many(integer))
    words = {"words": many(text), "boxes": boxes, "segment_boxes": boxes, "blocks": many(integer), "roles": many(text)}
    return arrow.schema(page | words)
