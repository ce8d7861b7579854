"""Kinds of document. Each takes a writer and the width of the text, and returns the body in reading order."""

from collections.abc import Callable
from functools import partial

from .tree import WHITE, Columns, Node, Picture, Row, Space
from .writer import Writer

TINTS = (None, None, "eef2f8", "f6f0e0")


def side_by_side(
    w: Writer,
    width: float,
    shares: list[float],
    fill: Callable[[int, float], list[Node]],
    panels: bool = False,
    order: list[int] | None = None,
) -> Row:
    gap = w.body.size * w.random.choice((1.2, 1.6, 2, 3))
    widths = [share / sum(shares) * (width - gap * (len(shares) - 1)) for share in shares]
    boxes = {n: fill(n, widths[n] - 12 * panels) for n in order or range(len(shares))}
    tint = w.random.choice(TINTS) if panels else None
    fills = [tint if share == min(shares) else None for share in shares]
    return Row(
        widths, gap, [boxes[n] for n in sorted(boxes)], fills, panels and len(set(shares)) == 1 and w.chance(0.3)
    )


def in_columns(w: Writer, width: float, count: int, fill: Callable[[float], list[Node]]) -> Columns:
    gap = w.body.size * w.random.choice((1, 1.3, 1.8, 2.5))
    return Columns(count, gap, fill((width - gap * (count - 1)) / count))


def lines(w: Writer, texts: list[str], label: str = "") -> list[Node]:
    return [w.text(label, bold=True) for _ in label[:1]] + [w.text(text) for text in texts]


def fields(w: Writer, width: float, count: int) -> list[Node]:
    colon, is_bold, share, space = (
        w.random.choice(("", ":")),
        w.chance(0.5),
        w.random.uniform(0.3, 0.5),
        w.random.choice((0, 2, 6)),
    )
    return [
        Row(
            [share * width, (1 - share) * width - 6],
            6,
            [[w.text(w.words.phrase(1, 2) + colon, bold=is_bold, after=space)], [w.text(w.words.value())]],
            [None, None],
        )
        for _ in range(count)
    ]


def labels_above(w: Writer, width: float) -> list[Node]:
    shares, is_bold, scale = [1.0] * w.random.randint(2, 4), w.chance(0.5), w.random.choice((0.75, 0.85, 1))

    def field(*_: float) -> list[Node]:
        label = w.text(w.words.phrase(1, 2), size=scale * w.body.size, bold=is_bold or scale == 1)
        return [label, w.text(w.words.value(), after=w.body.size)]

    return [side_by_side(w, width, shares, field) for _ in range(w.random.randint(1, 3))]


def addresses(w: Writer, width: float) -> list[Node]:
    has_labels, shares = w.chance(0.7), [1.0] * w.random.randint(2, 3)
    label = lambda: (w.words.phrase(1, 2) + ":") * has_labels  # noqa: E731
    return [side_by_side(w, width, shares, lambda *_: lines(w, w.words.address(), label())), Space(2 * w.body.size)]


def card_rows(w: Writer, width: float, rows: int) -> list[Node]:
    kind, shares, nodes = w.random.randrange(4), [1.0] * w.random.randint(2, 4), list[Node]()

    def card(_: int, inner: float) -> list[Node]:
        if kind == 0:
            return [
                w.text(w.words.number() + w.random.choice("%KM"), size=2.2 * w.body.size, bold=True, align="center"),
                w.text(w.words.phrase(1, 4), align="center"),
            ]
        top: list[Node] = [Picture(inner, 50)] * (kind == 1) + [w.heading(2, 3, before=2)]
        return top + (w.items(longest=5, marker="•") if kind == 2 else [w.text(w.words.sentence(6, 22))])

    for _ in range(rows):
        nodes += [side_by_side(w, width, shares, card, panels=True), Space(w.body.size * 1.5)]
    return nodes


def with_sidebar(w: Writer, width: float) -> Row:
    side, scale = w.random.randrange(2), w.random.choice((0.8, 0.85, 0.9))

    def box(n: int, inner: float) -> list[Node]:
        if n != side:
            return w.flow(inner, 4, extras=0)[:5]
        size = scale * w.body.size
        return [
            w.heading(3, 3),
            *(
                w.items(longest=8, size=size)
                if w.chance(0.4)
                else [w.paragraph(2, size=size, align="start") for _ in range(2)]
            ),
        ]

    return side_by_side(w, width, [1, 2.6] if side == 0 else [2.6, 1], box, panels=True, order=[1 - side, side])


def report(w: Writer, width: float) -> list[Node]:
    return [w.title(), *(w.aside() if w.chance(0.4) else []), *w.flow(width, 28), *footnotes(w)]


def footnotes(w: Writer) -> list[Node]:
    size = 0.8 * w.body.size
    return [
        Space(2 * size),
        *(w.text(f"{n + 1} {w.words.sentence()}", "footnote", size=size) for n in range(w.random.randrange(4))),
    ]


def article(w: Writer, width: float) -> list[Node]:
    front: list[Node] = [
        w.title(),
        w.text(
            ", ".join(w.words.fake.name() + w.random.choice(("", "1", "2,3")) for _ in range(w.random.randint(2, 7))),
            size=w.body.size * w.random.choice((1, 1.2)),
            bold=w.chance(0.4),
            after=6,
        ),
    ]
    front += [w.text(w.words.fake.company() + ", " + w.words.fake.city(), italic=True, after=10), w.paragraph(after=14)]
    return [*front, in_columns(w, width, 2, lambda inner: w.flow(inner, 30, 0.7) + references(w))]


def references(w: Writer) -> list[Node]:
    hang, words = w.random.choice((1, 2)) * w.body.size, w.words
    style = {"size": 0.9 * w.body.size, "margin": hang, "indent": -hang, "after": w.random.choice((0, 0, 3))}
    texts = (
        f"{words.fake.name()} ({words.number()}). {words.sentence(4, 14)} {words.phrase(1, 4, True)} {words.code()}."
        for _ in range(8)
    )
    return [w.heading(1, 2), *(w.text(text, style=w.body, **style) for text in texts)]


def newsletter(w: Writer, width: float) -> list[Node]:
    count = w.random.choice((2, 3, 3, 4 if w.body.size < 10 else 3))
    return [
        node
        for _ in range(3)
        for node in (w.title(), in_columns(w, width, count, lambda inner: w.flow(inner, 10, 0.5)), Space(16))
    ]


def sidebars(w: Writer, width: float) -> list[Node]:
    return [node for _ in range(3) for node in (w.title(), with_sidebar(w, width), Space(None))][:-1]


def cards(w: Writer, width: float) -> list[Node]:
    return [
        node
        for _ in range(4)
        for node in (w.heading(), w.paragraph(3, after=10), *card_rows(w, width, w.random.randint(1, 3)))
    ]


def margin_notes(w: Writer, width: float) -> list[Node]:
    side, is_bold, size = w.random.randrange(2), w.chance(0.5), w.body.size * w.random.choice((0.8, 0.9))

    def box(n: int, _: float) -> list[Node]:
        if n != side:
            return [w.paragraph(5)]
        return [w.text(w.words.phrase(1, 6), size=size, bold=is_bold)] if w.chance(0.4) else []

    shares, gap = [1.0, 4.0] if side == 0 else [4.0, 1.0], 1.5 * w.body.size
    rows = [side_by_side(w, width, shares, box) for _ in range(16)]
    return [Row([share / 5 * (width - gap) for share in shares], gap, row.boxes, row.fills) for row in rows]


def hanging_labels(w: Writer, width: float) -> list[Node]:
    are_headings, share, nodes = w.chance(0.5), w.random.uniform(0.16, 0.3), list[Node]([w.title()])
    for _ in range(12):
        label = w.heading(2, 3, before=0) if are_headings else w.text(w.words.phrase(1, 2), bold=True)
        texts: list[Node] = [w.paragraph(3, indent=0) for _ in range(w.random.randint(1, 2))]
        nodes += [Row([share * width, (1 - share) * width - 12], 12, [[label], texts], [None, None]), Space(6)]
    return nodes


def bulleted_columns(w: Writer, width: float) -> list[Node]:
    nodes: list[Node] = [w.title()]
    for _ in range(6):
        marker, is_headed, longest = w.random.choice("•▪–☐"), w.chance(0.5), w.random.choice((3, 6, 12))
        nodes += [w.heading(), w.paragraph(2, after=6)]
        column = partial(_bulleted_column, w, marker, is_headed, longest)
        nodes.append(side_by_side(w, width, [1.0] * w.random.randint(2, 3), column))
    return nodes


def _bulleted_column(w: Writer, marker: str, is_headed: bool, longest: int, *_: float) -> list[Node]:
    return [*([w.heading(3, 3)] if is_headed else []), *w.items(0, longest, marker)]


def data_sheet(w: Writer, width: float) -> list[Node]:
    """Features with a value at a tab stop, among others with none."""
    nodes: list[Node] = [w.title()]
    share, own = w.random.uniform(0.3, 0.5), {"marker": w.random.choice("••–"), "hang": 1.4 * w.body.size}
    for _ in range(7):
        nodes.append(w.heading(2, 4))
        for _ in range(w.random.randint(2, 7)):
            label = w.text(
                w.words.phrase(1, 2) if (has_value := w.chance(0.75)) else w.words.phrase(2, 9), "list_item", **own
            )
            makers = (w.words.value, lambda: f"{w.words.number()} {w.words.phrase(1, 6).lower()}")
            values = lines(w, [w.random.choice(makers)() for _ in range(w.random.choice((1, 1, 1, 2, 3)) * has_value)])
            nodes.append(
                Row([share * width, (1 - share) * width - 6], 6, [[label], values], [None] * 2) if values else label
            )
    return nodes


def programme(w: Writer, width: float) -> list[Node]:
    """Entries with a price or a date at the far end of their first lines, as in a menu."""
    nodes: list[Node] = [w.title()]
    value, rows, is_bold = w.random.choice((w.words.amount, w.words.date)), w.random.randint(1, 2), w.chance(0.7)
    for n in range(12):
        nodes += [w.heading(1, 3)] if n % 4 == 0 else [Space(w.body.size / 2)]
        for row in range(rows):
            name = w.text(w.words.phrase(1, 4, True), bold=is_bold and not row)
            far = w.text(w.words.fake.city() if row else value(), align="end")
            nodes.append(Row([0.7 * width, 0.3 * width - 6], 6, [[name], [far]], [None, None]))
        nodes += w.items(longest=9, marker="•") if w.chance(0.4) else [w.text(w.words.sentence(4, 14))]
    return nodes


def form(w: Writer, width: float) -> list[Node]:
    parts = (
        lambda: fields(w, width, w.random.randint(2, 6)),
        lambda: labels_above(w, width),
        lambda: [side_by_side(w, width, [1, 1], lambda _, inner: fields(w, inner, 4))],
        lambda: w.items(longest=10, marker="☐"),
        lambda: [w.paragraph(2)],
    )
    return [w.title(), *(node for _ in range(9) for node in (w.heading(), *w.random.choice(parts)()))]


def invoice(w: Writer, width: float) -> list[Node]:
    top = side_by_side(w, width, [1, 1], lambda n, inner: fields(w, inner, 3) if n else lines(w, w.words.address()))
    nodes: list[Node] = [
        top,
        w.title(size=2 * w.body.size, before=14),
        *addresses(w, width),
        *(labels_above(w, width) if w.chance(0.4) else []),
    ]
    nodes += w.table(width, [*w.random.choice((["phrase"], ["code", "phrase"])), "number", "amount", "amount"])
    return [
        *nodes,
        side_by_side(w, width, [1.2, 1], lambda n, inner: fields(w, inner, 3) if n else []),
        Space(14),
        w.paragraph(2),
    ]


def statement(w: Writer, width: float) -> list[Node]:
    nodes: list[Node] = [w.title(), *addresses(w, width), *fields(w, width / 2, 3)]
    for _ in range(3):
        nodes += [
            w.heading(),
            *w.table(width, ["date", "phrase", "amount", "amount", "amount"], w.random.randint(4, 18)),
        ]
    return [*nodes, *footnotes(w)]


def resume(w: Writer, width: float) -> list[Node]:
    nodes: list[Node] = [w.title(), w.text(" | ".join(w.words.address()), after=8)]
    for _ in range(4):
        nodes.append(w.heading(1, 2))
        for _ in range(w.random.randint(1, 3)):
            row = [
                [w.text(w.words.phrase(2, 4, True), bold=True, before=4)],
                [w.text(w.words.date(), align="end", before=4)],
            ]
            nodes += [
                Row([0.7 * width, 0.3 * width - 6], 6, row, [None, None]),
                w.text(w.words.fake.company(), italic=True),
            ]
            nodes += w.items(longest=16, marker="•")
    return nodes


def slides(w: Writer, width: float) -> list[Node]:
    parts = (
        lambda: w.items(longest=14, marker="•"),
        lambda: w.items(longest=14),
        lambda: [side_by_side(w, width, [1, 1], lambda *_: [w.heading(3, 3), *w.items(longest=4, marker="•")])],
        lambda: [side_by_side(w, width, [1, 1], lambda n, inner: [Picture(inner, 160)] if n else w.items(longest=6))],
        lambda: card_rows(w, width, 1),
        lambda: w.table(width, rows=3),
    )
    return [
        node for _ in range(4) for node in (w.title(size=1.6 * w.body.size), *w.random.choice(parts)(), Space(None))
    ][:-1]


def manual(w: Writer, width: float) -> list[Node]:
    return [node for _ in range(5) for node in (*w.flow(width, 2), w.paragraph(1, after=6), *w.listing())]


def contract(w: Writer, width: float) -> list[Node]:
    nodes: list[Node] = [w.title(align="center"), w.paragraph()]
    hang, has_leads = w.random.choice((0, 3, 4)) * w.body.size, w.chance(0.6)
    for n in range(1, 14):
        lead, number = (w.words.phrase(1, 4, True) + ". ") * has_leads, w.random.choice((f"{n}.", f"{n}.1"))
        own = {"marker": number, "hang": hang, "indent": 0, "lead": lead} if hang else {"lead": f"{number} {lead}"}
        nodes += [
            w.text(w.words.paragraph(5), "list_item", w.body, **own),
            *(w.items(1, marker="(a)") if w.chance(0.2) else []),
        ]
    return [*nodes, Space(20), *addresses(w, width)]


def letter(w: Writer, width: float) -> list[Node]:
    space = Space(2 * w.body.size)
    nodes = [*lines(w, w.words.address()), space, *lines(w, w.words.address()), space, w.text(w.words.date(), after=12)]
    nodes += [w.text(w.words.phrase(2, 3) + ",", after=10), *(w.paragraph(5) for _ in range(w.random.randint(3, 9)))]
    return [*nodes, space, w.text(w.words.phrase(1, 2) + ",", after=24), *lines(w, w.words.address()[:2])]


def tables(w: Writer, width: float) -> list[Node]:
    return [node for _ in range(6) for node in (w.heading(2) if w.chance(0.5) else w.paragraph(3), *w.table(width))]


def brochure(w: Writer, width: float) -> list[Node]:
    banner = Row([width], 0, [[w.title(colour=WHITE)]], ["204070"])
    nodes: list[Node] = [banner, Space(12), in_columns(w, width, 2, lambda inner: w.flow(inner, 6)), Space(14)]
    return [*nodes, *card_rows(w, width, 2), Space(None), with_sidebar(w, width), Space(14), *addresses(w, width)]


FAMILIES = {
    family.__name__: family
    for family in (
        *(report, article, newsletter, sidebars, cards, margin_notes, hanging_labels, bulleted_columns, form, invoice),
        *(slides, manual, contract, letter, tables, data_sheet, programme, statement, resume, brochure),
    )
}
#: Nothing is fitted on these.
HELD_OUT = ("statement", "resume", "brochure")
