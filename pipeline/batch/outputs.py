"""The files that a parsed document is written as."""

import io
import re
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from ernie_layout.parser import Document
from ernie_layout.parser.export.json_format import dump, dump_in_pieces
from ernie_layout.parser.export.markdown import to_markdown, to_markdown_pages

from .job import Job

FIGURES = ".figures"
LONG_FILE = 500  # pages
_WITH_MARKDOWN = re.compile(rf"{re.escape(FIGURES)}/page-\d+-[0-9a-f]+\.(?:png|jpg)|\.page-\d+\.md")


class _Packed:
    """Turns into the pieces' bytes in the process that unpickles it, so a worker never holds them whole."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self.parts = [zlib.compress(piece, 1) for piece in pieces]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self.parts,)


def _unpacked(parts: list[bytes]) -> bytes:
    whole = io.BytesIO()
    whole.writelines(map(zlib.decompress, parts))
    return whole.getvalue()


def write_outputs(name: str, source: Path | bytes, document: Document, job: Job) -> dict[str, bytes]:
    """Content by suffix, to be pickled."""
    outputs: dict[str, Any] = _markdown(name, source, document, job) if "md" in job.formats else {}
    if "txt" in job.formats:
        outputs[".txt"] = document.to_text().encode()
    if "json" in job.formats:
        outputs[".json"] = dump(document) if len(document.pages) < LONG_FILE else _Packed(dump_in_pieces(document))
    return outputs


def main_suffix(suffix: str) -> str:
    """Figures and single pages are finished, and redone, with the Markdown."""
    return ".md" if _WITH_MARKDOWN.fullmatch(suffix) else suffix


def _markdown(name: str, source: Path | bytes, document: Document, job: Job) -> dict[str, bytes]:
    outputs, pictures = {}, {}
    if job.figures:
        from ernie_layout.parser.export.figures import cut_figures, path_destination

        for figure in cut_figures(document, source, job.settings.password, job.settings.limits):
            if job.figures == "embed":
                pictures[figure.block] = figure.data_url
            else:
                outputs[suffix := f"{FIGURES}/{figure.name}"] = figure.content
                pictures[figure.block] = path_destination(PurePosixPath(name).name + suffix)
    if job.split_pages:
        texts = zip(document.pages, to_markdown_pages(document, job.markdown, pictures), strict=True)
        outputs |= {f".page-{page.number}.md": text.encode() for page, text in texts}
    return outputs | {".md": to_markdown(document, job.markdown, pictures).encode()}
