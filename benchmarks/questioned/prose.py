"""Running text, where only the words tell the answer: reports about people and firms."""

import random

from .author import Author
from .sheet import Sheet, fact

_REPORTS = (
    "{name} was born in {birthplace} on {born}.|Born on {born} in {birthplace}, {name} grew up in {city}.",
    "{name} works as {job} at {employer}.|After years in {city}, {name} joined {employer} as {job}.",
    "The firm was founded in {founded} by {founder}.|{founder} started the business in {founded}, ahead of {rival}.",
    "It employs {staff} people at {count} sites.|Its {count} offices have a staff of {staff}.",
    "Sales rose from {before} to {revenue} last year.|Last year's revenue was {revenue}, against costs of {before}.",
    "The opening was put off because {reason}.|Because {reason}, the opening was delayed.",
    "The next meeting will be held in {venue} on {meeting}.|On {meeting} the board meets again, this time in {venue}.",
)
_REASONS = "the roof was not finished|a permit arrived late|heavy rain had closed the road|two suppliers went on strike"


def report(rng: random.Random) -> Sheet:
    author = Author(rng, "en")
    fake = author.fake
    facts = {
        "birthplace": fake.city(), "born": author.day(-14000), "job": fake.job().lower(), "employer": author.company(),
        "founded": author.code("19##"), "founder": author.person(), "staff": author.code("%##|%,###"),
        "revenue": author.code("$%#.#") + " million", "reason": author.pick(_REASONS), "venue": fake.city(),
        "meeting": author.day(40),
    }  # fmt: skip
    others = {"name": author.person(), "city": fake.city(), "rival": author.company(), "count": author.code("%#")}
    values = (
        {key: fact(key, value) for key, value in facts.items()} | others | {"before": author.code("$%.#") + " million"}
    )
    sentences = [author.pick(group).format(**values) for group in _REPORTS if author.chance(0.75)]
    return prose_page(rng, [" ".join(sentences[:3]), " ".join(sentences[3:]), author.lorem.sentence()])


def prose_page(rng: random.Random, paragraphs: list[str]) -> Sheet:
    sheet, margin = Sheet(rng), rng.uniform(20, 80)
    y = rng.uniform(40, 450)
    for paragraph in paragraphs:
        y = sheet.write(paragraph, margin, y, sheet.width - 2 * margin) + sheet.gap(1.5)
    sheet.height = max(sheet.height, y + 30)
    return sheet
