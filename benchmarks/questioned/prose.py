"""Running text, where only the words tell the answer: agreements, and reports about people and firms."""

import random

from .author import Author
from .sheet import Sheet, fact

_OPENINGS = (
    'This {kind} (this "Agreement") is made as of {effective}, by and between {a}, a {state} corporation ("{role}"), '
    'and {b}, with offices at {address} ("{other}").',
    "THIS AGREEMENT is entered into on {effective} between {a} and {b}, a company organized under the laws of {state}.",
    '{a}, having its principal place of business at {address} (the "{role}"), and {b} (the "{other}") agree as '
    "follows, effective {effective}.",
    'This {kind}, dated {effective} (the "Effective Date"), is between {a} ("{role}") and {b} ("{other}"). It replaces '
    "their letter of {earlier}.",
    "In consideration of my engagement by {a}, a {state} limited liability company, and its affiliates, I, {b}, agree:",
    "{effective}\n{b}\n{address}\nDear Sirs:\nYou have asked for information about {a} (together with its "
    'subsidiaries, the "{role}") in connection with a possible transaction.',
    'This {kind} is made this ___ day of ________ by and between {a} (the "{role}") and the undersigned.',
)
_CLAUSES = (
    "This Agreement shall be governed by and construed under the laws of the State of {law}, without regard to its "
    "rules on conflicts of law.|The validity and interpretation of this letter are subject to {law} law.|"
    "The laws of {law} apply to any dispute, and the courts sitting in {city} shall hear it.",
    "This Agreement shall remain in force for {term} from the Effective Date.|The term of this Agreement is {term}.|"
    "The obligations in this letter shall terminate {term} after the date hereof.|"
    "Unless ended sooner, this Agreement expires {term} from its date.",
    "Either party may terminate on {notice} written notice.|Notice of termination must be given {notice} in advance.",
    "The {other} shall pay a fee of {fee} for the services.|The price is {fee}, payable on delivery.",
    "For a period of {span} after leaving, the {other} shall not solicit any employee of the {role}.|"
    "All materials shall be returned within {span} of a request.|Records are kept for {span}.",
    "The {other} shall hold the information of the {role} in confidence, except as required by law.|"
    "Neither party may assign its rights without the consent of the other party.|"
    "If any provision is held invalid, the remaining terms continue in effect.",
    "Notices go to {firm}, counsel to the {role}, at {address}.|"
    "{firm} acts as adviser and is not bound by these terms.",
)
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
_COUNTS = (
    "one (1) year|two (2) years|three years|five (5) years|2 years|eighteen (18) months|12 months|six months|one year"
)


def agreement(rng: random.Random) -> Sheet:
    author = Author(rng, "en")
    author.date_format = author.pick("MMMM d, yyyy|MMMM d, yyyy|d MMMM yyyy|'the' d'th day of' MMMM, yyyy|M/d/yyyy")
    fake = author.fake
    values = {
        "kind": author.pick(
            "Services Agreement|Confidentiality Agreement|Licence|Supply Agreement|Employment Agreement"
        ),
        "a": fact("party", _with_comma(author)),
        "b": fact("party", _with_comma(author) if author.chance(0.65) else author.person()),
        "role": author.pick("Company|Supplier|Licensor|Disclosing Party|Employer"),
        "other": author.pick("Customer|Recipient|Contractor|Executive|Licensee"),
        "effective": fact("effective", author.day()),
        "earlier": author.day(-200),
        "state": fake.administrative_unit(),
        "law": fact(
            "law", rng.choice([fake.administrative_unit(), author.pick("New York|Delaware|California|England")])
        ),
        "term": fact("term", author.pick(_COUNTS)),
        "span": author.pick(_COUNTS + "|ten (10) days"),
        "notice": fact("notice", author.pick("thirty (30) days|60 days|two weeks")),
        "fee": fact("fee", author.money(author.number(author.price(90000)))),
        "address": ", ".join(author.address()),
        "city": fake.city(),
        "firm": author.company(),
    }
    opening = [values["kind"].upper(), rng.choice(_OPENINGS)] * author.chance(0.55)
    clauses = [author.pick(clause) for clause in rng.sample(_CLAUSES, rng.randint(2, 5))]
    return _page(rng, [paragraph.format(**values) for paragraph in opening + clauses])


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
    return _page(rng, [" ".join(sentences[:3]), " ".join(sentences[3:]), author.lorem.sentence()])


def _with_comma(author: Author) -> str:
    return author.company().replace(" Inc.", ", Inc.").replace(" LLC", author.pick(", LLC| LLC| Corporation"))


def _page(rng: random.Random, paragraphs: list[str]) -> Sheet:
    sheet, margin = Sheet(rng), rng.uniform(20, 80)
    y = rng.uniform(40, 450)
    for paragraph in paragraphs:
        y = sheet.write(paragraph, margin, y, sheet.width - 2 * margin) + sheet.gap(1.5)
    sheet.height = max(sheet.height, y + 30)
    return sheet
