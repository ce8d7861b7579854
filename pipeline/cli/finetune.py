"""ernie-layout finetune"""

import sys
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import replace

from ..extras import require
from ..tasks.asking.fields import read_fields
from ..tasks.datasets import open_data
from ..tasks.datasets.files import read_json
from ..tasks.examples import TaskName
from ..tasks.models import ASKING_MODEL, answers_questions
from ..tasks.text import Order
from ..tasks.training.recipe import ABSENT_SHARE, ASKING, PRESETS, RECORD, Recipe
from .evaluate import fields_option
from .options import COUNT, device_option, document_options

DATA = click.Path(exists=True, path_type=Path)
POSITIVE = click.FloatRange(min=0, min_open=True)
_DEFAULT = Recipe()


def _setting(flag: str, text: str, **attributes: Any) -> Any:
    """An option that overrides one of the recipe's settings, whether a preset or the default gave it."""
    default = getattr(_DEFAULT, flag.split("/")[0].removeprefix("--").replace("-", "_"))
    return click.option(flag, default=None, help=text + f"  [default: {default}]" * (default is not None), **attributes)


def _earlier_recipe(model: str | None, output: Path) -> dict[str, Any] | None:
    """That of a run from the same model, which is resumed and so goes on as it began."""
    earlier = read_json(output / RECORD, dict[str, Any]).get("recipe", {}) if (output / RECORD).is_file() else {}
    return earlier if earlier.get("model") == (model or _DEFAULT.model) else None


@click.command("finetune")
@click.option("--task", type=click.Choice(get_args(TaskName)), required=True)
@click.option("--data", type=DATA, required=True, help="Labels as CSV, XLSX or JSON Lines, or a known data set.")
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", required=True)
@_setting("--model", f"A model to start from: a folder, a hub id, or '{ASKING_MODEL}'.", metavar="M")
@fields_option
@_setting("--max-windows", "The most that are read for a field, with a model that answers.", type=COUNT)
@click.option("--preset", type=click.Choice(list(PRESETS)), help="The paper's settings for that data set (Table 2).")
@_setting("--order", "Word order.", type=click.Choice(get_args(Order)))
@_setting("--attention", "[default: the model's own]", type=click.Choice(["plain", "bias", "disentangled"]))
@_setting("--images/--no-images", "Show the model the page.  [default: if it was trained with images]")
@_setting("--epochs", "Passes over the data.", type=POSITIVE)
@_setting("--max-steps", "Train for this many steps instead.", type=COUNT)
@_setting("--batch-size", "Windows in a step, over all devices.", type=COUNT)
@_setting("--learning-rate", "Its peak.", type=POSITIVE)
@_setting("--weight-decay", "AdamW's.", type=click.FloatRange(min=0))
@_setting("--freeze", "Keep the embeddings and this many layers fixed; -1 trains all.", type=click.IntRange(min=-1))
@_setting("--augment/--no-augment", "Move and stretch each page a little, and hide some tokens.")
@click.option(
    "--absent-share",
    type=click.FloatRange(0, 1),
    help=f"For extract: the share of documents that are also shown without one field.  [default: {ABSENT_SHARE}]",
)
@click.option(
    "--validation", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Labels to validate on."
)
@_setting(
    "--validation-share", "Held out when there are none.", type=click.FloatRange(0, 1, min_open=True, max_open=True)
)
@_setting("--validate-every", "In steps.  [default: once an epoch]", type=COUNT)
@_setting("--seed", "For new weights, the validation split, shuffling and dropout.", type=int)
@click.option("--force", is_flag=True, help="Start again, and replace the run in DIR.")
@device_option
@document_options
def command(
    task: TaskName,
    data: Path,
    output: Path,
    fields: str | None,
    preset: str | None,
    validation: Path | None,
    **options: Any,
) -> None:
    """Train a model for a task, and keep in DIR the checkpoint that does best on a validation split.

    Run the same command again to resume.
    """
    require("model")
    settings = {name: value for name in Recipe.__struct_fields__ if (value := options.pop(name, None)) is not None}
    if settings.get("freeze") == -1:
        settings["freeze"] = None
    data_set = open_data(data, task)
    data_set.require("train")  # a malformed line is reported before torch is loaded
    model = settings.get("model")
    earlier = None if options["force"] else _earlier_recipe(model, output)
    asking = task in ("qa", "extract") and bool(
        earlier.get("asking") if earlier else model and answers_questions(model)
    )
    if task == "extract" and not preset:
        settings.setdefault("absent_share", earlier.get("absent_share", 0.0) if earlier else ABSENT_SHARE)
    if (fields or "max_windows" in settings) and not (asking and task == "extract"):
        flag = "--fields" if fields else "--max-windows"
        raise click.UsageError(f"{flag} needs --task extract and a model that answers, such as --model {ASKING_MODEL}")
    recipe = replace(PRESETS[preset] if preset else ASKING if asking else _DEFAULT, asking=asking, **settings)

    from transformers.utils.logging import disable_progress_bar

    from ..tasks.training.run import finetune

    disable_progress_bar()  # one for each saved checkpoint would bury the scores
    record, failures = finetune(
        task,
        data_set,
        output,
        recipe,
        validation_data=open_data(validation, task) if validation else None,
        fields=read_fields(fields) if fields else {},
        say=partial(click.echo, err=True),
        **options,
    )
    best = record.best
    click.echo(f"Kept step {best.step} in {output}: validation {next(iter(best.scores))} {best.score:.4f}", err=True)
    if failures:
        sys.exit(1)
