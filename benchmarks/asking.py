"""`ask` with its defaults on five real sets, or its CPU time: python benchmarks/asking.py -o DIR [--speed]

DIR keeps the parsed files.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click
import torch
from cpu_time import cpu_seconds
from msgspec.structs import replace
from score_fields import score_fields

from ernie_layout.parser import parse
from ernie_layout.pipeline.tasks import metrics, prediction
from ernie_layout.pipeline.tasks.asking.fields import as_fields, asking_for
from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.evaluation import open_checkpoint
from ernie_layout.pipeline.tasks.examples import Example, Split
from ernie_layout.pipeline.tasks.kinds import task_for
from ernie_layout.pipeline.tasks.models import ASKING_MODEL, load_spec
from ernie_layout.pipeline.tasks.parsing import with_words
from ernie_layout.pipeline.tasks.prediction import Prediction
from ernie_layout.pipeline.tasks.predictor import Predictor
from ernie_layout.pipeline.tasks.review import SURE
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Text

FIELDS: dict[str, Any] = {
    "einvoices": "invoice",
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
#: Fields that a document is taken to lack unless it has one of these words. Each has a tempting neighbour.
ABSENT = {
    "What is the IBAN?": ("iban",),
    "What is the due date?": ("due", "fällig", "zahlbar", "bis", "verval", "term"),
    "What is the order number?": ("order", "bestell", "auftrag", "p.o", "po", "p/o", "ref"),
    "When does the warranty end?": ("warrant", "garantie"),
    "What is the tracking number?": ("tracking", "sendung"),
    "What is the total weight?": ("weight", "gewicht", "kg"),
    "What is the customer's date of birth?": ("birth", "geb"),
    "Who is the notary?": ("notar",),
}


def labelled(name: str, split: Split, limit: int | None, output: Path) -> list[Example]:
    folder = Path(os.environ["ERNIE_LAYOUT_DATA"], name)
    if name.endswith("invoices"):
        truths = {file: json.loads(file.with_suffix(".truth.json").read_bytes()) for file in folder.glob("*.pdf")}
        examples = [
            Example(file, fields={field: (value,) for field, value in truth["fields"].items()})
            for file, truth in sorted(truths.items())
        ]
    else:
        examples = open_data(folder, "qa" if name == "funsd" else "extract").require(split)
    return with_words(examples[:limit], output / "parsed" / name)[0]


def asked(predictor: Predictor, spec: Spec, fields: Any, text: Text) -> Prediction:
    return task_for(asking_for(as_fields(fields), spec)).predict(predictor, text, None)


def score(name: str, examples: Sequence[Example], predicted: Sequence[Prediction]) -> metrics.Scores:
    given = [own.values() for own in predicted]
    if name == "funsd":
        pairs = [(q.answers, g.get(q.text, [""])[0]) for e, g in zip(examples, given, strict=True) for q in e.questions]
        return metrics.anls([truths for truths, _ in pairs], [answer for _, answer in pairs])
    scores = (metrics.kleister_f1 if name == "kleister-nda" else metrics.field_f1)([e.fields for e in examples], given)
    return {"fields right": scores["recall"]} | scores if name == "invoices" else scores


def sure_answers(name: str, examples: Sequence[Example], predicted: Sequence[Prediction]) -> Iterator[bool]:
    """For each answer whose confidence sends no file to review, whether it is right: for FUNSD, exactly."""
    for example, own in zip(examples, predicted, strict=True):
        for span in own.spans:
            if span.confidence >= SURE:
                alone = changed(example, questions=tuple(q for q in example.questions if q.text == span.label))
                scores = score(name, [alone], [replace(own, spans=(span,))])
                yield scores.get("precision", scores.get("anls")) == 1


def invented(ask: Callable[[Any, Text], Prediction], texts: Sequence[Text]) -> Iterator[bool]:
    for text in texts:
        words = [word.text.casefold() for word in text.words]
        lacking = [question for question, signs in ABSENT.items() if not any(word.startswith(signs) for word in words)]
        given = ask(lacking, text).values() if lacking else {}
        yield from (question in given for question in lacking)


def report_speed(predictor: Predictor, spec: Spec, examples: Sequence[Example]) -> None:
    """On one thread, beside a question to the question-answering model for each field, on four windows at most."""
    torch.set_num_threads(1)
    fields = as_fields("invoice")
    questions = {name: {"question": own.question, "type": own.kind} for name, own in fields.items() if not own.columns}
    one_by_one = partial(asked, changed(predictor, reader=None), replace(spec, max_windows=4), questions)
    single = [example for example in examples if len(example.text(spec.order).pages) == 1]
    seconds: list[list[float]] = []
    for example in [single[0], *single]:
        text = example.text(spec.order)
        seconds.append([])
        for work in (
            partial(parse, example.file),
            partial(asked, predictor, spec, "invoice", text),
            partial(one_by_one, text),
        ):
            start = cpu_seconds()
            work()
            seconds[-1].append(cpu_seconds() - start)
    parsing, reading, asking = (median(column) for column in zip(*seconds[1:], strict=True))
    click.echo(
        f"{len(single)} one-page invoices, median CPU seconds: one pass {reading:.3f}, a question for each field "
        f"{asking:.2f}, ratio {reading / asking:.3f}. With parsing, which takes {parsing:.3f}: "
        f"{(reading + parsing) / (asking + parsing):.3f}"
    )


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True)
@click.option("--set", "sets", type=click.Choice(list(FIELDS)), multiple=True, default=list(FIELDS))
@click.option("--split", type=click.Choice(["train", "test"]), default="test", help="Study faults on train.")
@click.option("--limit", type=int, help="Only the first documents of each set.")
@click.option("--speed", is_flag=True, help="Time the invoices, and score nothing.")
def main(output: Path, sets: list[str], split: Split, limit: int | None, speed: bool) -> None:
    spec = load_spec(ASKING_MODEL)
    predictor = open_checkpoint(ASKING_MODEL, spec, None)[1]
    ask = partial(asked, predictor, spec)
    if speed:
        return report_speed(predictor, spec, labelled("invoices", split, limit, output))
    for name in sets:
        examples = labelled(name, split, limit, output)
        texts = [example.text(spec.order) for example in examples]
        pairs = zip(examples, texts, strict=True)
        predicted = [
            ask(wanted, text) if (wanted := FIELDS[name] or [q.text for q in e.questions]) else Prediction(task="qa")
            for e, text in pairs
        ]
        if name == "einvoices":
            for example, own in zip(examples, predicted, strict=True):
                (output / (example.file.name + prediction.SUFFIX)).write_bytes(prediction.dump(own))
            scores = score_fields(examples[0].file.parent, output)
        else:
            sure = list(sure_answers(name, examples, predicted))
            scores = score(name, examples, predicted) | {f"right of {len(sure)} sure answers": sum(sure) / len(sure)}
        if name in ("invoices", "sroie"):
            filled = list(invented(ask, texts))
            scores[f"filled of {len(filled)} absent fields"] = sum(filled) / len(filled)
        click.echo(
            f"{name}, {len(examples)} documents: " + ", ".join(f"{key} {own:.3f}" for key, own in scores.items())
        )


if __name__ == "__main__":
    main()
