"""An invoice's items: as a table, which may run over pages, or as a block of labelled values each."""

from .ledger import Item
from .pad import Pad
from .sheet import fact

_TEXT_COLUMNS = ("position", "article", "item", "unit", "date")


def write_items(pad: Pad) -> None:
    author, names = pad.author, _column_names(pad)
    style = {"count": author.pick("g|g|g|.2f|.3f|.4f"), "unit": author.chance(0.3), "money": author.chance(0.4)}
    style["fine"] = author.chance(0.12)
    heads = [author.say(name) for name in names]
    if author.chance(0.15):  # two things in one column
        heads = [
            f"{head}\n{author.say('article')}" if name in ("article", "item") else head
            for head, name in zip(heads, names, strict=True)
        ]
    if author.chance(0.15):
        heads = [
            f"{head} {author.currency}" if name in ("price", "amount") else head
            for head, name in zip(heads, names, strict=True)
        ]
    rows = [[_cell(pad, name, names, item, n, style) for name in names] for n, item in enumerate(pad.ledger.items, 1)]
    if author.chance(0.06):
        _blocks(pad, heads, rows)
    else:
        _table(pad, names, heads, rows)


def _column_names(pad: Pad) -> list[str]:
    author, ledger = pad.author, pad.ledger
    counted, priced = pad.rng.choices([(1, 1), (1, 0), (0, 0)], [5, 5, 90] if pad.is_letter else [83, 5, 12])[0]
    both = ledger.taxed and not ledger.gross_prices and author.chance(0.12)
    amount = (
        "line_net" if both else "amount" if author.chance(0.7) else "line_gross" if ledger.gross_prices else "line_net"
    )
    count = ["quantity"] * counted + ["unit"] * (counted and author.chance(0.3))
    price = ["list_price"] * author.chance(0.06) + ["price"] * priced
    names = ["position"] * author.chance(0.45) + ["article"] * author.chance(0.3) + ["date"] * author.chance(0.07)
    names *= not pad.is_letter
    names += pad.rng.choices(
        [["item", *count, *price], [*count, "item", *price], ["item", *price, *count]], [65, 20, 15]
    )[0]
    names += ["line_discount"] * (ledger.discounts and priced)
    rate = ["rate"] * author.chance(0.75 if len(ledger.taxes) > 1 else 0.3)
    if both:
        return [*names, amount, *rate, *["tax"] * author.chance(0.7), "line_gross"]
    return [*names, amount, *rate] if author.chance(0.3) else [*names, *rate, *["tax"] * author.chance(0.05), amount]


def _cell(pad: Pad, name: str, names: list[str], item: Item, number: int, style: dict) -> str:
    author = pad.author
    money = pad.money if style["money"] else pad.amount
    if name == "item":
        return _description(pad)
    if name == "quantity":
        count = fact("quantity", format(item.quantity, style["count"]).replace(".", author.point))
        return f"{count} {author.say('units')}" if style["unit"] and "unit" not in names else count
    if name == "price":
        return (
            fact("unit_price", author.number(item.price) + "00") if style["fine"] else money(item.price, "unit_price")
        )
    if name in ("amount", "line_net") or (name == "line_gross" and "line_net" not in names):
        return money(item.amount, "amount")
    return {
        "position": lambda: f"{number}" if pad.days % 2 else f"{number}0" if pad.days == 10 else f"{number}.",
        "article": lambda: author.code("%#####|??-%##|%############|?%##?"),
        "date": lambda: author.day(-number),
        "unit": lambda: author.say("units"),
        "list_price": lambda: money(item.price * 1.2),
        "line_discount": lambda: pad.percent(item.discount) * bool(item.discount or pad.days % 2),
        "rate": lambda: pad.percent(item.rate).rstrip(" %" * (pad.days == 21)),
        "tax": lambda: money(item.amount * item.rate / 100),
        "line_gross": lambda: money(item.amount * (1 + item.rate / 100)),
    }[name]()


def _description(pad: Pad) -> str:
    author = pad.author
    words = [author.say("goods") if author.chance(0.6) else author.phrase(4)]
    words += [author.phrase(4).lower()] * author.chance(0.35)
    words += [author.code("%#0 g|%,# l|%# x %#|%#%|(?%##)|%## mm|20##")] * author.chance(0.25)
    name = fact("description", " ".join(words))
    extras = [
        f"{author.label('article')} {author.code()}",
        f"{author.label('period')} {author.day(-30)} - {author.day(-1)}",
        f"{author.label('other_code')} {author.code()}",
        f"{author.say('line_discount')} {pad.percent(5)} ({pad.money(author.price(20))})",
        author.prose(8),
        author.prose(20),
        f"{author.label('list_price')} {pad.amount(author.price())}",
        f"{author.say('included')} {author.phrase(2)} {pad.money(author.price(20))}",
        f"{author.phrase(1)}: {author.phrase(2)}",
        f"{author.label(author.pick('ship|maker|maker'))} {author.company()}, {', '.join(author.address())}",
    ]
    if not author.chance(pad.chatter):
        return name
    more = pad.rng.sample(extras, pad.rng.choice([1, 1, 2, 3]))
    return "\n".join([more[0], name] if more[0] == extras[0] and author.chance(0.4) else [name, *more])


def _table(pad: Pad, names: list[str], heads: list[str], rows: list[list[str]]) -> None:
    author, size = pad.author, pad.sheet.size
    headed = len(names) > 3 or author.chance(0.7)
    pad.make_room(6)
    while sum(widths := pad.sheet.columns([heads, *rows], pad.width, names.index("item"), True)) > pad.width + 20:
        pad.sheet.size *= 0.9
        if pad.sheet.size < 5:
            break
    numbers = pad.rng.choice([1, 1, 1, 1, 0.5, 0])
    aligns = [0 if name in _TEXT_COLUMNS else numbers for name in names]
    head_aligns = pad.rng.choice([aligns, aligns, aligns, [0] * len(names), [0.5] * len(names)])
    # The description may have a line of its own.
    apart = pad.rng.choices(["", "above", "below"], [86, 7, 7])[0]
    spacing, running = pad.rng.choice([0, 0, 0.3, 0.8, 2]), 0.0

    def write(cells: list[str], own: list[float] = aligns) -> None:
        pad.y = pad.sheet.row(cells, pad.left, pad.y, widths, own) + spacing * pad.sheet.pitch

    def across(label: str, amount: float) -> None:
        last = max(n for n, name in enumerate(names) if name in ("amount", "line_net", "line_gross"))
        write([label if name == "item" else pad.amount(amount) if n == last else "" for n, name in enumerate(names)])

    pad.y += pad.sheet.gap(3)
    write(heads * headed or [""], head_aligns)
    for row, item in zip(rows, pad.ledger.items, strict=True):
        if pad.is_full(4) or (running and author.chance(0.02)):
            label = author.say("carried") * author.chance(0.5)
            if label:
                across(label, running)
            pad.turn()
            write(heads * (headed and author.chance(0.8)) or [""], head_aligns)
            if label:
                across(label, running)
        if author.chance(0.05):
            pad.write(author.phrase(3), gap=1)  # the heading of a group
        if apart == "above":
            pad.write(row[names.index("item")], gap=0.3)
        write(["" if apart and name == "item" else cell for name, cell in zip(names, row, strict=True)])
        if apart == "below":
            indent = sum(widths[: names.index("item")])
            pad.y = pad.sheet.write(row[names.index("item")], pad.left + indent, pad.y, pad.width * 0.6)
        running += item.amount
        if len(rows) > 2 and author.chance(0.04):
            across(f"{author.say('subtotal')} {author.phrase(1)}", running)
    pad.sheet.size = size


def _blocks(pad: Pad, heads: list[str], rows: list[list[str]]) -> None:
    manner = pad.author.pick("aligned|aligned|apart|two|inline")
    for row in rows:
        pad.make_room(len(row) + 2)
        pairs = [(head + pad.author.colon, cell) for head, cell in zip(heads, row, strict=True)]
        pad.y = pad.sheet.pairs(pairs, pad.left, pad.y + pad.sheet.gap(), pad.width * 0.8, manner)
