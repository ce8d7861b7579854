"""ernie-layout export"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from ernie_layout.parser import Document
from ernie_layout.parser.interop import chunks, node_link_data, tables_as_csv, tables_as_xlsx
from ernie_layout.parser.interop.chunking import MAX_CHARS

from ..batch.store import STATE
from ..extras import MissingExtraError, require
from ..files import replacing
from ..integrations.parsed_folder import ParsedFolder
from ..integrations.rows import Row, chunk_rows, field_rows, page_rows, write_json_lines, write_parquet
from ..perplexity.results import encodable
from .options import COUNT, output_option

SUFFIXES = {"csv": r"\.table-\d+\.csv", "xlsx": r"\.xlsx", "graph": r"\.graph\.json"}
T = TypeVar("T")
RowsOf = Callable[[str, Document], Iterator[Row]]


@click.command("export")
@click.argument("parsed", type=click.Path(exists=True, file_okay=False, path_type=Path))
@output_option
@click.option("--format", "kind", type=click.Choice(["jsonl", "parquet", "csv", "xlsx", "graph"]), required=True)
@click.option(
    "--rows",
    type=click.Choice(["pages", "chunks", "fields"]),
    default="pages",
    show_default=True,
    help="For jsonl and parquet.",
)
@click.option("--max-chars", type=COUNT, metavar="N", help=f"Length of a chunk.  [default: {MAX_CHARS}]")
@click.option("--max-tokens", type=COUNT, metavar="N", help="Length of a chunk, as --tokenizer counts.")
@click.option("--tokenizer", metavar="NAME", help="A model on the hub, its folder, or its tokenizer.json.")
@click.option(
    "--overlap",
    type=click.IntRange(min=0),
    metavar="N",
    default=0,
    help="Characters or tokens that a chunk repeats from the one before.",
)
@click.option("--markdown", is_flag=True, help="Write a chunk's text as Markdown.")
@click.option(
    "--check-inputs/--no-check-inputs",
    default=True,
    show_default=True,
    help="Leave out documents whose input has since been changed or deleted.",
)
def command(parsed: Path, output: str, kind: str, rows: str, check_inputs: bool, **cutting: Any) -> None:
    """Turn a folder that `parse` wrote into a data set, tables or graphs.

    \b
    jsonl, parquet  DIR/pages.*, DIR/chunks.* or DIR/fields.*, for datasets.load_dataset
    csv             DIR/sub/a.pdf.table-1.csv and so on
    xlsx            DIR/sub/a.pdf.xlsx, with a sheet for each table
    graph           DIR/sub/a.pdf.graph.json, for networkx.node_link_graph
    """
    if extra := {"parquet": "parquet", "xlsx": "tables"}.get(kind):
        require(extra)
    rows_of = _chunk_rows(**cutting) if rows == "chunks" else {"pages": page_rows, "fields": field_rows}[rows]
    if "://" in output:
        raise click.BadParameter("export writes to a local folder", param_hint="--output")
    documents, folder = ParsedFolder(parsed, check_inputs), Path(output)
    if not documents.names:
        raise click.UsageError(f"{parsed} holds no parsed document. Run `ernie-layout parse INPUT -o DIR` first.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if kind in ("jsonl", "parquet"):
            click.echo(_write_rows(documents, folder / f"{rows}.{kind}", rows_of))
        else:
            click.echo(f"Files written to {folder}: {_write_files(documents, folder, kind, parsed):,}")
    except OSError as error:
        raise click.ClickException(f"cannot write to {folder}: {error}") from error
    for cause in [*(f"{name}: its input is gone" for name in documents.deleted), *documents.problems]:
        click.echo(f"left out: {encodable(cause)}", err=True)
    if all_gone := len(documents.deleted) == len(documents.names):
        click.echo("No input was found. If they are elsewhere, pass --no-check-inputs.", err=True)
    if documents.problems or all_gone:
        sys.exit(1)


def _chunk_rows(tokenizer: str | None, **cutting: Any) -> RowsOf:
    if (tokenizer is None) != (cutting["max_tokens"] is None):
        raise click.UsageError("--max-tokens and --tokenizer go together")
    cutting["tokenizer"] = tokenizer and _token_counter(tokenizer)
    try:
        chunks(Document((), ()), **cutting)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    return partial(chunk_rows, **cutting)


def _token_counter(name: str) -> Callable[[str], int]:
    """It counts the special tokens too, as the model's limit does."""
    if not find_spec("tokenizers"):
        raise MissingExtraError("model", "tokenizers")
    from tokenizers import Tokenizer

    path = Path(name, "tokenizer.json") if Path(name).is_dir() else Path(name)
    try:
        tokenizer = Tokenizer.from_file(str(path)) if Path(name).exists() else Tokenizer.from_pretrained(name)
    except Exception as error:  # the library raises nothing narrower
        raise click.BadParameter(f"cannot load {name}: {error}", param_hint="--tokenizer") from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text))


def _each(documents: ParsedFolder, convert: Callable[[str, Document], Iterator[T]]) -> Iterator[T]:
    """A document that cannot be converted is reported, and gives nothing."""
    for name, document in documents:
        try:
            yield from list(convert(name, document))
        except ValueError as error:
            documents.problems.append(f"{name}: {error}")


def _write_rows(documents: ParsedFolder, path: Path, rows_of: RowsOf) -> Path:
    rows = _each(documents, lambda name, document: rows_of(encodable(name), document))
    with replacing(path) as unfinished:
        if path.suffix == ".parquet":
            write_parquet(unfinished, rows, path.stem)
        else:
            write_json_lines(unfinished, rows)
    return path


def _write_files(documents: ParsedFolder, folder: Path, kind: str, parsed: Path) -> int:
    """Then removes what an earlier export of these documents wrote, and this one did not."""
    written = set()
    for name, content in _each(documents, partial(_files, kind)):
        with replacing(folder / name) as unfinished:
            unfinished.write_bytes(content)
        written.add(name)
    listing = folder / STATE / f"{kind}-{hashlib.sha256(os.fsencode(parsed.resolve())).hexdigest()[:16]}"
    ours = {*documents.names, *(json.loads(listing.read_bytes()) if listing.is_file() else ())}
    for path in list(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (match := re.fullmatch(f"(.+){SUFFIXES[kind]}", name)) and match[1] in ours and name not in written:
            path.unlink()
    with replacing(listing) as unfinished:
        unfinished.write_text(json.dumps(documents.names))
    return len(written)


def _files(kind: str, name: str, document: Document) -> Iterator[tuple[str, bytes]]:
    if kind == "graph":
        yield f"{name}.graph.json", msgspec.json.encode(node_link_data(document)) + b"\n"
    elif kind == "csv":
        for number, text in enumerate(tables_as_csv(document), 1):
            yield f"{name}.table-{number}.csv", text.encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
    elif workbook := tables_as_xlsx(document):
        yield f"{name}.xlsx", workbook
