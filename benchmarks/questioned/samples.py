"""A document with one question about it, from a seed."""

import random
import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.spec import Field
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.tasks.values import find_values

from .agreements import agreement
from .forms import LABELS, form
from .invoices import invoice
from .prose import report
from .receipts import receipt, statement
from .sheet import LABELLED, Sheet

QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))
#: Each kind's share, and the share of its questions that are a printed label.
KINDS: dict[str, tuple[Callable[[random.Random], Sheet] | None, int, float]] = {
    "invoice": (invoice, 30, 0.05),
    "receipt": (receipt, 22, 0.04),
    "form": (form, 30, 1),
    "agreement": (agreement, 9, 0),
    "report": (report, 3, 0),
    "statement": (statement, 2, 0.2),
    "cord": (None, 4, 0),
}
OFF_TOPIC = (
    "What is the patient's blood type?|Who won the match?|What is the flight number?|What is the license plate?|"
    "What is the passport number?|Who is the landlord?|What is the interest rate?|What is the boiling point?|"
    "When does the warranty expire?|Who wrote the book?|What is the tracking number?|What is the wind speed?"
)


class Sample(NamedTuple):
    kind: str
    text: Text
    field: Field
    #: The answer's places, any one of which is right; for a field with many values, all are. Empty for no answer.
    places: list[range]


def sample(seed: str, cord: Sequence[Example]) -> Sample:
    rng = random.Random(seed)
    kind = rng.choices(list(KINDS), [share for _, share, _ in KINDS.values()])[0]
    draw, _, labelled = KINDS[kind]
    while True:
        text, facts = _drawn(draw(rng), rng) if draw else _from_cord(rng.choice(cord))
        key, field = _question(kind, facts, rng.random() < labelled, rng)
        positions = {word.index: position for position, word in enumerate(text.words)}
        found = [sorted(positions[index] for index in place) for place in facts.get(key, ()) if place]
        # An answer that the reading order tore apart cannot be pointed at.
        places = [range(place[0], place[-1] + 1) for place in found if place[-1] - place[0] < len(place)]
        if text.words and (places or (not found and rng.random() < 0.6)):
            return Sample(kind, text, field, places if field.many else _with_repeats(text, places, field))


def _drawn(sheet: Sheet, rng: random.Random) -> tuple[Text, dict[str, list[list[int]]]]:
    order: Any = "parser" if rng.random() < 0.75 else "raster"
    return Text.of_page(sheet.words, sheet.width, sheet.height, order), sheet.facts


def _from_cord(example: Example) -> tuple[Text, dict[str, list[list[int]]]]:
    text, facts = example.text("parser"), {}
    words = {word.index: word.text for word in text.words}
    for label, indices in example.mentions:  # an entity holds its label too: "TOTAL 45,000"
        if numbers := [index for index in indices if any(find_values(words[index], "amount"))]:
            facts[label] = [numbers[-1:]]
    return text, facts


def _question(kind: str, facts: dict[str, Any], labelled: bool, rng: random.Random) -> tuple[str, Field]:
    if rng.random() < 0.025:
        return "none", Field("text", False, rng.choice(OFF_TOPIC.split("|")))
    labels = [
        key.removeprefix(LABELLED) for key in facts if key.startswith(LABELLED) and re.search(r"[^\W\d]", key[6:])
    ]
    if labelled and labels:
        label = rng.choice(labels)
        if kind == "form" and rng.random() < 0.06:
            absent = [
                names for names in LABELS.values() if not re.search(names.replace(".", ""), " ".join(labels), re.I)
            ]
            label = rng.choice(rng.choice(absent or ["Blood type"]).split("|"))
        question = label if rng.random() < 0.7 else _worded(label.strip(" :").lower(), rng)
        return LABELLED + label, Field("text", False, question)
    choices = QUESTIONS[kind] or QUESTIONS["report"]
    key = rng.choices(list(choices), [weight for weight, _, _ in choices.values()])[0]
    _, value, wordings = choices[key]
    question = _worded(rng.choice(wordings.split("|")), rng)
    return key, Field("text" if value == "many" else value, value == "many", question)


def _worded(name: str, rng: random.Random) -> str:
    if name.endswith("?"):
        return name
    return rng.choices([f"What is the {name}?", f"what is the {name}", f"{name.capitalize()}?", name], [85, 5, 5, 5])[0]


def _with_repeats(text: Text, places: list[range], field: Field) -> list[range]:
    """Another place that spells the same is as right, except on a form, where the place is what is asked."""
    if not (field.question or "").endswith("?"):
        return places
    words = [word.text.casefold() for word in text.words]
    spellings = {tuple(words[place.start : place.stop]) for place in places}
    runs = (range(start, start + len(spelling)) for spelling in sorted(spellings) for start in range(len(words)))
    return [run for run in runs if tuple(words[run.start : run.stop]) in spellings and run.stop <= len(words)]
