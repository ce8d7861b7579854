"""What tables say: statistics, accounts, invoices, worksheets, and the real tables of the corpus."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .house import House
from .wording import MONTHS, UNITS


@dataclass
class Cell:
    #: A line break starts a new line.
    text: str
    columns: int = 1
    rows: int = 1
    is_bold: bool = False
    #: In font sizes.
    indent: float = 0
    align: str = ""
    #: A currency sign that stands at the cell's left, and a sign that hangs out at its right.
    prefix: str = ""
    suffix: str = ""


@dataclass
class TableText:
    kind: str
    #: For each column.
    aligns: list[str]
    #: Each has the cells that start in it.
    rows: list[list[Cell]] = field(default_factory=list)
    header_rows: int = 0
    #: The rows that add up those above, and those that open a group.
    totals: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)


def _numbers(h: House) -> Callable[[], str]:
    words, digits, decimals, unit = h.words, h.count(1, 6), h.pick((0, 0, 1, 2, 3)), h.pick(UNITS)
    forms = ("{a}",) * 9 + (
        "{b}%",
        "{b}%",
        "{b} ± {c}",
        "{n} ({b})",
        "{b} ({c}–{b})",
        "${a}",
        f"{{n}} {unit}",
        "{s}{b}",
        "0.{n}{star}",
        "{n}–{n}",
    )
    form = h.pick(forms)
    return lambda: form.format(
        a=words.number(digits, decimals * (digits < 5)),
        b=words.number(2, 1),
        c=words.number(1, 1),
        n=words.number(2),
        s=h.pick(("", "-", "−")),
        star="*" * h.count(0, 2),
    )


def _labels(h: House) -> Callable[[], str]:
    words, numbers = h.words, iter(range(h.pick((1, 1, 1995, 2012)), 9999))
    most = h.pick((2, 3, 5, 9))
    makers = (lambda: words.phrase(1, most),) * 5 + (
        lambda: str(next(numbers)),
        lambda: words.any("city"),
        words.code,
        words.date,
    )
    return h.pick(
        (
            *makers,
            lambda: words.any("name"),
            lambda: words.phrase(1, 3).lower(),
            lambda: f"{next(numbers) % 50}. {words.phrase(1, 4)}",
        )
    )


def _texts(h: House) -> Callable[[], str]:
    words, bullet = h.words, h.pick("••-")
    ticks = h.pick((("X", ""), ("Yes", "No"), ("✓", "", "–"), ("•", ""), ("High", "Low", "Medium", "N/A")))
    return h.pick(
        (
            *(
                words.sentence,
                words.sentence,
                words.item,
                lambda: words.paragraph(2),
                lambda: words.phrase(2, 12),
                lambda: words.phrase(1, 6),
            ),
            *(_labels(h), _labels(h), _labels(h), lambda: h.pick(ticks), words.value, _numbers(h)),
            lambda: "\n".join(f"{bullet} {words.phrase(2, 11)}" for _ in range(h.count(1, 4))),
            lambda: "\n".join(words.phrase(1, 5) for _ in range(h.pick((1, 1, 2, 3, 7)))),
            lambda: h.pick(("\n", "\n\n")).join(h.pick((words.sentence, words.value))() for _ in range(h.count(1, 3))),
        )
    )


def _header(
    h: House, table: TableText, stubs: int, name: Callable[[], str], group: Callable[[], str], levels: int
) -> None:
    """Each level parts the groups of the one above. A column in no group has one tall cell."""
    count, rows = len(table.aligns), [list[Cell]() for _ in range(levels)]
    size = h.pick([n for n in (2, 2, 3, 4, 6) if (count - stubs) % n == 0] or [0])
    is_repeated, names = h.chance(0.6) and size, [name() for _ in range(count)]

    def fill(level: int, first: int, end: int) -> None:
        while first < end:
            span = (
                1
                if level + 1 == levels
                else end - first
                if levels - level > 2 or h.chance(0.15)
                else size or h.count(1, 4)
            )
            span = min(span, end - first)
            if span == 1:
                rows[level].append(Cell(names[first % size if is_repeated else first], rows=levels - level))
            else:
                rows[level].append(Cell(group(), span, align=h.pick(("centre",) * 6 + ("",))))
                fill(level + 1, first, first + span)
            first += span

    rows[0] += [Cell(h.words.phrase(1, 3) * h.chance(0.7), rows=levels) for _ in range(stubs)]
    fill(0, stubs, count)
    table.rows, table.header_rows = rows, levels


def _column_name(h: House) -> Callable[[], str]:
    most, unit, years = (
        h.pick((1, 2, 3, 6)),
        h.pick(("", "", "", " (%)", "\n(n = 24)", " (kg)")),
        iter(range(h.count(1990, 2020), 2099)),
    )
    return h.pick(
        (lambda: h.words.phrase(1, most, h.body.face % 2 == 0) + unit * h.chance(0.6),) * 5
        + (lambda: str(next(years)), h.words.code)
    )


def statistics(h: House, most: int) -> TableText:
    stubs, align = 2 if most > 3 and h.chance(0.2) else 1, h.pick(("right", "right", "centre", "centre", "left"))
    count = h.count(1, max(min(most - stubs, h.pick((3, 6, 12))), 1))
    table = TableText("statistics", [h.pick(("left",) * 5 + ("centre",))] * stubs + [align] * count)
    _header(
        h, table, stubs, _column_name(h), lambda: h.words.phrase(1, 4), h.pick((1, 1, 1, 2, 2, 3)) if count > 1 else 1
    )
    same, label, inner = _numbers(h), _labels(h), _labels(h)
    makers, blanks, blank = (
        [same if h.chance(0.6) else _numbers(h) for _ in range(count)],
        h.pick((0, 0, 0, 0.1, 0.4)),
        h.pick(("", "", "–", "n.a.")),
    )
    has_sections, is_spanned, indent, is_tall = h.chance(0.3), h.chance(0.4), h.pick((0, 1)), h.chance(0.5)
    is_centred = count > 2 and h.chance(0.2)
    for _ in range(h.count(2, 5) if has_sections or stubs > 1 else 1):
        table.groups.append(len(table.rows))
        if has_sections:
            section = Cell(h.words.phrase(1, 6), stubs + count if is_spanned else 1, is_bold=not indent or is_spanned)
            over_values = [*(Cell("") for _ in range(stubs)), Cell(section.text, count, align="centre")]
            table.rows.append(
                over_values if is_centred else [section, *(Cell("") for _ in range(stubs + count - section.columns))]
            )
        for n in range(
            length := h.count(2, 5) if has_sections or stubs > 1 else h.pick((1, 2, 3, 4, 5, 6, 8, 12, 20, 35))
        ):
            outer = (
                [
                    Cell(
                        (h.words.phrase(4, 12) if is_tall and blanks else label()) * (not n),
                        rows=length if is_tall else 1,
                    )
                ]
                if stubs > 1 and not (n and is_tall)
                else []
            )
            values = [Cell(blank if h.chance(blanks) else make()) for make in makers]
            table.rows.append([*outer, Cell(inner(), indent=indent * has_sections), *values])
    if h.chance(0.25):
        table.totals.append(len(table.rows))
        table.rows.append(
            [Cell("Total", stubs, is_bold=h.chance(0.6)), *(Cell(make(), is_bold=h.chance(0.5)) for make in makers)]
        )
    return table


def accounts(h: House, most: int) -> TableText:
    words, count, year = h.words, min(h.pick((1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 7)), max(most - 2, 1)), h.count(2005, 2025)
    table, day = TableText("accounts", ["left"] + ["right"] * count), f"{h.pick(MONTHS)} {h.pick((30, 31, 1))},"
    name = h.pick(
        (
            lambda: str(year - h.count(0, 1)),
            lambda: f"{day}{h.pick((' ', chr(10)))}{year}",
            lambda: words.phrase(1, 4, True).replace(" ", "\n"),
        )
    )
    group = h.pick(
        (
            lambda: f"{h.pick(('Three', 'Six', 'Nine'))} Months Ended{h.pick(('', f' {day}', chr(10) + day))}",
            lambda: f"{day} {year}",
            lambda: words.phrase(1, 4, True),
        )
    )
    _header(h, table, 1, name, group, h.pick((1, 2, 2, 3 if count > 3 else 1)) if count > 1 else 1)
    remark = h.pick(("(In millions)", "(in thousands, except per share data)", "(Unaudited)"))
    table.rows[0][0].text = h.pick(("", "", remark, f"{remark}\n{day} {year}", words.phrase(1, 3)))
    if h.chance(0.15):
        table.rows.append([Cell(""), Cell(remark, count, align="centre")])
        table.header_rows += 1
    sign, digits, hangs, has_sections = h.pick("$$$$€\0\0").strip("\0"), h.count(2, 6), h.chance(0.7), h.chance(0.6)

    def row(label: str, indent: float, has_sign: bool, is_bold: bool) -> list[Cell]:
        cells, is_share = [Cell(label, indent=indent, is_bold=is_bold)], h.chance(0.06)
        for _ in range(count):
            text = (
                "—"
                if h.chance(0.08)
                else words.number(2, 1)
                if is_share
                else words.number(h.count(max(digits - 2, 1), digits))
            )
            text, suffix = (
                (text, "%") if is_share else (f"({text}", ")") if h.chance(0.2) and text != "—" else (text, "")
            )
            cells.append(
                Cell(
                    text + suffix * (not hangs),
                    is_bold=is_bold,
                    prefix=sign * (has_sign and not is_share),
                    suffix=suffix * hangs,
                )
            )
        return cells

    for section in range(h.pick((1, 1, 1, 2, 3, 5, 7))):
        for depth in range(h.pick((1, 1, 1, 2)) * has_sections):
            label = words.phrase(1, h.pick((3, 12))) + ":" * h.chance(0.7)
            table.rows.append([Cell(label, indent=depth, is_bold=h.chance(0.4)), *(Cell("") for _ in range(count))])
        indent = h.pick((0, 1, 1.5)) * has_sections
        for n in range(h.count(1, 7)):
            table.rows.append(row(words.phrase(1, h.pick((3, 6, 6, 16))), indent, not (n or section), False))
        if h.chance(0.75):
            table.totals.append(len(table.rows))
            table.rows.append(
                row(
                    f"Total {words.phrase(1, h.pick((3, 14))).lower() * h.chance(0.7)}",
                    h.pick((0, indent + 1, 3)),
                    True,
                    h.chance(0.4),
                )
            )
    return table


def invoice(h: House, most: int) -> TableText:
    words, numbers, sign = h.words, iter(range(1, 999)), h.pick(("{}", "{}", "${}", "{} €", "{} EUR"))
    amount = lambda: sign.format(words.amount())  # noqa: E731
    before = h.pick(
        ([], [lambda: str(next(numbers))], [words.code], [words.date], [lambda: str(next(numbers)), words.code])
    )
    after = [lambda: words.number(1), lambda: h.pick(UNITS), amount, lambda: f"{h.pick((7, 19, 20))}%", amount]
    after = [*[make for make in after if h.chance(0.65)][: max(most - len(before) - 3, 0)], amount]
    table, details = TableText("invoice", ["left"] * (len(before) + 1) + ["right"] * len(after)), h.pick((0, 0.5, 0.8))
    _header(h, table, 0, lambda: words.phrase(1, 2), str, 1)
    count, has_notes, is_ledger = len(table.aligns), h.chance(0.2), h.chance(0.2) and len(after) > 2
    for _ in range(h.pick((1, 2, 3, 4, 6, 9, 16))):
        more = [
            h.pick((words.phrase(2, 7), f"{words.label()}: {words.value()}", words.code()))
            for _ in range(h.count(1, 3) * h.chance(details))
        ]
        blank = h.count(1, 2) if is_ledger else -1
        values = [Cell(make() * (len(after) - n - 1 != blank)) for n, make in enumerate(after)]
        table.rows.append([*(Cell(make()) for make in before), Cell("\n".join([words.phrase(1, 7), *more])), *values])
        if has_notes and h.chance(0.5):
            table.rows.append([*(Cell("") for _ in before), Cell(words.phrase(12, 22) + ".", 1 + len(after))])
    for label in [words.phrase(1, 2), f"VAT {h.pick((7, 19))}%", "Total"][h.count(0, 3) :]:
        table.totals.append(len(table.rows))
        lead = h.pick((0, count - 2, count - 2))
        table.rows.append(
            [*(Cell("") for _ in range(lead)), Cell(label, count - 1 - lead, is_bold=label == "Total"), Cell(amount())]
        )
    return table


def sentences(h: House, most: int) -> TableText:
    count = h.count(2, max(min(most // 2 + 1, 6), 2))
    table, makers = (
        TableText("sentences", [h.pick(("left",) * 6 + ("centre",))] * count),
        [_labels(h) if h.chance(0.8) else _texts(h)],
    )
    makers += [_texts(h) for _ in range(count - 1)]
    if is_long := h.chance(0.1):
        makers = [lambda: h.words.paragraph(h.count(1, 3))] * count
    if count > 2 or is_long or h.chance(0.7):
        _header(
            h,
            table,
            int(h.chance(0.2)),
            lambda: h.words.phrase(1, 3),
            lambda: h.words.phrase(1, 3),
            1 + (count > 2 and h.chance(0.12)),
        )
    is_bold, blanks, tall, has_sections = h.chance(0.3), h.pick((0, 0, 0.15)), h.pick((1, 1, 1, 1, 3)), h.chance(0.15)
    for _ in range(h.pick((1, 2, 2, 3, 3, 4, 6, 10))):
        if has_sections and h.chance(0.4):
            table.rows.append([Cell(h.words.phrase(1, 5), count, is_bold=True)])
        for n in range(length := h.count(1, tall)):
            stub = [] if n else [Cell(makers[0](), rows=length, is_bold=is_bold)]
            table.rows.append(stub + [Cell(make() * (not h.chance(blanks))) for make in makers[1:]])
    return table


def records(h: House, most: int) -> TableText:
    """A line of names over a line or two of values."""
    count = h.count(3, max(min(most - 1, 8), 3))
    makers = [
        h.pick((h.words.date, h.words.amount, h.words.code, _numbers(h), _labels(h), h.words.value))
        for _ in range(count)
    ]
    table = TableText("records", [h.pick(("left", "left", "left", "right"))] * count)
    _header(h, table, 0, h.words.label, str, 1)
    table.rows += [[Cell(make()) for make in makers] for _ in range(h.pick((1, 1, 2, 3, 6)))]
    return table


def roster(h: House, most: int) -> TableText:
    """Short texts in every column, as in a timetable. Many open with the same word."""
    words, count = h.words, h.count(2, max(min(most - 1, 5), 2))

    def alike() -> Callable[[], str]:
        opening, rest = words.phrase(1, 2), h.pick((lambda: words.number(2), lambda: words.any("name"), words.code))
        return h.pick((lambda: f"{opening} {rest()}",) * 3 + (lambda: f"{opening}:\n{rest()}", lambda: opening))

    makers = [h.pick((alike(), _labels(h), lambda: words.phrase(1, 2))) for _ in range(12)]
    table, is_turned = TableText("roster", [h.pick(("left", "left", "left", "centre"))] * count), h.chance(0.25)
    _header(h, table, 0, alike() if is_turned else lambda: words.phrase(1, 2), str, 1)
    table.rows += [[Cell(makers[n if is_turned else m]()) for m in range(count)] for n in range(h.count(2, 10))]
    return table


def specifications(h: House, most: int) -> TableText:
    """Properties with their values, in groups."""
    table, values = TableText("specifications", ["left", h.pick(("left", "right"))]), [_numbers(h) for _ in range(4)]
    table.rows, table.header_rows = [[Cell(h.words.phrase(1, 2)), Cell(h.words.phrase(1, 2))]], 1
    is_wordy = h.chance(0.25)
    for _ in range(h.count(3, 9)):
        table.groups.append(len(table.rows))
        if is_titled := h.chance(0.4):
            table.rows.append([Cell(h.words.phrase(1, 3), is_bold=True), Cell("")])
        for _ in range(h.count(2, 4) if is_titled else h.pick((1, 1, 2))):
            value = f"{h.pick(('', '±', '≤', '<'))}{h.pick(values)()} {h.pick((*UNITS, h.words.phrase(1, 3).lower()))}"
            value = f"{h.words.phrase(2, 8)}: {value}" if is_wordy else value
            value += f" ({h.words.phrase(3, 6).lower()})" * h.chance(0.15)
            table.rows.append([Cell(h.pick(("",) * 8 + (f"{h.count(2, 60)}-",)) + h.words.phrase(1, 4)), Cell(value)])
    return table


def two_lists(h: House, most: int) -> TableText:
    """Each cell under the header holds a whole list."""
    count, bullet = h.pick((2, 2, 3)), h.pick(("• ", "• ", ""))
    cells = [
        Cell("\n".join(bullet + h.words.phrase(1, 8) + "\n" * h.chance(0.08) for _ in range(h.count(2, 8))))
        for _ in range(count)
    ]
    return TableText("lists", ["left"] * count, [[Cell(h.words.phrase(1, 4)) for _ in cells], cells], 1)


def worksheet(h: House, most: int) -> TableText:
    count, label, value, filled = (
        h.count(2, max(min(most - 1, 7), 2)),
        _labels(h),
        _numbers(h),
        h.pick((0, 0, 0.1, 0.3)),
    )
    table, has_stub = TableText("worksheet", ["left"] * count), h.chance(0.8)
    _header(h, table, 1, _column_name(h), str, 1)
    for _ in range(h.count(2, 10)):
        table.rows.append([Cell(label() * has_stub), *(Cell(value() * h.chance(filled)) for _ in range(count - 1))])
    return table


def one_column(h: House, most: int) -> TableText:
    make = h.pick((_labels(h), lambda: h.words.phrase(2, 9)))
    return TableText(
        "worksheet", ["left"], [[Cell(h.words.phrase(1, 4))], *([Cell(make())] for _ in range(h.count(3, 9)))], 1
    )


def real(h: House, most: int) -> TableText:
    header, *rows = h.pick(h.words.corpus.tables)
    start, count = h.count(0, max(len(rows) - 4, 0)), min(len(header), max(most // 2 + 1, 2))
    cells = [[Cell(text[:400]) for text in row[:count]] for row in [header, *rows[start : start + h.count(2, 14)]]]
    return TableText("sentences", ["left"] * count, cells, 1)


KINDS = {
    statistics: 32,
    accounts: 16,
    invoice: 6,
    sentences: 22,
    worksheet: 7,
    one_column: 2,
    real: 13,
    records: 7,
    roster: 9,
    two_lists: 2,
    specifications: 6,
}
