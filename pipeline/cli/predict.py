"""ernie-layout predict"""

from typing import Any

import click

from ..batch import run_batch
from ..extras import require
from ..tasks.examples import TaskName
from ..tasks.models import resolve
from ..tasks.prediction import SUMMARY
from ..tasks.spec import Spec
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


def _not_blank(ctx: click.Context, param: click.Parameter, questions: tuple[str, ...]) -> tuple[str, ...]:
    if not all(map(str.strip, questions)):
        raise click.BadParameter("a question is empty")
    return tuple(dict.fromkeys(questions))


question_option = click.option(
    "-q", "--question", "questions", multiple=True, callback=_not_blank, help="Asked of every file. May be repeated."
)


@click.command("predict")
@inputs_argument
@model_option
@output_option
@task_option
@question_option
@order_option
@device_option
@format_option
@document_options
@run_options
def command(model: str, task: TaskName | None, questions: tuple[str, ...], order: Order | None, **options: Any) -> None:
    """Run a fine-tuned model over files and folders.

    For sub/a.pdf, DIR gets what `parse` writes and sub/a.pdf.prediction.json. predictions.csv has a row for each file.
    """
    require("model")
    spec = open_spec(model, task, order)
    if spec.task == "qa" and not questions:
        raise click.UsageError(f"{model} answers questions: give at least one --question")
    if spec.task != "qa" and questions:
        raise click.UsageError(f"{model} was trained for --task {spec.task}, and takes no --question")
    predict_all(model, spec, questions, **options)


def predict_all(
    model: str,
    spec: Spec,
    questions: tuple[str, ...],
    *,
    inputs: tuple[str, ...],
    output: str,
    device: str | None,
    **options: Any,
) -> None:
    stage = PredictStage(resolve(model), spec, questions, device)
    summary = run_batch(inputs, output, stage=stage, **options)
    stage.summarise(summary, output)
    click.echo(f"Predictions: {output.rstrip('/')}/{SUMMARY}", err=True)
    finish(summary)
