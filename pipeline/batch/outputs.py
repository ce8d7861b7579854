"""The files that a parsed document is written as."""

import re
from pathlib import Path, PurePosixPath

from ernie_layout.parser import Document
from ernie_layout.parser.export.json_format import dump
from ernie_layout.parser.export.markdown import to_markdown, to_markdown_pages

from .job import Job

FIGURES = ".figures"
_WITH_MARKDOWN = re.compile(rf"{re.escape(FIGURES)}/page-\d+-[0-9a-f]+\.(?:png|jpg)|\.page-\d+\.md")


def write_outputs(name: str, source: Path | bytes, document: Document, job: Job) -> dict[str, bytes]:
    """Content by suffix."""
    outputs = {".json": dump(document)} if "json" in job.formats else {}
    if "md" in job.formats:
        outputs |= _markdown(name, source, document, job)
    if "txt" in job.formats:
        outputs[".txt"] = document.to_text().encode()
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
