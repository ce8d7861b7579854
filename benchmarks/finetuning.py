"""The fine-tuning runs of docs/training.md: python benchmarks/finetuning.py RUN -o DIR [more finetune options]"""

import json
import os
import random
import shlex
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click
from asking import FIELDS

from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.examples import Example

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
#: Each run's options for finetune, and for evaluate.
RUNS = {
    "funsd-file": ("--task tag --order file --attention bias --augment --epochs 10", ""),
    "funsd-raster": ("--task tag --order raster --attention bias --epochs 6", ""),
    "funsd-parser": ("--task tag --order parser --attention bias --epochs 6", ""),
    "funsd": ("--task tag --augment --epochs 8", ""),
    "sroie": ("--task extract --order file --attention bias --freeze 6 --epochs 1 --validation-share 0.05", ""),
    "ten-receipts-ask": ("--task extract --model ask", ""),
    "ten-receipts-layoutlm": ("--task extract", ""),
    "cord-r": (f"--task tag --model {SMALL_ENCODER} --batch-size 8 --learning-rate 3e-4 --epochs 8 --augment", ""),
    "kleister-nda": ("--task extract --model ask --max-windows 2 --freeze 8 --max-steps 400 --validate-every 100", ""),
    "kleister-short": ("--task extract --attention bias --freeze 6 --max-steps 150 --validation-share 0.02", ""),
    "funsd-questions": ("--task qa --attention bias --max-steps 350 --validation-share 0.02", ""),
    "kinds": ("--task classify --attention bias --freeze 9 --epochs 2 --pages 1", "--pages 1"),
}
DOCUMENTS_OF_A_KIND = 24


def words_file(example: Example, folder: Path) -> Path:
    """The data set's own transcription, as a file that the parser reads in place of running OCR."""
    text = example.text("file")
    words, boxes, page = [word.text for word in text.words], [word.box for word in text.words], text.pages[1]
    path = folder / f"{example.file.stem}.json"
    path.write_text(json.dumps({"words": words, "boxes": boxes, "width": page.width, "height": page.height}))
    return path


def label_file(path: Path, lines: Iterable[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(line, default=str) + "\n" for line in lines))
    return path


def receipts(data: Path, folder: Path, count: int | None = None) -> list[Path]:
    """SROIE as a user would label it. `count` training receipts are drawn at random."""
    sroie = open_data(data / "sroie", "extract")
    splits = {split: sroie.require(split) for split in ("train", "test")}
    if count:
        splits["train"] = random.Random(0).sample(splits["train"], count)
    return [
        label_file(
            folder / f"{split}.jsonl",
            ({"file": words_file(e, folder).name, "fields": e.fields} for e in examples),
        )
        for split, examples in splits.items()
    ]


def kinds(data: Path, folder: Path) -> list[Path]:
    """Documents labelled by the collection that they belong to. Every third is a test document."""

    def spread(items: list[Any]) -> list[Any]:
        return items[:: max(len(items) // DOCUMENTS_OF_A_KIND, 1)][:DOCUMENTS_OF_A_KIND]

    pdfs = {"article": "articles", "book or brochure": "layouts", "report": "tables", "contract": "kleister-nda"}
    files = {kind: spread(sorted((data / name).rglob("*.pdf"))) for kind, name in pdfs.items()}
    files["form"] = [words_file(e, folder) for e in spread(open_data(data / "funsd", "tag").require("train"))]
    files["receipt"] = [words_file(e, folder) for e in spread(open_data(data / "sroie", "extract").require("train"))]
    lines = [(n % 3 == 2, {"file": file, "label": kind}) for kind in files for n, file in enumerate(files[kind])]
    return [
        label_file(folder / f"{split}.jsonl", (line for held, line in lines if held == (split == "test")))
        for split in ("train", "test")
    ]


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
    (output / "labels").mkdir(parents=True, exist_ok=True)
    family = run.partition("-")[0]
    if prepare := {"sroie": receipts, "ten": partial(receipts, count=10), "kinds": kinds}.get(family):
        training, test = prepare(data, output / "labels")
    else:
        training = test = data / {"funsd": "funsd", "kleister": "kleister-nda"}.get(family, run)
    tuning, scoring = map(str.split, RUNS[run])
    if limit:
        scoring += "--limit", str(limit)
    if "ask" in tuning:
        (output / "labels/fields.json").write_text(json.dumps(FIELDS.get(run, FIELDS["sroie"])))
        more = ("--fields", str(output / "labels/fields.json"), *more)
    ernie_layout("finetune", "--data", training, "-o", output, *tuning, *more)
    ernie_layout("evaluate", "--data", test, "--model", output, "-o", output, *scoring)
    times = os.times()
    click.echo(f"CPU time: {(times.children_user + times.children_system) / 60:.1f} minutes", err=True)


if __name__ == "__main__":
    main()
