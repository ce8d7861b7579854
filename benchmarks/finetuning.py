"""The fine-tuning runs of docs/training.md: python benchmarks/finetuning.py RUN -o DIR [more finetune options]"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
from asking import FIELDS

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
#: The options for finetune, by the data set's folder.
RUNS = {
    "funsd": "--task tag --augment --epochs 8",
    "cord-r": f"--task tag --model {SMALL_ENCODER} --batch-size 8 --learning-rate 3e-4 --epochs 8 --augment",
    "kleister-nda": "--task extract --model ask --max-windows 2 --freeze 8 --max-steps 400 --validate-every 100",
}


def ernie_layout(*arguments: object) -> None:
    click.echo(shlex.join(["ernie-layout", *map(str, arguments)]), err=True)
    subprocess.run([sys.executable, "-m", "ernie_layout.pipeline.cli", *map(str, arguments)], check=True)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("run", type=click.Choice(list(RUNS)))
@click.argument("more", nargs=-1, type=click.UNPROCESSED)
@click.option("-o", "--output", type=click.Path(path_type=Path, resolve_path=True), required=True)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path, resolve_path=True), envvar="ERNIE_LAYOUT_DATA", required=True
)
@click.option("--limit", type=int, help="Score only the first test documents.")
def main(run: str, more: tuple[str, ...], output: Path, data: Path, limit: int | None) -> None:
    """Fine-tune, then score the kept checkpoint on the test documents."""
    if "ask" in (options := RUNS[run].split()):
        (fields := output / "labels/fields.json").parent.mkdir(parents=True, exist_ok=True)
        fields.write_text(json.dumps(FIELDS[run]))
        options += "--fields", str(fields)
    ernie_layout("finetune", "--data", data / run, "-o", output, *options, *more)
    ernie_layout("evaluate", "--data", data / run, "--model", output, "-o", output, *("--limit", limit) * bool(limit))
    times = os.times()
    click.echo(f"CPU time: {(times.children_user + times.children_system) / 60:.1f} minutes", err=True)


if __name__ == "__main__":
    main()
