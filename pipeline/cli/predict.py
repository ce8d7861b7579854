"""ernie-layout predict"""

from pathlib import Path
from typing import Any

import click

from ..batch import run_batch
from ..extras import require
from ..tasks.examples import TaskName
from ..tasks.prediction import SUMMARY
from ..tasks.stage import PredictStage
from ..tasks.text import Order
from .evaluate import model_option, open_spec, order_option, task_option
from .options import (
    device_option,
    document_options,
    finish,
    format_option,
    inputs_argument,
    output_option,
    run_options,
)


@click.command("predict")
@inputs_argument
@model_option
@output_option
@task_option
@click.option("-q", "--question", "questions", multiple=True, help="Asked of every file, for qa. May be repeated.")
@order_option
@device_option
@format_option
@document_options
@run_options
def command(
    inputs: tuple[str, ...],
    model: Path,
    output: str,
    task: TaskName | None,
    questions: tuple[str, ...],
    order: Order | None,
    device: str | None,
    **options: Any,
) -> None:
    """Run a fine-tuned model over files and folders.

    For sub/a.pdf, DIR gets what `parse` writes and sub/a.pdf.prediction.json. predictions.csv has a row for each file.
    """
    require("model")
    spec = open_spec(model, task, order)
    if spec.task == "qa" and not questions:
        raise click.UsageError(f"{model} answers questions: give at least one --question")
    if spec.task != "qa" and questions:
        raise click.UsageError(f"{model} was trained for --task {spec.task}, and takes no --question")
    stage = PredictStage(model.resolve(), spec, tuple(dict.fromkeys(questions)), device)
    summary = run_batch(inputs, output, stage=stage, **options)
    stage.summarise(summary, output)
    click.echo(f"Predictions: {output.rstrip('/')}/{SUMMARY}", err=True)
    finish(summary)
