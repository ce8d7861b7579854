"""ernie-layout ask"""

from typing import Any

import click
from msgspec.structs import replace

from ..extras import require
from ..tasks.asking.fields import asking_for, read_fields
from ..tasks.models import ASKING_MODEL, MAX_WINDOWS, answers_questions
from ..tasks.text import Order
from .evaluate import fields_option, open_spec, order_option
from .options import COUNT, device_option, document_options, format_option, inputs_argument, output_option, run_options
from .predict import locale_option, predict_all, question_option, xlsx_option


@click.command("ask")
@inputs_argument
@output_option
@question_option
@fields_option
@locale_option
@xlsx_option
@click.option(
    "--model",
    metavar="M",
    default=ASKING_MODEL,
    help="A question-answering model: a folder or a hub id.  [default: our own reader, and RoBERTa]",
)
@click.option(
    "--max-windows", type=COUNT, metavar="N", help=f"Read at most N windows for a question.  [default: {MAX_WINDOWS}]"
)
@order_option
@device_option
@format_option
@document_options
@run_options
def command(
    model: str,
    questions: tuple[str, ...],
    fields: str | None,
    max_windows: int | None,
    order: Order | None,
    **options: Any,
) -> None:
    """Answer questions about files and folders, with no training.

    For sub/a.pdf, DIR gets what `parse` writes and sub/a.pdf.prediction.json. predictions.csv has a row for each file,
    and says which need a person's review. Line items go to items.csv.
    """
    if not questions and not fields:
        raise click.UsageError("give at least one --question, or --fields")
    named = read_fields(fields) if fields else {}
    require("model")
    spec = open_spec(model, None, order)
    if not answers_questions(model):
        raise click.UsageError(f"{model} was trained for --task {spec.task} and answers no questions: use predict")
    spec = replace(spec, task="qa", labels=(), fields={}, max_windows=max_windows or spec.max_windows)
    unnamed = tuple(question for question in questions if question not in named)
    predict_all(model, asking_for(named, spec) if named else spec, unnamed, **options)
