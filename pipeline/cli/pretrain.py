"""ernie-layout pretrain"""

from dataclasses import fields, replace
from functools import partial
from typing import Any

import click

from ..extras import require
from ..pretraining.recipe import PRESETS, TASKS, Recipe, Running
from .options import COUNT, device_option, document_options, finish, inputs_argument, order_option, output_option

SHARE = click.FloatRange(0, 1, max_open=True)


@click.command("pretrain")
@inputs_argument
@output_option
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    default="base",
    show_default=True,
    help="tiny and small start from random weights, base and large (the paper's) from RoBERTa.",
)
@click.option("--model", metavar="NAME", help="Start from this LayoutLM, RoBERTa, BERT or ERNIE-Layout instead.")
@click.option("--visual", metavar="NAME", help="A transformers ResNet, a Detectron2 checkpoint file, or 'random'.")
@click.option("--tokenizer", metavar="NAME", help="The vocabulary for a start from random weights.")
@click.option("--attention", type=click.Choice(["plain", "bias", "disentangled"]), help="[default: disentangled]")
@click.option("--rop/--no-rop", default=True, help="Reading Order Prediction.")
@click.option("--rrp/--no-rrp", default=True, help="Replaced Regions Prediction.")
@click.option("--mvlm/--no-mvlm", default=True, help="Masked Visual-Language Modelling.")
@click.option("--tia/--no-tia", default=True, help="Text-Image Alignment.")
@order_option
@click.option("--max-length", type=click.IntRange(min=3), metavar="N", help="Text tokens in a window.")
@click.option("--batch-size", type=COUNT, metavar="N", help="Pages in an optimiser step, over all processes.")
@click.option("--epochs", type=COUNT, metavar="N", help="Passes over the pages.  [default: 20]")
@click.option("--max-steps", type=COUNT, metavar="N", help="Optimiser steps, instead of --epochs.")
@click.option("--learning-rate", type=click.FloatRange(0, min_open=True), metavar="RATE", help="The peak rate.")
@click.option("--holdout", type=SHARE, metavar="SHARE", help="Keep this share of the documents for evaluation.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="[default: 0]")
@device_option
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16", "fp16"]),
    help="Mixed precision.  [default: bf16 on a GPU, fp32 on a CPU]",
)
@click.option("--micro-batch", type=COUNT, metavar="N", help="Pages at once in a process.  [default: up to 8]")
@click.option("--gradient-checkpointing", is_flag=True, help="Save memory by computing each layer twice.")
@click.option("--loader-workers", type=click.IntRange(min=0), metavar="N", help="Processes that make examples.")
@click.option("--log-every", type=COUNT, metavar="STEPS", help="[default: 10]")
@click.option("--save-every", type=COUNT, metavar="STEPS", help="[default: 500]")
@click.option("--eval-every", type=COUNT, metavar="STEPS", help="[default: 500]")
@click.option("--cache", type=click.Path(file_okay=False), help="For the parsed pages.  [default: in DIR.private]")
@document_options
def command(inputs: tuple[str, ...], output: str, preset: str, **options: Any) -> None:
    """Pre-train a model on a folder of documents.

    DIR gets the checkpoint and log.jsonl. The same command resumes an interrupted run. For several GPUs or machines,
    start it with `torchrun ... -m ernie_layout.pipeline.cli pretrain` or `accelerate launch -m ...`.
    """

    def given(record: type) -> dict[str, Any]:
        values = {field.name: options.pop(field.name, None) for field in fields(record)}
        return {name: value for name, value in values.items() if value is not None}

    tasks = tuple(task for task in TASKS if options.pop(task))
    if not tasks:
        raise click.UsageError("all four tasks are switched off")
    if "://" in output:
        raise click.UsageError("pretrain writes to a local or mounted folder, not to a URL")
    chosen = given(Recipe)
    if "model" in chosen:  # it brings its own sizes and vocabulary
        chosen = {"tokenizer": None, "sizes": {}, "image_size": None, "visual": Recipe.visual} | chosen
    if chosen.get("visual") == "random":
        chosen["visual"] = None
    recipe, running = replace(PRESETS[preset], tasks=tasks, **chosen), Running(**given(Running))

    require("model")
    click.echo(f"Loading {recipe.model or f'the {preset} preset'}.", err=True)
    from ..pretraining.run import pretrain

    if summary := pretrain(inputs, output, recipe, running, say=partial(click.echo, err=True), **options):
        click.echo(f"The checkpoint is in {output}, and its losses in log.jsonl.", err=True)
        finish(summary)
