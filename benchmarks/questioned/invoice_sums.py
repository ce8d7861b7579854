"""What an invoice's items come to: adjustments, taxes, the total, and what is left to pay."""

from .pad import Pad
from .sheet import Pair, fact


def write_sums(pad: Pad) -> None:
    author, ledger = pad.author, pad.ledger
    tabled = pad.rng.choices(["", "before", "after"], [65, 20, 15] if len(ledger.taxes) == 1 else [35, 40, 25])[0]
    if not ledger.taxed and author.chance(0.6):
        tabled = ""
    if author.chance(0.08 if len(ledger.taxes) == 1 else 0.2):
        return _sums_across(pad)
    listed = bool(ledger.adjustments) and author.chance(0.35)
    if listed:
        _adjustment_table(pad)
    if tabled == "before":
        _tax_table(pad)
    sums = _sums(pad, bool(tabled), listed)
    pad.make_room(len(sums) + 3)
    if author.chance(0.12):
        pad.write(author.say("sections"), scale=1.1)
    y = pad.y + pad.sheet.gap(pad.rng.choice([1, 2, 2, 8]))
    if author.chance(0.13):
        pad.y = pad.sheet.pairs(sums, pad.left, y, pad.width, "header")
    else:
        width = pad.width * pad.rng.choice([0.45, 0.5, 0.6, 0.7, 1])
        x = pad.left + (pad.width - width) * author.chance(0.88)
        pad.y = pad.sheet.pairs(
            sums, x, y, width, author.pick("apart|apart|apart|apart|right|right|right|aligned|inline")
        )
        if x - pad.left > 180 and author.chance(0.2):
            pad.y = max(pad.y, pad.sheet.write(pad.filled("terms"), pad.left, y, x - pad.left - 20))
    if tabled == "after":
        _tax_table(pad)
    if not ledger.taxed and author.chance(0.7):
        note = fact("exempt", author.say("exempt") + author.pick(".|"))
        pad.y = pad.sheet.write(note, pad.left, pad.y + pad.sheet.gap(), pad.width * pad.rng.choice([1, 1, 0.25]))


def _sums_across(pad: Pad) -> None:
    """All sums in one table, with a row for each rate and one for the whole."""
    author, ledger = pad.author, pad.ledger
    adjusted = dict(ledger.adjustments)
    before = ["subtotal"] * author.chance(0.8 if adjusted else 0.3)
    before += [name for name in ("charge", "discount", "shipping") if author.chance(0.8 if name in adjusted else 0.2)]
    names = [*before, "net", *pad.rng.sample(["rate", "tax"], 2), "total"]

    def cells(rate: str, net: float, tax: float, whole: bool) -> list[str]:
        share = net / (ledger.net or 1)
        own = dict.fromkeys(before, "") | {"rate": rate}
        own |= {name: pad.amount(amount * share, "adjustment" * whole) for name, amount in adjusted.items()}
        own["subtotal"] = pad.amount(ledger.subtotal * share, "subtotal" * whole)
        own["net"], own["tax"] = pad.amount(net, "net" * whole), pad.amount(tax, "tax" if whole else "tax_part")
        own["total"] = pad.amount(net + tax, "total amount_due" * whole)
        return [own[name] for name in names]

    single = len(ledger.taxes) == 1
    rows = [cells(fact("tax_rate", pad.percent(rate)), *sums, single) for rate, sums in ledger.taxes.items()]
    rows += [cells(author.pick(f"|{author.currency}"), ledger.net, ledger.tax, True)] * (
        not single or author.chance(0.3)
    )
    for phrase, amount in ledger.adjustments:
        basis = f"{author.label('basis')} {pad.amount(ledger.subtotal)}, {author.label('rate')} {pad.percent(19)},"
        pad.write(f"{author.label(phrase)} {basis * author.chance(0.5)} {pad.amount(amount, 'adjustment')}", gap=0.5)
    _small_table(pad, [[author.say(name) for name in names], *rows], "")


def _sums(pad: Pad, tabled: bool, listed: bool) -> list[Pair]:
    author, ledger = pad.author, pad.ledger
    in_label = author.chance(0.1)

    def row(label: str, amount: float, *keys: str) -> Pair:
        if author.chance(0.015):  # a wording that no list has
            label = author.phrase(2)
        if author.chance(0.08):
            label = author.pick(f"{label} {author.phrase(2).lower()}|{label}*|{label} ({author.phrase(1)})")
        if in_label:
            return f"{label} {author.pick('|in ')}{author.currency}{author.colon}", pad.amount(amount, *keys)
        return label + author.colon, pad.money(amount, *keys)

    adjusted = any(amount for _, amount in ledger.adjustments)
    plain_net = not adjusted and not ledger.gross_prices
    has_tax = ledger.taxed or author.chance(0.5)
    sums, zeros = [], not ledger.adjustments and author.chance(0.15)
    if ledger.adjustments or zeros or author.chance(0.45 if has_tax else 0.2):
        sums.append(row(author.say("subtotal"), ledger.subtotal, "subtotal", "net" * plain_net))
    unsigned = author.chance(0.4)
    for phrase, amount in [("charge", 0), ("discount", 0)] if zeros else ledger.adjustments:
        label = author.say(phrase) + f" {pad.percent(5)}" * (phrase == "discount" and author.chance(0.3))
        keys = "adjustment", phrase * (phrase != "charge")
        sums += [row(label, abs(amount) if unsigned else amount, *keys)] * (not listed or author.chance(0.7))
    below = []
    if has_tax and author.chance(0.9 if not sums else 0.75 if adjusted or zeros else 0.25):
        below.append(row(author.say("net"), ledger.net, "net", "subtotal" * (plain_net and not sums)))
    single = len(ledger.taxes) == 1
    for rate, (basis, tax) in ledger.taxes.items() if has_tax and (not tabled or author.chance(0.3)) else ():
        below.append(row(_tax_label(pad, rate, basis), tax, "tax" if single else "tax_part"))
    if has_tax and (author.chance(0.85) if tabled and len(below) < 2 else not single and author.chance(0.4)):
        below.append(row(author.say("tax_total" if author.chance(0.6) else "tax"), ledger.tax, "tax"))
    named_payable = ledger.paid is None and author.chance(0.15)
    total = row(
        author.say("payable" if named_payable else "total"), ledger.total, "total", "" if ledger.paid else "amount_due"
    )
    sums += [total, *below] if author.chance(0.65 if ledger.gross_prices else 0.04) else [*below, total]
    if author.chance(0.04):
        sums.append(row(author.say("rounding"), 0))
    if ledger.paid is not None:
        sums.append(row(author.say("paid"), ledger.paid * pad.rng.choice([1, -1]), "paid"))
    if ledger.paid is not None or (not named_payable and author.chance(0.12)):
        sums.append(
            row(author.say("payable"), ledger.total - (ledger.paid or 0), "amount_due", "" if ledger.paid else "total")
        )
    if ledger.paid is None and author.chance(0.06):
        sums.append(row(f"{author.say('paid')} {author.day(2)}", ledger.total, "paid"))
    if author.chance(0.12):
        sums.insert(pad.rng.choice([0, len(sums)]), row(author.say("other_amount"), author.price(3000)))
    return sums


def _tax_label(pad: Pad, rate: float, basis: float) -> str:
    author, single = pad.author, len(pad.ledger.taxes) == 1
    percent, name = fact("tax_rate", pad.percent(rate)), author.say("tax")
    forms = [f"{name} {percent}", f"{percent} {name}", f"{name} ({percent})", *[name] * single]
    label = f"{author.say('included' if pad.ledger.gross_prices else 'plus')} {forms[pad.days % len(forms)]}".strip()
    return label + f" {author.say('of')} {pad.money(basis, 'net' * single)}" * (pad.width % 1 < 0.2)


def _tax_table(pad: Pad) -> None:
    author, ledger = pad.author, pad.ledger
    single = len(ledger.taxes) == 1
    names = pad.rng.choice([["rate", "basis", "tax"], ["basis", "rate", "tax"], ["rate", "tax", "basis"]])
    names = ["category"] * author.chance(0.3) + names + ["line_gross"] * author.chance(0.3)
    if author.chance(0.15):
        names.insert(names.index("basis"), "subtotal")

    def cells(label: str, basis: float, tax: float, whole: bool) -> list[str]:
        own = {
            "category": "" if whole and not single else author.pick(f"S|A|1|{author.say('tax')}"),
            "rate": label,
            "subtotal": pad.amount(basis * 1.02),
            "basis": pad.amount(basis, "net" * whole),
            "tax": pad.amount(tax, "tax" if whole else "tax_part"),
            "line_gross": pad.amount(basis + tax, "total" * whole),
        }
        return [own[name] for name in names]

    # Without a header, each row's label says what it is.
    label = f"{author.say(author.pick('tax|basis'))} " * (names[0] == "rate" and author.chance(0.4))
    rows = [] if label else [["" if name == "category" else author.say(name) for name in names]]
    rows += [cells(label + fact("tax_rate", pad.percent(rate)), *sums, single) for rate, sums in ledger.taxes.items()]
    if author.chance(0.35):
        rows.append(cells(author.pick(f"{author.say('total')}|Total|"), ledger.net, ledger.tax, True))
    _small_table(pad, rows, author.say("tax_table") * author.chance(0.4))


def _adjustment_table(pad: Pad) -> None:
    author = pad.author
    rows = [[author.say(name) for name in ("item", "basis", "rate", "amount")]]
    for phrase, amount in pad.ledger.adjustments:
        basis = pad.amount(pad.ledger.subtotal) * author.chance(0.6)
        rows.append([author.say(phrase), basis, pad.percent(10), pad.amount(amount, "adjustment")])
    _small_table(pad, rows, f"{author.say('charge')} / {author.say('discount')}" * author.chance(0.6))


def _small_table(pad: Pad, rows: list[list[str]], heading: str) -> None:
    pad.make_room(len(rows) + 3)
    pad.write(heading, scale=1.1)
    widths = pad.sheet.columns(rows, pad.width * pad.rng.choice([0.5, 0.7, 1]), None, False)
    x = pad.left + max(pad.width - sum(widths), 0) * pad.author.chance(0.4)
    for row in rows:
        pad.y = pad.sheet.row(row, x, pad.y, widths, [0] + [1] * len(widths))
