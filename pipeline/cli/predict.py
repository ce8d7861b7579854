"""ernie-layout predict"""

from typing import Any

import click

from ..batch import run_batch
from ..extras import require
from ..tasks.examples import TaskName
from ..tasks.locales import named_locale
from ..tasks.models import resolve
from ..tasks.sheets import SUMMARY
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


def _known_locale(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        return name if name is not None and named_locale(name) else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


locale_option = click.option(
    "--locale",
    callback=_known_locale,
    metavar="NAME",
    help="How to read 03/04/2024, 1.234 and $ where a document leaves that open, such as en_US or de_DE.",
)
xlsx_option = click.option("--xlsx", is_flag=True, help="Also write the sheets as predictions.xlsx.")
question_option = click.option(
    "-q", "--question", "questions", multiple=True, callback=_not_blank, help="Asked of every file. May be repeated."
)


@click.command("predict")
@inputs_argument
@model_option
@output_option
@task_option
@question_option
@locale_option
@xlsx_option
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
    locale: str | None,
    xlsx: bool,
    **options: Any,
) -> None:
    stage = PredictStage(resolve(model), spec, questions, device, locale)
    summary = run_batch(inputs, output, stage=stage, **options)
    doubtful = stage.summarise(summary, output, xlsx)
    click.echo(f"Predictions: {output.rstrip('/')}/{SUMMARY}", err=True)
    click.echo(f"For review: {doubtful} of {len(summary.records)} files", err=True)
    finish(summary)
