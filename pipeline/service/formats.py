"""The forms in which the service answers. Each is written in the worker that parsed the file."""

import io
import zipfile
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

import msgspec

from ernie_layout.parser.interop import tables_as_csv

from ..batch import Parsed
from ..integrations.rows import chunk_rows
from ..tasks import prediction

ParseFormat = Literal["md", "json", "txt", "chunks", "tables", "html"]
MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "txt": "text/plain; charset=utf-8",
    "chunks": "application/x-ndjson",
    "tables": "application/zip",
    "html": "text/html; charset=utf-8",
}
#: As `view` has it.
DPI = 110


def job_for(kind: str, predicted: bytes | None = None) -> dict[str, Any]:
    """The changes to a job that make its one output the answer."""
    writers = {"chunks": _chunks, "tables": _tables, "html": partial(_viewer, predicted)}
    return {"writer": writers[kind], "explain": kind == "html"} if kind in writers else {"formats": (kind,)}


def _chunks(parsed: Parsed) -> Mapping[str, bytes]:
    return {"": b"".join(msgspec.json.encode(row) + b"\n" for row in chunk_rows(parsed.name, parsed.document))}


def _tables(parsed: Parsed) -> Mapping[str, bytes]:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number, text in enumerate(tables_as_csv(parsed.document), 1):
            archive.writestr(zipfile.ZipInfo(f"table-{number}.csv"), text.encode("utf-8-sig"), zipfile.ZIP_DEFLATED)
    return {"": file.getvalue()}


def _viewer(predicted: bytes | None, parsed: Parsed) -> Mapping[str, bytes]:
    from ..viewer.html import viewer_html
    from ..viewer.predictions import place

    found = prediction.load(predicted) if predicted else prediction.Prediction(task="qa")
    findings, images = place(found, parsed.document), parsed.page_images(dpi=DPI)
    pieces = viewer_html(parsed.name, parsed.document, images, findings, review=found.review)
    return {"": "".join(pieces).encode(errors="replace")}
