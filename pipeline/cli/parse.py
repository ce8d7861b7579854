"""ernie-layout parse"""

import os
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from ..batch import run_batch
from ..batch.engines import EngineChoice
from ..batch.errors import FileError
from ..batch.inputs import discover
from ..batch.job import Job
from ..batch.local import LocalExecutor
from ..batch.steps import fetch, problem_of
from .options import NAMED_FORMATS, batch_options, finish, inputs_argument, markdown_options

STANDARD_INPUT = "-"


@click.command("parse")
@inputs_argument
@click.option("-o", "--output", metavar="DIR", help="Folder for the results.  [default: print one file's Markdown]")
@markdown_options
@batch_options
def command(inputs: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Write the words, layout, tables and reading order of each file.

    INPUT is PDFs, images, office files, web pages, folders or fsspec URLs. For sub/a.pdf, DIR gets sub/a.pdf.json and
    sub/a.pdf.md, and a rerun skips what is finished. Without -o, the Markdown of one file is printed, or the --format
    that you name; - reads the file from standard input.
    """
    if (spec := find_spec("ernie_layout.parser.geometry.arrays")) and str(spec.origin).endswith(".py"):
        click.echo("The parser is not compiled, so it is slower. Install it again with a C compiler at hand.", err=True)
    if output is None:
        _print_one(inputs, **options)
    elif STANDARD_INPUT in inputs:
        raise click.UsageError("what comes from standard input is printed, so leave out -o and redirect it")
    else:
        finish(run_batch(inputs, output, **options))


def _print_one(inputs: tuple[str, ...], **options: Any) -> None:
    formats = tuple(dict.fromkeys(click.get_current_context().meta[NAMED_FORMATS])) or ("md",)
    if len(inputs) > 1 or os.path.isdir(inputs[0]):
        raise click.UsageError("a folder, or several files, need -o DIR")
    if len(formats) > 1 or options["split_pages"] or options["figures"] == "files" or options["executor"] != "local":
        raise click.UsageError("several formats, --split-pages, --figures files and --executor need -o DIR")
    of_a_batch = "formats", "workers", "force", "executor", "ray_address", "progress"
    job = Job.from_options(formats=formats, **{name: own for name, own in options.items() if name not in of_a_batch})
    shown = "standard input" if inputs[0] == STANDARD_INPUT else inputs[0]
    try:
        name, source = _read(inputs[0], job.settings.limits.file_bytes)
        with closing(LocalExecutor(job, options["workers"], 1)) as executor:
            result = EngineChoice(job.settings).where_needed(partial(executor.compute, name, source))
    except (FileError, OSError) as error:
        raise click.ClickException(f"{shown}: {error}") from error
    click.echo(result.outputs[f".{formats[0]}"], nl=False)
    if problem := problem_of(result):
        raise click.ClickException(f"{shown}: {problem}")
    for page, cause in result.unread.items():
        click.echo(f"unread: {shown}: page {page}: {cause}", err=True)


def _read(location: str, limit: int) -> tuple[str, Path | bytes]:
    if location == STANDARD_INPUT:
        return "input", sys.stdin.buffer.read(limit + 1)
    item, *others = discover(location)[0]
    if others:
        raise click.UsageError("a folder, or several files, need -o DIR")
    return item.name, fetch(item, limit)
