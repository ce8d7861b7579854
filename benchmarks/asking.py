"""Answers with no training, on four real sets: python benchmarks/asking.py -o DIR

DIR keeps the parsed files and the model's scores for each window, so a run that was stopped goes on where it was.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, NamedTuple

import click
import torch
from msgspec.structs import replace

from ernie_layout.pipeline.batch.stage import model_fingerprint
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
def main(output: Path, rows: list[str], sets: list[str], split: Split, limit: int | None, adapted: str) -> None:
    data = {name: labelled(name, split, limit, output) for name in sets}
    for label in rows:
        row = ROWS[label]
        model = resolve(adapted if row.adapter else TEXT_MODEL)
        spec = replace(load_spec(model), order=row.order)
        predictor = open_checkpoint(model, spec, None)[1]
        predictor.model = Remembering(predictor.model, output / "scores" / model_fingerprint(model))
        for name, examples in data.items():
            predicted = predictions(name, examples, predictor, spec, row.types)
            answers = list(judged(name, examples, predicted))
            sure = [right for confidence, right in answers if confidence > CONFIDENT]
            scores = ", ".join(f"{key} {value:.3f}" for key, value in score(name, examples, predicted).items())
            click.echo(f"{label:8}{name:13}{scores}")
            click.echo(f"{'':21}above {CONFIDENT}: {len(sure)} of {len(answers)} answers, {sum(sure)} right")


if __name__ == "__main__":
    main()
