"""ernie-layout encode"""

from typing import Any

import click

from ..batch import run_batch
from ..encoding import DEFAULT_MODEL, EncodeStage
from ..extras import require
from .options import batch_options, device_option, finish, inputs_argument, output_option


@click.command("encode")
@inputs_argument
@output_option
@click.option(
    "--model",
    metavar="NAME",
    default=DEFAULT_MODEL,
    show_default=True,
    help="An ERNIE-Layout checkpoint, or a LayoutLM, RoBERTa or BERT to start from: a folder or a hub id.",
)
@device_option
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16", "fp16"]),
    default="auto",
    help="Of the matrix products; vectors are stored in fp32.  [default: bf16 where the device has it]",
)
@batch_options
def command(
    inputs: tuple[str, ...], output: str, model: str, device: str | None, precision: str, **options: Any
) -> None:
    """Parse, then write a vector for every word and page.

    For sub/a.pdf, DIR gets what `parse` writes and sub/a.pdf.safetensors, which holds `words` (a row for each word, in
    the JSON's order) and `pages`. The default model has LayoutLM's pre-training, not ERNIE-Layout's.
    """
    require("model")
    finish(run_batch(inputs, output, stage=EncodeStage(model, device, precision), **options))
