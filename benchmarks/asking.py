"""Answers with no training, on four real sets: python benchmarks/asking.py -o DIR

DIR keeps the parsed files and the model's scores for each window, so a run that was stopped goes on where it was.
"""

import hashlib
import json
import os
import resource
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import quote

import click
import torch
from msgspec.structs import replace
from torch import nn

from ernie_layout.pipeline.identity import model_identity
from ernie_layout.pipeline.tasks import metrics
from ernie_layout.pipeline.tasks.asking.fields import as_fields, asking_for
from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.evaluation import open_checkpoint
from ernie_layout.pipeline.tasks.examples import Example, Split
from ernie_layout.pipeline.tasks.kinds import task_for
from ernie_layout.pipeline.tasks.models import ASKING_MODEL, load_spec, resolve
from ernie_layout.pipeline.tasks.parsing import with_words
from ernie_layout.pipeline.tasks.prediction import Prediction
from ernie_layout.pipeline.tasks.predictor import Predictor
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Order

TEXT_MODEL = "deepset/roberta-base-squad2"
CONFIDENT = 0.9
FIELDS: dict[str, dict[str, Any]] = {
    "invoices": {
        "invoice_number": "What is the invoice number?",
        "date": {"question": "What is the invoice date?", "type": "date"},
        "total": {"question": "What is the total?", "type": "amount"},
        "seller": "Who is the seller?",
    },
    "sroie": {
        "company": "What is the name of the company?",
        "date": {"question": "What is the date?", "type": "date"},
        "address": "What is the address?",
        "total": {"question": "What is the total?", "type": "amount"},
    },
    "funsd": {},
    "kleister-nda": {
        "effective_date": {"question": "What is the effective date of the agreement?", "type": "date"},
        "jurisdiction": "Which state's laws govern the agreement?",
        "party": {"question": "Who are the parties to the agreement?", "many": True},
        "term": {"question": "What is the term of the agreement?", "type": "duration"},
    },
}


class Row(NamedTuple):
    order: Order
    types: bool
    adapter: bool = False


ROWS = {
    "raster": Row("raster", types=False),
    "parser": Row("parser", types=False),
    "types": Row("parser", types=True),
    "adapter": Row("parser", types=True, adapter=True),
}


class Remembering:
    """A model that keeps its scores on disk."""

    def __init__(self, model: Any, folder: Path) -> None:
        self.model, self.config, self.folder = model, model.config, folder
        folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, **inputs: torch.Tensor) -> dict[str, torch.Tensor]:
        content = b"".join(inputs[name].cpu().numpy().tobytes() for name in ("input_ids", "bbox"))
        path = self.folder / hashlib.sha256(content).hexdigest()
        if not path.exists():
            unfinished = path.with_suffix(f".{os.getpid()}")
            torch.save(dict(self.model(**inputs)), unfinished)
            unfinished.replace(path)
        return torch.load(path)


class Int8Linear(nn.Module):
    """With a scale for each token and for each output."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.scales, self.bias = layer.weight.abs().amax(1) / 127, layer.bias
        self.weight = (layer.weight / self.scales[:, None]).round().to(torch.int8).T

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        rows = hidden.flatten(0, -2)
        scales = rows.abs().amax(1, keepdim=True) / 127
        product = torch._int_mm((rows / scales).round().to(torch.int8), self.weight)
        return torch.addcmul(self.bias, product * scales, self.scales).unflatten(0, hidden.shape[:-1])


def opened(model: str, spec: Spec, precision: str) -> Predictor:
    predictor = open_checkpoint(model, spec, None, exact=precision != "auto")[1]
    if precision == "int8":
        for parent in list(predictor.model.requires_grad_(False).ernie_layout.encoder.modules()):
            for name, layer in parent.named_children():
                if isinstance(layer, nn.Linear):
                    setattr(parent, name, Int8Linear(layer))
    return predictor


def report_speed(predictor: Predictor, spec: Spec, examples: Sequence[Example]) -> None:
    """The four questions about each one-page invoice, with the model loaded and the page parsed."""
    single, seconds = [example for example in examples if len(example.text(spec.order).pages) == 1], []
    for example in [single[0], *single]:
        start = time.perf_counter()
        predictions("invoices", [example], predictor, spec, types=True)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    times = f"median {median(seconds[1:]):.2f} s, longest {max(seconds[1:]):.2f} s"
    click.echo(f"{len(single)} one-page invoices: {times}; the process peaked at {peak:,.0f} MB")


def labelled(name: str, split: Split, limit: int | None, output: Path) -> list[Example]:
    folder = Path(os.environ["ERNIE_LAYOUT_DATA"], name)
    if name == "invoices":
        truths = {file: json.loads(file.with_suffix(".truth.json").read_bytes()) for file in folder.glob("*.pdf")}
        examples = [
            Example(file, fields={field: (value,) for field, value in truth["fields"].items()})
            for file, truth in sorted(truths.items())
        ]
    else:
        examples = open_data(folder, "qa" if name == "funsd" else "extract").require(split)
    examples, failures = with_words(examples[:limit], output / "parsed" / name, workers=1)
    for failure in failures:
        click.echo(failure, err=True)
    return examples


def predictions(
    name: str, examples: Sequence[Example], predictor: Predictor, spec: Spec, types: bool
) -> list[Prediction]:
    if FIELDS[name]:
        fields = as_fields(FIELDS[name])
        spec = asking_for({n: field if types else replace(field, kind="text") for n, field in fields.items()}, spec)
    task = task_for(spec)
    return [task.predict(predictor, e.text(spec.order), None, [q.text for q in e.questions]) for e in examples]


def score(name: str, examples: Sequence[Example], predicted: Sequence[Prediction]) -> metrics.Scores:
    given = [prediction.values() for prediction in predicted]
    if name == "funsd":
        pairs = [(q.answers, g.get(q.text, [""])[0]) for e, g in zip(examples, given, strict=True) for q in e.questions]
        return metrics.anls([truths for truths, _ in pairs], [answer for _, answer in pairs])
    scores = (metrics.kleister_f1 if name == "kleister-nda" else metrics.field_f1)([e.fields for e in examples], given)
    return {"fields right": scores["recall"]} | scores if name == "invoices" else scores


def judged(name: str, examples: Sequence[Example], predicted: Sequence[Prediction]) -> Iterator[tuple[float, bool]]:
    """Each answer's confidence, and whether it is right: for FUNSD, exactly."""
    for example, prediction in zip(examples, predicted, strict=True):
        for span in prediction.spans:
            alone = changed(example, questions=tuple(q for q in example.questions if q.text == span.label))
            scores = score(name, [alone], [replace(prediction, spans=(span,))])
            yield span.confidence, scores.get("precision", scores.get("anls")) == 1


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True)
@click.option("--row", "rows", type=click.Choice(list(ROWS)), multiple=True, default=list(ROWS))
@click.option("--set", "sets", type=click.Choice(list(FIELDS)), multiple=True, default=list(FIELDS))
@click.option("--split", type=click.Choice(["train", "test"]), default="test", help="Study faults on train.")
@click.option("--limit", type=int, help="Only the first documents of each set.")
@click.option("--model", "adapted", default=ASKING_MODEL, help="The model of the last row.")
@click.option("--precision", type=click.Choice(["auto", "fp32", "int8"]), default="auto", help="auto: bf16 if fast.")
@click.option("--speed", is_flag=True, help="Time the invoices, and score nothing.")
def main(
    output: Path,
    rows: list[str],
    sets: list[str],
    split: Split,
    limit: int | None,
    adapted: str,
    precision: str,
    speed: bool,
) -> None:
    data = {name: labelled(name, split, limit, output) for name in (["invoices"] if speed else sets)}
    for label in rows:
        row = ROWS[label]
        model = resolve(adapted if row.adapter else TEXT_MODEL)
        # The text model finds no answer to most questions about a form, so it does better when it must give one.
        spec = replace(load_spec(model), order=row.order, abstains=row.adapter)
        predictor = opened(model, spec, precision)
        if speed:
            report_speed(predictor, spec, data["invoices"])
            continue
        predictor.model = Remembering(predictor.model, output / precision / quote(model_identity(model), safe=""))
        for name, examples in data.items():
            predicted = predictions(name, examples, predictor, spec, row.types)
            answers = list(judged(name, examples, predicted))
            sure = [right for confidence, right in answers if confidence > CONFIDENT]
            scores = ", ".join(f"{key} {value:.3f}" for key, value in score(name, examples, predicted).items())
            click.echo(f"{label:8}{name:13}{scores}")
            click.echo(f"{'':21}above {CONFIDENT}: {len(sure)} of {len(answers)} answers, {sum(sure)} right")


if __name__ == "__main__":
    main()
