"""Invoices and credit notes in nine languages, with the dates, numbers and amounts that get mistaken for fields."""

import random

from .invoice_heads import bank_details, write_feet, write_head
from .invoice_items import write_items
from .invoice_sums import write_sums
from .pad import Pad
from .sheet import Sheet


def invoice_head(rng: random.Random) -> Sheet:
    """A first page that ends before the items. Who is who takes the longest to learn, and such a page costs little."""
    pad = Pad(rng)
    write_head(pad)
    if pad.author.chance(0.4):
        _write_terms(pad)
    write_feet(pad)
    return pad.sheets[0]


def letter_bill(rng: random.Random) -> Sheet:
    """Fees, dues or a subscription: a few amounts amid paragraphs, and no quantities."""
    pad = Pad(rng, is_letter=True)
    author = pad.author
    write_head(pad)
    for part in write_items, write_sums, _write_terms:
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            pad.write(author.prose(55), scale=rng.choice([1, 1, 0.8]))
        part(pad)
    pad.write(author.prose(55), scale=rng.choice([1, 0.7]))
    write_feet(pad)
    return pad.sheets[0]


def invoice(rng: random.Random) -> Sheet:
    """One of its pages."""
    pad = Pad(rng)
    author = pad.author
    top = [
        pad.seller,
        f"{author.say('title')} {author.say('numbered')} {pad.number}",
        f"{author.label('date')} {pad.date}",
    ]
    top = [part for part in top if author.chance(0.5)]
    pad.continuation = lambda: pad.write(author.pick("\n| - ").join(top))
    write_head(pad)
    terms_early = author.chance(0.15)
    for part in (write_items, write_sums)[:: -1 if author.chance(0.06) else 1]:
        if author.chance(0.08):
            pad.turn()
        part(pad)
        pad.chat(0.7)
        if terms_early:
            _write_terms(pad)
            terms_early = False
    _write_terms(pad)
    pad.chat()
    write_feet(pad)
    number = rng.choices(
        range(len(pad.sheets)), [len(sheet.words) + 100 * (sheet is pad.sheets[0]) for sheet in pad.sheets]
    )[0]
    sheet = pad.sheets[number]
    sheet.is_first = number == 0
    if author.chance(0.2):
        sheet.scan()
    return sheet


def _due_and_discount(pad: Pad) -> str:
    """Two dates, of which the one with the discount is not the due date."""
    clauses = [pad.filled("due_clause"), *(pad.filled("discount_clause") for _ in range(pad.rng.choice([0, 1, 1, 2])))]
    return pad.author.pick(", |; |. |\n").join(pad.rng.sample(clauses, len(clauses)))


def _write_terms(pad: Pad) -> None:
    author = pad.author
    for phrase, share in ("terms", 0.65), ("terms", 0.15), ("notes", 0.35), ("notes", 0.15):
        if author.chance(share):
            label = author.label("term") + author.pick(" |\n") if phrase == "terms" and author.chance(0.25) else ""
            text = " ".join([author.prose()] * author.chance(pad.chatter / 2) + [pad.filled(phrase)])
            if phrase == "terms" and author.chance(0.35):
                text = _due_and_discount(pad)
            pad.make_room(4)
            width = pad.width * pad.rng.choice([1, 1, 0.5])
            pad.y = pad.sheet.write(label + text, pad.left, pad.y + pad.sheet.gap(), width)
    if author.chance(0.12):  # a plan of payments
        rows = [[author.say("term"), author.say("due"), author.say("payable")], [author.prose(14), pad.due, ""]]
        pad.make_room(6)
        pad.y = pad.sheet.table(rows, pad.left, pad.y + pad.sheet.gap(), [pad.width * n for n in (0.5, 0.25, 0.25)], 2)
    if author.chance(0.25):
        pairs = bank_details(pad) + author.some(
            (0.4, (author.label("reference"), author.code())),
            (0.3, (author.label("due"), pad.due)),
            (0.15, (author.label("other_date"), author.day(5))),
        )
        pad.make_room(len(pairs) + 2)
        manner = author.pick("inline|aligned|aligned|header")
        pad.y = pad.sheet.pairs(pad.rng.sample(pairs, len(pairs)), pad.left, pad.y + pad.sheet.gap(), pad.width, manner)
    if author.chance(0.12):
        pad.write(f"{author.say('closing')}\n{pad.rng.choice([pad.seller, author.person()])}")
