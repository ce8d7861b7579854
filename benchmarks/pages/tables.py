"""Sets a table: its widths, its rulings and shading, and its cells."""

from collections.abc import Callable
from itertools import accumulate, count
from typing import NamedTuple

from ernie_layout.parser.content import BOLD, COLOURED, ITALIC, MONOSPACE

from .house import House
from .prose import caption, notes
from .sheet import Line, Style, length_of, width_of, words_of, wrap
from .table_texts import KINDS, Cell, TableText
from .units import CAPTION, CELL, FOOTNOTE, HEADER_CELL, HEADING, TABULAR, TEXT, Place

#: Which horizontal rulings are drawn, which vertical ones, and what is shaded.
Design = tuple[str, str, str]
_GRID: Design = "all", "all", ""
_DESIGNS: tuple[Design, ...] = (
    *(_GRID,) * 6, ("all", "all", "header"), ("all", "all", "header"), ("all", "all", "stub"), ("all", "inner", ""),
    ("all", "", ""), ("all", "", "header"), ("inner", "", ""), ("inner", "first", ""), *(("booktabs", "", ""),) * 4,
    ("booktabs", "all", ""), ("booktabs", "inner", ""), ("booktabs", "first", ""), ("booktabs", "outer", "header"),
    ("header", "", ""), ("", "", "header"), ("", "", "stripes"), ("header", "", "stripes"), ("", "", "tiles"),
    ("groups", "all", ""), ("groups", "", ""), ("groups", "inner", "header"), ("inner", "inner", "tiles"),
    ("outer", "outer", ""), *(("", "", ""),) * 3,
)  # fmt: skip


class _Set(NamedTuple):
    cell: Cell
    place: Place
    style: Style
    lines: list[Line]


def table(h: House, x: float, y: float, width: float, make: Callable[[House, int], TableText] | None = None) -> float:
    """With its caption and its notes."""
    size, where = h.body.size, h.pick(("above", "above", "above", "below", "title", "", "", ""))
    y += size * h.between(0, 1.2)
    if y + 4 * size > h.sheet.bottom:
        return y
    if h.chance(0.07) and not make:
        return _framed_table(h, x, y, width)
    if where == "above" and not make:
        y = caption(h, x, y, width, "Table") + size * h.between(0.1, 1)
    elif where == "title":
        style = h.plain.plus(BOLD)._replace(align=h.pick(("left", "centre")))
        y = (
            h.sheet.text(h.words.phrase(2, 9, True), x, y, width, style, h.sheet.unit(CAPTION | HEADING | TEXT))
            + size / 2
        )
    y = grid(h, x, y, width, make or h.random.choices(list(KINDS), list(KINDS.values()))[0]) + size * h.between(
        0.2, 0.9
    )
    y = caption(h, x, y, width, "Table") if where == "below" and not make else y
    return (notes(h, x, y, width, FOOTNOTE) if h.chance(0.25) else y) + size * h.between(0.2, 1.6)


def _framed_table(h: House, x: float, y: float, width: float) -> float:
    """Its caption and its notes share its frame."""
    sheet, pad = h.sheet, h.pick((0, 0, 0, 8))
    width *= h.pick((1, h.between(0.6, 1))) if width > 40 * h.body.size else 1
    if is_plain := h.chance(0.4):  # they are rows of the table, in its own type
        title = f"Table {h.count(1, 20)}{h.pick('.:')} {h.words.phrase(2, 9)}"
        top = sheet.text(title, x + 5, y + 3, width - 10, h.plain, sheet.unit(CAPTION)) + 3
    else:
        top = caption(h, x + 4, y + 4, width - 8, "Table") + 3
    end = grid(h, x + pad, top, width - 2 * pad, h.pick(list(KINDS)[:4]), fills_width=True)
    if is_plain:
        note = f"{h.pick(('Source', 'Note'))}: {h.words.phrase(2, 12).lower()}."
        bottom = sheet.text(note, x + 5, end + 3, width - 10, h.plain, sheet.unit(FOOTNOTE | TEXT)) + 3
    else:
        bottom = notes(h, x + 4, end + 3, width - 8, FOOTNOTE) + 3 if h.chance(0.7) else end + pad
    sheet.frame(x, y, x + width, bottom)
    return bottom + h.body.size


def grid(
    h: House,
    x: float,
    y: float,
    width: float,
    make: Callable[[House, int], TableText],
    is_rest: bool = False,
    fills_width: bool = False,
) -> float:
    """`is_rest` leaves out the header, as on the later pages of a long table."""
    style = h.plain.scaled(h.pick((0.7, 0.8, 0.9, 0.9, 1, 1, 1)))._replace(
        leading=h.pick((1.1, 1.15, 1.2, 1.2, 1.3, h.plain.leading))
    )
    style = style._replace(
        face=h.pick((style.face, style.face, h.display)), bits=style.bits | MONOSPACE * h.chance(0.02)
    )
    text, size = make(h, int(width / style.size / 5.2)), style.size
    if is_rest:
        text = TableText(text.kind, text.aligns, text.rows[text.header_rows :])
    design = h.pick(_DESIGNS[: 10 if text.kind == "worksheet" and h.chance(0.85) else None])
    design = (
        ("groups", h.pick(("all", "inner", "")), h.pick(("", "header", "stub")))
        if text.groups[1:] and h.chance(0.7 if text.kind == "specifications" else 0.35)
        else design
    )
    design = ("", "", "") if text.kind == "records" and h.chance(0.55) else design
    design = ("header", "", "") if text.kind == "roster" and h.chance(0.2) else design
    design = _GRID if fills_width and h.chance(0.5) else design
    if text.kind == "accounts" and h.chance(0.85):
        design = h.pick(("sums", "sums", "sums", "totals")), "", h.pick(("", "stripes"))
    if (
        len(text.aligns) == 1
        or text.kind == "lists"
        or (text.kind == "worksheet" and design[0] != "all" and design[2] not in ("stripes", "tiles"))
    ):
        design = "all", "all", h.pick(("", "header", "stripes"))
    is_ruled = design[0] in ("all", "inner") or design[2] in ("stripes", "tiles")
    pad_x = size * h.pick(
        (0.2, 0.4, 0.5, 0.5, 0.8) if design[1] in ("all", "inner") else (0.12, 0.2, 0.35, 0.5, 0.5, 0.6, 0.8, 1, 1, 1.5)
    )
    pad_y = size * h.pick(
        (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.9)[2 * (text.kind == "sentences" and not is_ruled and h.chance(0.85)) :]
    )
    placed = _placed(h, text, style)
    xs = _edges(h, text, placed, x, width, pad_x, fills_width)
    cells = [
        own._replace(lines=_wrapped(own, xs[own.place.last + 1] - xs[own.place.first] - 2 * pad_x)) for own in placed
    ]
    slack = h.pick((0, 0, 0, 0, 1.5)) * size * is_ruled  # rows that are taller than their text
    heights = [style.leading * size * (h.pick((1, 1, 2)) if text.kind == "worksheet" else 1) + 2 * pad_y] * len(
        text.rows
    )
    for own in sorted(cells, key=lambda own: own.cell.rows):
        needed = len(own.lines) * own.style.leading * own.style.size + 2 * pad_y
        heights[own.place.bottom] += max(needed - sum(heights[own.place.top : own.place.bottom + 1]), 0)
    heights = [height + slack * h.chance(0.5) for height in heights]
    spaced = h.pick((0, 0, 0.4, 1)) * size * (design[0] != "all")
    if design[0] == "all" and text.kind in ("statistics", "sentences", "specifications") and h.chance(0.22):
        # Some rows share a ruled band. Only their words, or a blank line, tell them apart.
        design, shared, blank = ("groups", *design[1:]), h.pick((0.2, 0.5, 0.8)), size * (text.kind == "sentences")
        stubs = {own.place.top for own in cells if own.lines and not own.place.first}
        text.groups = [
            n for n in range(len(heights)) if n <= text.header_rows or n not in stubs or not h.chance(shared)
        ]
        for n in set(range(1, len(heights))) - set(text.groups):
            heights[n - 1] += blank - 2 * pad_y * (not blank and h.body.face % 2)
    for n in text.groups[1:] if design[0] == "groups" and not is_ruled else ():
        heights[n - 1] += 0.4 * size
    for n in [text.header_rows - 1, *text.totals] if text.header_rows else text.totals:
        heights[n] += spaced
    if text.kind == "invoice" and design[:2] == ("booktabs", "all"):
        heights[min(text.totals, default=0) - 1] += h.between(0, 12) * size
    ys = list(accumulate([y, *heights]))
    if (fitting := sum(end <= h.sheet.bottom for end in ys[1:])) < max(text.header_rows, 1):
        return y
    with h.sheet.down_to(ys[fitting] + 1):
        is_plain = design == ("", "", "") and len(xs) < 4 and (not text.header_rows or text.kind == "sentences")
        _put_cells(
            h,
            text,
            [own for own in cells if own.place.top < fitting],
            xs,
            ys,
            (pad_x, pad_y),
            is_plain or (fitting < 2 and design[1] != "all"),
        )
        _put_design(h, text, cells, xs, ys, design, pad_x)
    return ys[fitting] if fitting == len(heights) else h.sheet.bottom


def _placed(h: House, text: TableText, style: Style) -> list[_Set]:
    h.tables += 1
    header = (
        style
        if text.kind in ("records", "roster") and h.chance(0.45)
        else style.scaled(h.pick((1, 1, 1, 1, 0.85, 1.1, 1.25))).plus(
            h.pick((BOLD, BOLD, BOLD, BOLD | h.ink, 0, 0, COLOURED, ITALIC * h.chance(0.3)))
        )
    )
    marked = h.pick((None, None, None, (h.count(0, 3), h.pick((BOLD, COLOURED, MONOSPACE, ITALIC)))))
    is_centred, is_upper, is_justified = h.chance(0.45), h.chance(0.1), h.chance(0.08)
    placed, taken = [], set[tuple[int, int]]()
    for top, row in enumerate(text.rows):
        for cell, first in zip(row, (n for n in count() if (top, n) not in taken), strict=False):
            taken |= {(top + down, first + across) for down in range(cell.rows) for across in range(cell.columns)}
            is_header = top < text.header_rows
            align = cell.align or (
                "centre" if is_header and is_centred and (first or h.body.face % 2) else text.aligns[first]
            )
            own = (
                header
                if is_header
                else style.plus(BOLD * cell.is_bold | (marked[1] if marked and marked[0] == first else 0))
            )._replace(align="justify" if is_justified and align == "left" else align)
            cell.text = cell.text.upper() if is_header and is_upper else cell.text
            place = Place(h.tables, top, top + cell.rows - 1, first, first + cell.columns - 1)
            placed.append(
                _Set(
                    cell,
                    place,
                    own,
                    [words_of([(line, own)]) for line in cell.text.strip().split("\n") if cell.text.strip()],
                )
            )
    return placed


def _edges(
    h: House, text: TableText, cells: list[_Set], x: float, width: float, pad: float, fills_width: bool
) -> list[float]:
    """As a browser does: each column gets its longest word, and the rest is shared by what the columns would like."""
    least, most, wraps_header = [2 * pad + 8.0] * len(text.aligns), [2 * pad + 8.0] * len(text.aligns), h.chance(0.6)
    for cell, place, style, lines in cells:
        extra = 2 * pad + 0.1 + style.size * (cell.indent + 1.5 * bool(cell.prefix) + (text.kind == "accounts"))
        word, whole = max([w.width for line in lines for w in line], default=0), max(map(length_of, lines), default=0)
        is_value = place.top >= text.header_rows and place.first and text.kind in ("statistics", "accounts")
        for n in range(place.first, place.last + 1):
            least[n] = max(least[n], ((whole if is_value else word) + extra) / cell.columns)
            is_wanted = cell.columns == 1 and not (wraps_header and place.top < text.header_rows)
            most[n] = max(most[n], least[n], min(whole + extra, 60 * style.size) * is_wanted)
    if sum(most) > width:
        share = max(width - sum(least), 0) / max(sum(most) - sum(least), 1)
        widths = [a + share * (b - a) for a, b in zip(least, most, strict=True)]
    else:
        spare = (width - sum(most)) * (
            1 if fills_width or text.kind in ("accounts", "invoice", "worksheet") else h.pick((0, 0.2, 0.5, 1, 1))
        )
        widest = most.index(max(most)) if text.kind == "invoice" else 0
        favour = h.between(0.4, 0.95) if text.kind in ("accounts", "invoice") else h.pick((0, 0, 0.4))
        widths = [own + spare * ((1 - favour) / len(most) + favour * (n == widest)) for n, own in enumerate(most)]
    return list(accumulate([x + max(width - sum(widths), 0) * h.pick((0, 0.5)), *widths]))


def _wrapped(own: _Set, width: float) -> list[Line]:
    return [
        part for line in own.lines for part in wrap(line, width - own.cell.indent * own.style.size, own.style) or [[]]
    ]


def _put_cells(
    h: House,
    text: TableText,
    cells: list[_Set],
    xs: list[float],
    ys: list[float],
    pads: tuple[float, float],
    is_doubtful: bool,
) -> None:
    """A doubtful table may as well be read as text."""
    sheet, is_accounts = h.sheet, text.kind == "accounts"
    body = h.pick((1, 1, 1, 0.5) if is_accounts else (0, 0, 0, 0.5, 0.5, 1 if text.kind == "statistics" else 0))
    header, hang, is_led = (
        h.pick((1, 1, 0.5, body)),
        h.pick((0, 0, 1)) * (text.kind != "sentences"),
        h.chance(0.08) and text.kind in ("accounts", "statistics"),
    )
    apart = h.pick((0, 0, 0.3, 0.9))
    for cell, place, style, lines in cells:
        is_header = place.top < text.header_rows
        roles = TABULAR if not text.header_rows and not place.top else HEADER_CELL if is_header else CELL
        unit = sheet.unit(roles | TEXT * is_doubtful, place)
        x0, x1 = xs[place.first] + pads[0] + cell.indent * style.size, xs[place.last + 1] - pads[0]
        x1 -= style.size * (0.6 + apart) * (is_accounts and place.first > 0 and style.align == "right")
        room = max(ys[place.bottom + 1] - ys[place.top] - 2 * pads[1] - len(lines) * style.leading * style.size, 0)
        y = (
            ys[place.top]
            + pads[1]
            + room * (header if is_header else h.pick((0, 0.5)) if cell.rows > 1 else body)
            + (style.leading - 1) * style.size / 2
        )
        sheet.put(cell.prefix, x0, y, style, unit)
        own = style._replace(indent=-hang * style.size) if style.align == "left" and not place.first else style
        last = sheet.put_lines(lines, x0, y, x1 - x0, own, unit) - style.leading * style.size
        sheet.put(
            cell.suffix, x1 + apart * style.size + 0.1, y, style, unit
        ) if apart or cell.suffix == "%" else _attach(h, cell.suffix, style)
        if is_led and lines and not (place.first or is_header) and style.align == "left" and cell.columns == 1:
            start = x0 + length_of(lines[-1]) + style.size * (0.3 + hang * (len(lines) > 1))
            sheet.put(" ." * int((x1 - start) / width_of(" .", style)), start, last, style, unit)


def _attach(h: House, sign: str, style: Style) -> None:
    if sign and h.sheet.words:
        text, x0, x1, *rest = h.sheet.words.pop()
        h.sheet.words.append((text + sign, x0, x1 + width_of(sign, style), *rest))  # type: ignore[arg-type]


def _put_design(
    h: House, text: TableText, cells: list[_Set], xs: list[float], ys: list[float], design: Design, pad: float
) -> None:
    sheet, (rules, walls, shading), last = h.sheet, design, len(ys) - 1
    ruled = {
        "all": range(last + 1), "inner": range(1, last), "header": [text.header_rows], "outer": [0, last],
        "booktabs": [0, text.header_rows, last, *text.totals[:1]], "totals": [text.header_rows, *text.totals],
        "groups": [0, text.header_rows, last, *text.totals, *text.groups],
    }.get(rules, [])  # fmt: skip
    walled = {"all": range(len(xs)), "inner": range(1, len(xs) - 1), "first": [1], "outer": [0, len(xs) - 1]}.get(
        walls, []
    )
    has_spanners, parity, seam = rules == "sums" or h.chance(0.7), h.count(0, 1), h.pick((0, 0.5, 1))
    for cell, place, _, _ in cells:
        x0, y0, x1, y1 = xs[place.first], ys[place.top], xs[place.last + 1], ys[place.bottom + 1]
        is_header = place.top < text.header_rows
        for n in {place.top, place.bottom + 1}.intersection(ruled):
            sheet.rule(x0, ys[n], x1, ys[n])
        if rules == "sums" and design[2] == "" and parity and seam and not is_header:
            sheet.rule(x0, y1, x1, y1)
        for n in {place.first, place.last + 1}.intersection(walled):
            sheet.rule(xs[n], y0, xs[n], y1)
        is_sum = rules == "sums" and place.first and (is_header or {place.top, place.top + 1}.intersection(text.totals))
        if is_sum or (
            rules and is_header and cell.columns > 1 and has_spanners and place.bottom + 1 < text.header_rows
        ):
            sheet.rule(x0 + 0.7 * pad, y1, x1 - 0.7 * pad, y1)
        is_striped = shading == "stripes" and (
            place.top % 2 == parity if not is_header else text.kind != "accounts" and parity
        )
        if (
            is_striped
            or (shading and is_header and shading != "stripes")
            or shading == "tiles"
            or (shading == "stub" and not place.first)
        ):
            inset = seam * (shading == "tiles")
            sheet.shape(
                "fills",
                x0 + inset,
                y0 + inset,
                x1 - inset,
                y1 - inset,
                0x204060 if is_header else 0xDDDDDD + place.top % 2,
            )


def typed_table(h: House, x: float, y: float, width: float) -> float:
    """As a program prints one, with characters for rulings."""
    sheet, style, text = (
        h.sheet,
        h.plain._replace(bits=MONOSPACE, size=min(h.body.size, 10)),
        h.pick(list(KINDS)[:3:2])(h, 5),
    )
    rows = [
        [cell.text.replace("\n", " ")[:18].strip() for cell in row] for row in text.rows if len(row) == len(text.aligns)
    ][:14]
    if len(rows) < 3:
        return y
    pitch, wall, rule = 0.6 * style.size, h.pick(("", "", "|", "*")), h.pick("-=*")
    edges = list(accumulate([0, *(max(len(row[n]) for row in rows) + 3 for n in range(len(text.aligns)))]))
    h.tables += 1
    has_header, is_framed, border = (
        len(text.rows[0]) == len(text.aligns),
        bool(wall) or h.chance(0.4),
        sheet.unit(TABULAR | TEXT, None, False, False),
    )
    for n, row in enumerate([*rows, []]):
        if n == 1 or (is_framed and n in (0, len(rows))):
            sheet.put(rule * (edges[-1] + 1), x, y, style, border)
            y += style.leading * style.size
        for m, cell in enumerate(row):
            sheet.put(wall, x + edges[m] * pitch, y, style, border)
            unit = sheet.unit(CELL if n else HEADER_CELL if has_header else TABULAR, Place(h.tables, n, n, m, m))
            is_right = text.aligns[m] == "right"
            sheet.put(cell, x + (edges[m + 1] - 1 if is_right else edges[m] + 2) * pitch, y, style, unit, is_right)
        sheet.put(wall * bool(row), x + edges[-1] * pitch, y, style, border)
        y += style.leading * style.size
    return y
