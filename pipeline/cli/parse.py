"""ernie-layout parse"""

from importlib.util import find_spec
from typing import Any

import click

from ..batch import run_batch
from .options import batch_options, finish, inputs_argument, markdown_options, output_option


@click.command("parse")
@inputs_argument
@output_option
@markdown_options
@batch_options
def command(inputs: tuple[str, ...], output: str, **options: Any) -> None:
    """Write the words, layout, tables and reading order of each file.

    INPUT is PDFs, images, folders or fsspec URLs. For sub/a.pdf, DIR gets sub/a.pdf.json and sub/a.pdf.md.
    A rerun skips what is finished.
    """
    if (spec := find_spec("ernie_layout.parser.geometry.arrays")) and str(spec.origin).endswith(".py"):
        click.echo("The parser is not compiled, so it is slower. Install it again with a C compiler at hand.", err=True)
    finish(run_batch(inputs, output, **options))
