"""ernie-layout evaluate"""

import json
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import click
from msgspec.structs import replace

from ..extras import require
from ..tasks.asking.fields import BUILT_IN, as_fields, asking_for, read_fields
from ..tasks.datasets import open_data
from ..tasks.examples import Split, TaskName, respelled
from ..tasks.models import ASKING_MODEL, load_spec
from ..tasks.spec import Spec
from ..tasks.text import Order
from ..training.private import PARSED, private_folder
from .options import COUNT, device_option, document_options


def open_spec(model: str, task: TaskName | None, order: Order | None) -> Spec:
    spec = load_spec(model)
    if task not in (None, spec.task):
        raise click.UsageError(f"{model} was trained for --task {spec.task}, not {task}")
    return replace(spec, order=order or spec.order)


def _fields_file(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name is not None and name not in BUILT_IN and not Path(name).is_file():
        raise click.BadParameter(f"{name!r} is no file, and the built-in fields are {' and '.join(BUILT_IN)}")
    return name


model_option = click.option(
    "--model",
    metavar="M",
    required=True,
    help=f"What finetune wrote, or a question-answering model: a folder, a hub id, or '{ASKING_MODEL}'.",
)
fields_option = click.option(
    "--fields",
    callback=_fields_file,
    metavar="FILE",
    help="'invoice', 'receipt', or a JSON file of fields: "
    '{"total": {"question": "What is the total?", "type": "amount"}}.',
)
task_option = click.option("--task", type=click.Choice(get_args(TaskName)), help="[default: the model's]")
order_option = click.option("--order", type=click.Choice(get_args(Order)), help="Word order.  [default: the model's]")


@click.command("evaluate")
@model_option
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    required=True,
    help="Your labels as CSV, XLSX or JSON Lines, or the folder of a known data set.",
)
@task_option
@fields_option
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
    model: str,
    data: Path,
    task: TaskName | None,
    fields: str | None,
    split: Split,
    limit: int | None,
    order: Order | None,
    output: Path | None,
    device: str | None,
    **options: Any,
) -> None:
    """Score a model on labelled documents, and print the scores as JSON.

    A file that cannot be read counts as one in which nothing was found.
    """
    require("model")
    spec = open_spec(model, None, order)
    asking = spec.task == "qa" and (task == "extract" or fields is not None)
    spec = spec if asking else open_spec(model, task, order)
    data_set = open_data(data, "extract" if asking else spec.task)
    given = read_fields(fields) if fields else {}
    examples = respelled(data_set.require(split if data.is_dir() else "test")[:limit], [*spec.labels, *given])
    if asking:
        # The labels give the fields' names and nothing else, since they are what is measured.
        names = dict.fromkeys(name for example in examples for name in example.fields)
        spec = asking_for(as_fields({name: {} for name in names}) | {n: given[n] for n in names if n in given}, spec)

    from transformers.utils.logging import disable_progress_bar

    from ..tasks.evaluation import evaluate, open_checkpoint
    from ..tasks.parsing import with_words
    from ..tasks.private import clear_of_documents

    disable_progress_bar()
    cache = output and output / "parsed"
    if output and (output / "config.json").is_file():  # a model's folder
        clear_of_documents(output, examples, partial(click.echo, err=True))
        cache = private_folder(output) / PARSED
    with TemporaryDirectory() as temporary:
        examples, failures = with_words(examples, cache or Path(temporary), **options)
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
