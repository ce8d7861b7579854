"""ernie-layout evaluate"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import click
from msgspec.structs import replace

from ..extras import require
from ..tasks.datasets import open_data
from ..tasks.examples import Split, TaskName
from ..tasks.spec import Spec
from ..tasks.text import Order
from .options import COUNT, device_option, document_options


def open_spec(model: Path, task: TaskName | None, order: Order | None) -> Spec:
    spec = Spec.load(model)
    if task not in (None, spec.task):
        raise click.UsageError(f"{model} was trained for --task {spec.task}, not {task}")
    return replace(spec, order=order or spec.order)


model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    required=True,
    help="A folder that finetune wrote.",
)
task_option = click.option("--task", type=click.Choice(get_args(TaskName)), help="[default: the model's]")
order_option = click.option("--order", type=click.Choice(get_args(Order)), help="Word order.  [default: the model's]")


@click.command("evaluate")
@model_option
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    required=True,
    help="Your labels as JSON Lines, or the folder of a known data set.",
)
@task_option
@click.option("--split", type=click.Choice(get_args(Split)), default="test", show_default=True, help="Of a data set.")
@click.option("--limit", type=COUNT, metavar="N", help="Score only the first N documents.")
@order_option
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write scores.json here, and keep the parsed files for the next time.",
)
@device_option
@document_options
def command(
    model: Path,
    data: Path,
    task: TaskName | None,
    split: Split,
    limit: int | None,
    order: Order | None,
    output: Path | None,
    device: str | None,
    **options: Any,
) -> None:
    """Score a fine-tuned model on labelled documents, and print the scores as JSON.

    A file that cannot be read counts as one in which nothing was found.
    """
    require("model")
    spec = open_spec(model, task, order)
    data_set = open_data(data, spec.task)
    examples = data_set.require(split if data.is_dir() else "test")[:limit]

    from transformers.utils.logging import disable_progress_bar

    from ..tasks.evaluation import evaluate, open_checkpoint
    from ..tasks.parsing import with_words

    disable_progress_bar()
    with TemporaryDirectory() as temporary:
        examples, failures = with_words(examples, (output or Path(temporary)) / "parsed", **options)
        for failure in failures:
            click.echo(failure, err=True)
        scores = evaluate(*open_checkpoint(model, spec, device, options["password"]), examples, data_set.name)
    facts = {"version": 1, "task": spec.task, "data": data_set.name, "order": spec.order, "documents": len(examples)}
    report = json.dumps(facts | {"scores": {name: round(score, 4) for name, score in scores.items()}}, indent=2)
    click.echo(report)
    if output:
        output.mkdir(parents=True, exist_ok=True)
        (output / "scores.json").write_text(report + "\n", encoding="utf-8")
    if failures:
        sys.exit(1)
