"""The paper's three ideas, each with and without, on a small model: python benchmarks/experiments.py -o DIR [NAME...]

Every run keeps the checkpoint that is best on validation documents. A run that has its scores in DIR is not repeated.
"""

import json
import os
import random
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

import click
from questioned.forms import form
from questioned.invoices import invoice
from questioned.receipts import receipt
from reportlab.pdfgen.canvas import Canvas
from transformers import AutoModel, AutoTokenizer

from ernie_layout.pipeline.cli import main as ernie_layout

ENCODER, LAYERS = "sentence-transformers/all-MiniLM-L6-v2", 3
SEEDS = range(3)
TUNING = {
    "funsd": "--task tag --epochs 3 --learning-rate 3e-4",
    "cord-r": "--task tag --epochs 2 --batch-size 8 --learning-rate 3e-4",
}
PRETRAINING = "--attention bias --max-length 192 --batch-size 8 --max-steps 200 --learning-rate 3e-4 --ocr off"
#: The switches of each start. The first learns nothing, and gets the others' shorter windows.
OBJECTIVES = {"none": "--max-steps 1 --learning-rate 1e-12", "mvlm": "--no-rop --no-rrp --no-tia", "all": ""}
CONTRACTS, GENERATED_PAGES = 60, 450


class Run(NamedTuple):
    data: str
    options: str
    pretraining: str | None = None


RUNS = {
    **{
        f"{data}/{attention}": Run(data, f"--attention {attention}")
        for attention in ("bias", "plain", "disentangled")
        for data in TUNING
    },
    "funsd/bias-raster": Run("funsd", "--attention bias --order raster"),
    **{f"funsd/{start}": Run("funsd", "--no-images", start) for start in OBJECTIVES},
    **{f"funsd/{start}-image": Run("funsd", "--images", start) for start in OBJECTIVES},
}


def call(*arguments: object) -> None:
    ernie_layout([str(argument) for argument in arguments], standalone_mode=False)


def small_encoder(output: Path) -> Path:
    if not (folder := output / "encoder").exists():
        AutoModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS).save_pretrained(folder)
        AutoTokenizer.from_pretrained(ENCODER).save_pretrained(folder)
    return folder


def generated_pages(folder: Path) -> Path:
    """Forms, receipts and invoices, each word stretched to its box."""
    folder.mkdir(exist_ok=True)
    for number in range(GENERATED_PAGES):
        sheet = (form, form, receipt, invoice)[number % 4](random.Random(f"pretraining/{number}"))
        canvas = Canvas(str(folder / f"{number}.pdf"), (sheet.width, sheet.height), invariant=True)
        for word, (x0, y0, x1, y1) in sheet.words:
            text = canvas.beginText(x0, sheet.height - y1)
            text.setFont("Helvetica", y1 - y0)
            text.setHorizScale(100 * (x1 - x0) / canvas.stringWidth(word, "Helvetica", y1 - y0))
            text.textOut(word)
            canvas.drawText(text)
        canvas.save()
    return folder


def pretrained(objectives: str, data: Path, output: Path) -> Path:
    if not ((folder := output / f"pretrained-{objectives}") / "config.json").exists():
        contracts = sorted((data / "kleister-nda" / "documents").glob("*.pdf"))[:CONTRACTS]
        options = f"{PRETRAINING} {OBJECTIVES[objectives]} --workers 1".split()
        places = "-o", folder, "--cache", output / "pages", "--model", small_encoder(output)
        call("pretrain", *contracts, generated_pages(output / "generated"), *places, *options)
    return folder


def scores(name: str, seed: int, data: Path, output: Path) -> dict[str, Any]:
    run, folder = RUNS[name], output / name / f"seed-{seed}"
    if not (folder / "scores.json").exists():
        start = pretrained(run.pretraining, data, output) if run.pretraining else small_encoder(output)
        options = f"{TUNING[run.data]} {run.options} --seed {seed}".split()
        call("finetune", "--data", data / run.data, "--model", start, "-o", folder, *options)
        call("evaluate", "--data", data / run.data, "--model", folder, "-o", folder)
    validations = json.loads((folder / "training.json").read_bytes())["validations"]
    best = max(validation["scores"]["f1"] for validation in validations)
    return json.loads((folder / "scores.json").read_bytes())["scores"] | {"validation": best}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RUNS)))
@click.option("-o", "--output", type=click.Path(path_type=Path, resolve_path=True), required=True)
def main(names: tuple[str, ...], output: Path) -> None:
    data, rows = Path(os.environ["ERNIE_LAYOUT_DATA"]), []
    for name in names or RUNS:
        results = [scores(name, seed, data, output) for seed in SEEDS]
        columns = ([result[key] for result in results] for key in ("validation", "f1", "word_f1"))
        rows.append(f"| {name} | {' | '.join(f'{fmean(own):.3f} ± {stdev(own):.3f}' for own in columns)} |")
    click.echo("\n".join(["| Run | Validation F1 | Entity F1 | Word F1 |", "|---|--:|--:|--:|", *rows]))


if __name__ == "__main__":
    main()
