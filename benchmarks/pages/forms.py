"""Short items: the fields of forms and letters, and what else stands side by side and is no table."""

from collections.abc import Callable
from itertools import pairwise

from ernie_layout.parser.content import BOLD, FIELD, ITALIC, MONOSPACE

from . import prose
from .figures import illustration
from .house import House
from .sheet import width_of
from .units import FIGURE, HEADING, TABULAR, TEXT
from .wording import UNITS

Part = Callable[[House, float, float, float], float]


def abreast(h: House, x: float, y: float, width: float, parts: list[Part], shares: list[float] | None = None) -> float:
    shares, gap, end = shares or [1] * len(parts), h.body.size * h.between(1.2, 3.5), y
    for part, share in zip(parts, shares, strict=True):
        own = share / sum(shares) * (width - gap * (len(parts) - 1))
        end, x = max(end, part(h, x, y, own)), x + own + gap
    return end


def panel(part: Part, kind: str) -> Part:
    """In a frame, on a fill, or on a shape with round corners."""

    def set_panel(h: House, x: float, y: float, width: float) -> float:
        pad, filled = h.body.size * 0.7, len(h.sheet.shapes["fills"])
        end = part(h, x + pad, y + pad, width - 2 * pad) + pad / 2
        h.sheet.frame(x, y, x + width, end) if kind == "frame" else h.sheet.shape(kind, x, y, x + width, end, 0xEEEEF4)
        h.sheet.shapes["fills"][filled:] = h.sheet.shapes["fills"][filled:][::-1]
        return end + pad

    return set_panel if kind else part


def lines(
    h: House, x: float, y: float, width: float, texts: list[str], align: str = "left", is_headed: bool = False
) -> float:
    for n, text in enumerate(texts):
        style = h.plain._replace(align=align).plus(BOLD * (is_headed and not n))
        y = h.sheet.text(text, x, y, width, style, h.sheet.unit(TEXT, is_whole=False))
    return y


def address(h: House, x: float, y: float, width: float, texts: list[str], align: str = "left") -> float:
    """Its lines are one block. A name may stand out."""
    unit, style = h.sheet.unit(TEXT), h.plain._replace(align=align)
    for n, text in enumerate(texts):
        y = h.sheet.text(text, x, y, width, style if n else style.scaled(1 + 0.2 * (h.display % 3 == 0)), unit)
    return y


def addresses(h: House, x: float, y: float, width: float) -> float:
    has_label, is_headed = h.chance(0.6), h.chance(0.6)

    def party(h: House, x: float, y: float, width: float) -> float:
        y = lines(h, x, y, width, [h.words.phrase(1, 2) + ":"] * has_label, is_headed=is_headed)
        return (
            lines(h, x, y, width, h.words.address(), is_headed=True)
            if is_headed and not has_label
            else address(h, x, y, width, h.words.address())
        )

    parts: list[Part] = [party, h.pick((party, party, fields)), party][: h.pick((2, 2, 3)) if width > 400 else 2]
    return abreast(h, x, y, width, parts) + h.body.size * h.between(1, 3)


def fields(h: House, x: float, y: float, width: float, across: int = 1) -> float:
    """Labels, each with its value beside it. A typewriter puts that a little off the line."""
    sheet, size, words = h.sheet, h.body.size, h.words
    colon, is_upper, is_typed = h.pick((":", ":", ":", "")), h.chance(0.3), h.chance(0.4)
    label = h.plain.plus(BOLD * h.chance(0.4)).scaled(h.pick((1, 1, 0.85)))
    value = h.plain.plus(h.pick((0, 0, 0, FIELD, MONOSPACE)))
    value = value.scaled(h.between(0.7, 1))._replace(face=h.face()) if value.bits & FIELD else value
    tab, step, blank = (
        h.pick((0, h.between(0.3, 0.5))),
        h.pick((0, 0, 0.3, 0.7, 1.2, 2)) * size,
        h.pick(("", "", "", "rule", "rule", "_", "_", "frame")),
    )
    is_right, is_even, ends_right = tab and h.chance(0.15), h.chance(0.5), h.chance(0.1)
    roles, empty = TEXT | TABULAR * bool(tab and not colon and across == 1 and not blank), h.pick((0, 0, 0.3))
    for _ in range(h.count(2, 8)):
        count, end = across if is_even else h.count(1, across), y
        cuts = [0, *((n + (0 if is_even else h.between(-0.2, 0.3))) / count for n in range(1, count)), 1]
        for left, right in [(x + a * width, x + b * width - size) for a, b in pairwise(cuts)]:
            text, stop = words.label() + colon, left + tab * min(right - left, width / across)
            text = text.upper() if is_upper else text
            if is_wrapped := tab and h.chance(0.12):
                first = sheet.unit(roles)
                sheet.put(words.phrase(1, 1).upper() if is_upper else words.phrase(1, 1), left, y, label, first)
                y += 1.1 * size
            text = text if width_of(text, label) < 0.6 * (right - left) else text.split()[-1].capitalize()
            start = stop - size - width_of(text, label) if is_right else left
            is_near = not tab and h.chance(0.5)
            unit = first if is_wrapped else sheet.unit(roles, is_whole=False if blank == "_" else bool(tab))
            at = max(
                sheet.put(text, max(start, left), y, label, unit) + size * (0.4 if is_near else h.between(0.9, 3)), stop
            )
            answer = words.sentence() if count == 1 and h.chance(0.15) else words.value() * (not h.chance(empty))
            sheet.put(
                "_" * int(max(right - at, 0) / size * 1.7) * (blank == "_" and (not answer or is_typed)),
                at - 2,
                y,
                label,
                unit,
            )
            own = value._replace(align="right") if ends_right else value
            rise = is_typed * h.between(-0.7, 0.45) * size
            end = max(
                end,
                sheet.text(answer, at, y + rise, max(right - at, 5 * size), own, sheet.unit(roles, is_whole=bool(tab)))
                - rise,
            )
            if blank == "rule":
                sheet.rule(at - 2, y + size, right, y + size)
            elif blank == "frame":
                sheet.frame(at - 2, y - 1, max(right, at + size), y + size)
            y -= 1.1 * size * bool(is_wrapped)
        y = max(end, y + 1.2 * size) + step + 0.5 * size * is_typed
    return y + size


def particulars(h: House, x: float, y: float, width: float) -> float:
    """A titled list of what is measured, costed or ticked off, with many an entry left blank."""
    sheet, size, words, style = h.sheet, h.body.size, h.words, h.plain
    step, tab, empty = size * h.between(1.1, 2.4), x + width * h.between(0.45, 0.85), h.pick((0, 0.2, 0.6))
    make = h.pick(
        (words.amount, words.value, words.value, lambda: h.pick("xX"), lambda: f"{words.number()} {h.pick(UNITS)}")
    )
    anchor, stagger, is_upper, has_units = h.pick((0, 0, 0.5, 1)), h.pick((0, 0.2, 0.5)), h.chance(0.3), h.chance(0.2)
    if h.chance(0.7):
        sheet.put(
            words.phrase(1, 2, True) + ":" * h.chance(0.4),
            x + h.pick((0, 0, width / 4)),
            y,
            style.plus(BOLD * h.chance(0.4)),
            sheet.unit(TEXT | HEADING),
        )
        x, y = x + h.pick((0, 2)) * size, y + step * h.between(1, 1.5)
    for _ in range(h.count(2, 12)):
        label = words.phrase(1, 4, True)[: int((tab - x) / size * 1.3)]
        end = sheet.put(label.upper() if is_upper else label, x, y, style, sheet.unit(TEXT | TABULAR))
        value = make()[:18] * (not h.chance(empty))
        at = max(tab - anchor * width_of(value, style) + stagger * h.between(-3, 3) * size, end + size)
        end = sheet.put(value, at, y + stagger * h.between(-1.2, 1) * size, style, sheet.unit(TEXT | TABULAR))
        sheet.put(h.pick(UNITS) * has_units, max(end + size, tab + 3 * size), y, style, sheet.unit(TEXT | TABULAR))
        y += step * h.pick((1, 1, 1, 1, 1, 2))
    return y + size


def names(h: House, x: float, y: float, width: float) -> float:
    """Lists side by side that are each read downward, such as those who get a copy."""
    make, mark = (
        h.pick((lambda: h.words.any("name"), lambda: h.words.any("city"), lambda: h.words.phrase(1, 3))),
        h.pick(("", "", "___ ", "☐ ")),
    )
    if h.chance(0.6):
        h.sheet.put(h.words.label() + ":", x, y, h.plain, h.sheet.unit(TEXT))
        x, y, width = h.pick(((x, y + 1.8 * h.body.size, width), (x + 8 * h.body.size, y, width - 8 * h.body.size)))

    def column(h: House, x: float, y: float, width: float) -> float:
        return lines(h, x, y, width, [(mark + make())[: int(width / h.body.size * 1.6)] for _ in range(h.count(3, 9))])

    return abreast(h, x, y, width, [column] * h.count(2, 3)) + h.body.size


def stacked_fields(h: House, x: float, y: float, width: float) -> float:
    """Each label stands over its value, or under the blank that it names."""
    sheet, size, is_under, is_ruled = h.sheet, h.body.size, h.chance(0.25), h.chance(0.6)
    is_boxed = h.chance(0.35) and not is_under
    label, colon = h.pick((h.small, h.small.plus(BOLD), h.plain.plus(BOLD))), h.pick(("", "", ":"))
    for _ in range(h.count(1, 4)):
        count = h.count(2, max(min(int(width / size / 11), 4), 2))
        for left in [x + n * width / count for n in range(count)]:
            name, value = (h.words.label() + colon)[:20], h.words.value()[:20] * h.chance(0.85)
            for n, (text, style) in enumerate(
                [(value, h.plain), (f"({name.lower()})", label)] if is_under else [(name, label), (value, h.plain)]
            ):
                sheet.put(text, left + 3, y + 2 + 1.35 * n * size, style, sheet.unit(TEXT | TABULAR * is_boxed))
            if is_under and is_ruled:
                sheet.rule(left, y + 1.3 * size, left + width / count - size, y + 1.3 * size)
            elif is_boxed:
                sheet.frame(left, y, left + width / count, y + 3.1 * size)
        y += size * (3.1 if is_boxed else h.between(3.3, 4))
    return y + size


def choices(h: House, x: float, y: float, width: float) -> float:
    sheet, marks = h.sheet, h.pick(("☐☐☒", "☐☐☑", ("( )", "(X)"), ("___", "X")))
    answers, at = h.pick((["Yes", "No"], ["Yes", "No", "N/A"], [])), x + width * h.between(0.35, 0.6)
    for _ in range(h.count(1, 5)):
        end = sheet.text(
            h.words.phrase(2, 9) + h.pick("?:"), x, y, at - x - 8, h.plain, sheet.unit(TEXT | TABULAR * bool(answers))
        )
        for n, answer in enumerate(answers or [h.words.phrase(1, 1)[:9] for _ in range(3)]):
            sheet.put(
                f"{h.pick(marks)} {answer}",
                at + n * (x + width - at) / 3,
                y,
                h.plain,
                sheet.unit(TEXT | TABULAR * bool(answers), is_whole=False),
            )
        y = end + h.space
    return y + h.body.size


def signatures(h: House, x: float, y: float, width: float) -> float:
    labels, space = ["By", "Name", "Title", "Date"][: h.count(2, 4)], h.pick((0, 0.6, 1.2)) * h.body.size

    def party(h: House, x: float, y: float, width: float) -> float:
        y = lines(h, x, y, width, [h.words.any("company").upper()], is_headed=h.chance(0.6)) + h.body.size
        for label in labels:
            value = h.pick(("_" * 20, h.words.any("name"), f"/s/ {h.words.any('name')}", ""))
            h.sheet.put(f"{label}:", x, y, h.plain, h.sheet.unit(TEXT, is_whole=False))
            h.sheet.put(value, x + 3.6 * h.body.size, y, h.plain, h.sheet.unit(TEXT, is_whole=False))
            y += 1.3 * h.body.size + space
        return y

    return abreast(h, x, y + h.body.size, width, [party, party]) + h.body.size


def author(h: House, x: float, y: float, width: float, align: str = "centre") -> float:
    places = [
        h.words.phrase(2, 4, True),
        f"University of {h.words.any('city')}",
        f"{h.words.any('city')}, {h.words.any('city')}",
    ]
    return address(h, x, y, width, [h.words.any("name"), *places[h.count(0, 2) :], h.words.any("safe_email")], align)


def cards(h: House, x: float, y: float, width: float) -> float:
    sheet, size, kind = h.sheet, h.body.size, h.pick((0, 0, 1, 2, 3, 4, 5))
    count, align = h.count(2, max(min(int(width / size / 9), 5), 2)), h.pick(("left", "left", "centre"))

    def card(h: House, x: float, y: float, width: float) -> float:
        plain = h.plain._replace(align=align)
        if kind == 0:
            y = (
                sheet.text(
                    h.words.phrase(1, 3, True) * (h.body.face % 2),
                    x,
                    y,
                    width,
                    plain,
                    sheet.unit(TEXT | FIGURE | HEADING),
                )
                + size / 2
            )
            big = plain.scaled(2.2).plus(BOLD | h.ink)
            y = sheet.text(h.words.number(2) + h.pick("%KMx"), x, y, width, big, sheet.unit(TEXT | FIGURE))
            return sheet.text(h.words.phrase(1, 7), x, y, width, plain, sheet.unit(TEXT | FIGURE))
        if kind == 1:
            return author(h, x, y, width, align)
        if kind == 2:
            illustration(h, x, y, width, 50, 0)
            y += 56
        if kind == 5 and h.headings[0].type.size > 1.2 * h.headings[2].type.size:  # a slogan over its heading
            y = (
                sheet.text(
                    h.words.phrase(1, 2, True),
                    x,
                    y,
                    width,
                    h.headings[0].type._replace(align=align),
                    sheet.unit(HEADING),
                )
                + 3
            )
        style = h.headings[1 + kind % 2].type._replace(align=align)
        y = sheet.text(h.words.heading(4), x, y, width, style, sheet.unit(HEADING)) + 0.4 * size
        return (
            prose.items(h, x, y, width, 7, "•")
            if kind == 3
            else sheet.text(h.words.paragraph(2)[: h.pick((60, 220, 400))], x, y, width, plain, sheet.unit(TEXT))
        )

    part = panel(card, h.pick(("", "", "frame", "fills", "drawings")))
    for _ in range(h.count(1, 3)):
        y = abreast(h, x, y, width, [part] * count) + size * h.between(1, 2.5)
    return y


def lists_abreast(h: House, x: float, y: float, width: float) -> float:
    marker, is_headed, longest = h.pick(("•", "•", "▪", "–", "☐", "1.", "")), h.chance(0.5), h.pick((3, 6, 12))

    def column(h: House, x: float, y: float, width: float) -> float:
        return prose.items(h, x, prose.heading(h, x, y, width, 2, 3) if is_headed else y, width, longest, marker)

    return abreast(h, x, y, width, [column] * (h.pick((2, 2, 3)) if width > 36 * h.body.size else 2)) + h.body.size / 2


def side_headings(h: House, x: float, y: float, width: float) -> float:
    """Headings, terms or dates in a column of their own, each level with its text."""
    left, kind = width * h.between(0.16, 0.3), h.count(0, 2)
    style = (h.headings[1].type._replace(align=h.pick(("left", "right"))), h.plain.plus(BOLD), h.plain)[kind]
    roles = (HEADING, HEADING | TEXT | TABULAR, TEXT | TABULAR)[kind]
    for _ in range(h.count(2, 6)):
        label = h.words.heading(3) if kind < 2 else h.pick((h.words.date(), h.words.phrase(1, 2) + ":"))
        end = h.sheet.text(label, x, y, left - h.body.size, style, h.sheet.unit(roles))
        for _ in range(h.pick((1, 1, 2, 3))):
            y = h.sheet.text(
                h.words.paragraph(4),
                x + left,
                y,
                width - left,
                h.body._replace(indent=0),
                h.sheet.unit(TEXT | TABULAR * (kind > 0)),
            ) + max(h.space, 4)
        y = max(y, end) + h.body.size * 0.6
    return y


def entries(h: House, x: float, y: float, width: float) -> float:
    """With a date or a price at the far end of the first line, as in a résumé or a menu."""
    sheet, far, bits, has_second = (
        h.sheet,
        h.pick((h.words.date, h.words.amount)),
        h.pick((BOLD, BOLD, 0)),
        h.chance(0.5),
    )
    for _ in range(h.count(2, 5)):
        for n in range(1 + has_second):
            sheet.put(
                h.words.phrase(1, 4, True)[: int(width / h.body.size)],
                x,
                y,
                h.plain.plus(ITALIC if n else bits),
                sheet.unit(TEXT | HEADING * bool(bits and not n)),
            )
            sheet.put(h.words.any("city") if n else far(), x + width, y, h.plain, sheet.unit(TEXT), 1)
            y += h.plain.leading * h.body.size
        y = (
            prose.items(h, x, y, width, 16, "•")
            if h.chance(0.5)
            else sheet.text(h.words.sentence(), x, y, 0.85 * width, h.plain, sheet.unit(TEXT))
        )
        y += 0.6 * h.body.size
    return y


def features(h: House, x: float, y: float, width: float) -> float:
    """The items of a data sheet, some with a value at a tab stop."""
    tab, size = width * h.between(0.35, 0.5), h.body.size
    for _ in range(h.count(3, 8)):
        has_value = h.chance(0.7)
        end = prose.hanging(
            h,
            "•",
            h.words.phrase(1, 2 if has_value else 9),
            x,
            y,
            tab - size if has_value else width,
            1.4 * size,
            h.plain,
        )
        values = [h.words.value() for _ in range(h.pick((1, 1, 1, 2, 3)) * has_value)]
        y = max(end, lines(h, x + tab, y, width - tab, values))
    return y + size
