"""ernie-layout export"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import msgspec

from ernie_layout.parser import Document
from ernie_layout.parser.interop import node_link_data, tables_as_csv
from ernie_layout.parser.interop.chunking import MAX_CHARS

from ..extras import require
from ..integrations.parsed_folder import ParsedFolder
from ..integrations.rows import chunk_rows, page_rows, write_json_lines, write_parquet
from ..perplexity.results import encodable
from .options import COUNT, output_option


@click.command("export")
@click.argument("parsed", type=click.Path(exists=True, file_okay=False, path_type=Path))
@output_option
@click.option("--format", "kind", type=click.Choice(["jsonl", "parquet", "csv", "graph"]), required=True)
@click.option(
    "--rows", type=click.Choice(["pages", "chunks"]), default="pages", show_default=True, help="For jsonl and parquet."
)
@click.option("--max-chars", type=COUNT, metavar="N", default=MAX_CHARS, show_default=True, help="Length of a chunk.")
def command(parsed: Path, output: str, kind: str, rows: str, max_chars: int) -> None:
    """Turn a folder that `parse` wrote into a data set, tables or graphs.

    \b
    jsonl, parquet  DIR/pages.* or DIR/chunks.*, for datasets.load_dataset
    csv             DIR/sub/a.pdf.table-1.csv and so on
    graph           DIR/sub/a.pdf.graph.json, for networkx.node_link_graph
    """
    if kind == "parquet":
        require("parquet")
    if "://" in output:
        raise click.BadParameter("export writes to a local folder", param_hint="--output")
    documents, folder = ParsedFolder(parsed), Path(output)
    if not documents.paths:
        raise click.UsageError(f"{parsed} holds no parsed document. Run `ernie-layout parse INPUT -o DIR` first.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if kind in ("jsonl", "parquet"):
            click.echo(_write_rows(documents, folder / f"{rows}.{kind}", max_chars))
        else:
            click.echo(f"Files written to {folder}: {_write_files(documents, folder, kind):,}")
    except OSError as error:
        raise click.ClickException(f"cannot write to {folder}: {error}") from error
    for problem in documents.problems:
        click.echo(f"failed: {encodable(problem)}", err=True)
    if documents.problems:
        sys.exit(1)


def _write_rows(documents: ParsedFolder, path: Path, max_chars: int) -> Path:
    rows_of = page_rows if path.stem == "pages" else partial(chunk_rows, max_chars=max_chars)
    rows = (row for name, document in documents for row in rows_of(encodable(name), document))
    unfinished = path.with_name(f".{path.name}")  # half a data set must not pass for a whole one
    try:
        if path.suffix == ".parquet":
            write_parquet(unfinished, rows, path.stem)
        else:
            write_json_lines(unfinished, rows)
        return unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _write_files(documents: ParsedFolder, folder: Path, kind: str) -> int:
    count = 0
    for name, document in documents:
        for suffix, content in _files(document, kind):
            path = folder / (name + suffix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            count += 1
    return count


def _files(document: Document, kind: str) -> Iterator[tuple[str, bytes]]:
    if kind == "graph":
        yield ".graph.json", msgspec.json.encode(node_link_data(document)) + b"\n"
    else:
        for number, text in enumerate(tables_as_csv(document), 1):
            yield f".table-{number}.csv", text.encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
