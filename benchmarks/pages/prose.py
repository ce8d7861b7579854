"""Running text and what stands in it. Each part is set at x and y within a width, and returns where it ends."""

from ernie_layout.parser.content import BOLD, COLOURED, ITALIC, MATH, MONOSPACE
from ernie_layout.parser.text.sentences import ends_sentence

from .house import House
from .sheet import Line, Runs, Style, length_of, width_of, words_of, wrap
from .units import CAPTION, CODE, CONTENTS, FOOTNOTE, FORMULA, HEADING, TEXT

MARKERS = ("•",) * 6 + (
    "–",
    "-",
    "▪",
    "o",
    "☐",
    "",
    "1.",
    "1.",
    "1.",
    "(a)",
    "a.",
    "a)",
    "1)",
    "(1)",
    "2.1",
    ".1",
    "i.",
    "1",
)
_TERMS = (
    "x",
    "y",
    "n",
    "f(x)",
    "2",
    "1",
    "α",
    "λ",
    "(t)",
    "dx",
    "ij",
    "k",
    "log",
    "P(A)",
    "0.5",
    "max",
    "(1",
    "q)",
    "Acontrol",
    "rate",
    "Mean",
    "⎞",
    "sample",
)


def emphasised(h: House, text: str, style: Style) -> Runs:
    """Some of its words may be in other type, for a moment or for lines on end."""
    runs, words = Runs(), text.split(" ")
    while len(words) > 3 and h.chance(h.emphasis):
        start, length = h.count(1, len(words) - 1), h.pick((1, 2, 3, 4, 8, 16, 30))
        start = max(len(words) - h.count(1, 5), 1) if h.chance(0.25) else start
        own = style._replace(
            bits=style.bits
            ^ h.pick((BOLD, BOLD, BOLD, ITALIC, ITALIC, COLOURED, COLOURED, BOLD | COLOURED, MONOSPACE, MATH))
        )
        own = own._replace(face=h.face(), size=own.size * h.between(0.88, 1.08)) if h.chance(0.2) else own
        runs, words = (
            [*runs, (" ".join(words[:start]), style), (" ".join(words[start : start + length]), own)],
            words[start + length :],
        )
    return [*runs, (" ".join(words), style)]


def wrapped(h: House, runs: Runs, width: float, style: Style) -> list[Line]:
    """Now and then a line ends early: before words that are tied together, or after a sentence."""
    lines = wrap(words := words_of(runs), width, style)
    if len(lines) < 2 or not h.chance(h.breaks):
        return lines
    stops = [n for n in range(3, len(words) - 2) if words[n - 1].text[-1] == "." and h.space > 0.45 * style.size]
    end = sum(map(len, lines[: h.pick((1, h.count(1, len(lines) - 1)))]))
    at = h.pick(stops) if stops and h.chance(0.5) else max(min(end, len(words)) - h.count(1, 3), 1)
    if style.align == "justify" or (at not in stops and ends_sentence(words[at - 1].text)):
        return lines
    return wrap(words[:at], width, style) + wrap(words[at:], width, style._replace(indent=0))


def paragraph(
    h: House, x: float, y: float, width: float, style: Style | None = None, most: int = 7, lead: str = ""
) -> float:
    style, words = style or h.body, h.words
    if h.chance(0.04):
        style = style.scaled(h.pick((0.85, 1, 1, 1.15))).plus(h.pick((BOLD, ITALIC, COLOURED, 0)))
    text = words.paragraph(h.pick((1, 2, most, most, most)) if most > 2 else most)
    runs: Runs = [(lead or f"{h.count(1, 60)}{h.pick(('', '.', ')'))}" * (h.leads == 0.1 and h.body.face < 3), style)]
    if h.is_numbered and not lead and h.chance(h.leads / 2):  # a subsection's title, which the parser parts off later
        runs = [
            (
                f"{h.count(1, 5)}.{h.count(1, 9)}. {words.phrase(2, 12, True)}.",
                style.plus(h.pick((ITALIC, ITALIC, BOLD))),
            )
        ]
        style = style._replace(indent=0)
    elif h.chance(h.leads):
        runs.append(
            (
                words.phrase(1, h.pick((3, 3, 9, 22))) + h.pick(".:.—")[: h.chance(0.85)],
                style.plus(h.pick((BOLD, BOLD, ITALIC, BOLD | ITALIC))),
            )
        )
    runs += emphasised(h, text.rstrip(".") if h.chance(0.04) else text, style)
    lines = wrapped(h, runs, width, style)
    if len(lines) > 2 and (style.indent or h.space) and h.chance(0.2):  # chance seldom fills a last line
        *lines, (*_, last) = lines
        lines[-1][-1] = last._replace(width=lines[-1][-1].width)
        if style.align == "justify":
            lines.append([])
    if len(lines) > 1 and lines[-1] and h.chance(h.emphasis / 5):  # chance seldom starts an emphasis with a line
        n, bits = h.pick((-1, h.count(1, len(lines) - 1))), h.pick((BOLD, BOLD, ITALIC, COLOURED))
        if not ends_sentence(lines[n - 1][-1].text):
            lines[n] = [word._replace(style=word.style.plus(bits)) for word in lines[n]]
    if len(lines) > 3 and h.chance(0.02):  # the reader counts a drop capital to the first word of each line beside it
        for line in lines[: h.count(2, 3)]:
            line[:2] = [line[0]._replace(width=length_of(line[:2]))]
    end = h.sheet.put_lines(lines, x, y, width, style, h.sheet.unit(TEXT))
    return end + h.space - style.leading * style.size * (not lines[-1])


def rest_of_paragraph(h: House, x: float, y: float, width: float) -> float:
    """What is left over from the column before."""
    parts = h.words.paragraph(h.pick((1, 6))).split(" ")
    text = " ".join(parts[h.count(0, len(parts) - 1) :])
    return h.sheet.text(text, x, y, width, h.body._replace(indent=0), h.sheet.unit(TEXT)) + h.space


def hanging(
    h: House,
    marker: str,
    text: str | Runs,
    x: float,
    y: float,
    width: float,
    hang: float,
    style: Style,
    roles: int = TEXT,
) -> float:
    """A text after its marker. An empty marker is drawn."""
    sheet, unit, hang = h.sheet, h.sheet.unit(roles), max(hang, width_of(marker, style) + 0.3 * style.size)
    sheet.put(marker, x, y, style if marker[:1].isalnum() else style._replace(face=0, bits=0), unit)
    if not marker:
        sheet.shape("drawings", x, y + 0.35 * style.size, x + 0.3 * style.size, y + 0.65 * style.size)
    return sheet.text(text, x + hang, y, width - hang, style._replace(indent=0), unit)


def heading(h: House, x: float, y: float, width: float, level: int = 0, most: int = 0, roles: int = HEADING) -> float:
    own, sheet = h.headings[level], h.sheet
    style, text = own.type, h.words.heading(most or h.pick((5, 9, 9, 16)))
    text = h.words.phrase(1, min(most or 4, 4), True) if h.is_title_case else text
    text = (text.upper() if own.in_capitals else text) + h.pick(("",) * 20 + ("?", ":", "."))
    h.counters[level:] = [h.counters[level] + 1] + [0] * (2 - level)
    number = ".".join(str(max(n, 1)) for n in h.counters[: level + 1]) + "." * (h.body.face % 2)
    if h.body.face % 4 == 1:
        number = (("I", "II", "IV", "VI")[h.counters[0] % 4] + ".", "ABCD"[h.counters[1] % 4] + ".", f"({number[-2]})")[
            level
        ]
    if h.is_numbered and style.align == "left" and h.display % 2:
        end = hanging(h, number, text, x, y, width, (1.5 + h.display % 4) * h.body.size, style, roles)
    else:
        label = h.pick(("Chapter", "Section", "Article", "Part", "Step")) + " " if h.chance(0.06) else ""
        text = f"{label}{number} {text}" if h.is_numbered or label else text
        end = sheet.text(
            emphasised(h, text, style) if h.chance(0.2) else text,
            x,
            y,
            width * h.pick((1, 1, 1, 0.7 if style.align == "left" else 1)),
            style,
            sheet.unit(roles),
        )
    if own.ornament == "band":
        sheet.shape("fills", x - 3, y - 2, x + width, end + 1)
    elif own.ornament == "rule":
        sheet.rule(x, end, x + width, end)
    elif own.ornament and sheet.words:
        start = min([word[1] for word in sheet.words[-6:] if word[3] == sheet.words[-1][3]])
        sheet.rule(start, sheet.words[-1][3] + 1.2, sheet.words[-1][2], sheet.words[-1][3] + 1.2)
    return end + own.after + 3 * bool(own.ornament)


def title(h: House, x: float, y: float, width: float, scale: float = 0) -> float:
    sheet, bits = h.sheet, h.ink | BOLD * h.chance(0.7)
    style = Style(
        h.display,
        round(h.body.size * (scale or h.between(1.2, h.pick((1.7, 2.8))))),
        bits,
        h.between(1, 1.35),
        h.pick(("left", "left", "centre")),
    )
    unit, text = sheet.unit(HEADING), h.words.phrase(1, h.pick((3, 4, 8, 20)), h.chance(0.6))
    if h.chance(0.15):  # a chapter's number, on a line of its own
        y = sheet.text(h.pick(("4", "12", "III.", "2")), x, y, width, style.scaled(h.pick((1, 1, 1.3))), unit)
    text = text.upper() if h.chance(0.2) else text + h.pick(("",) * 9 + (" (2 of 3)", "?", f": {h.words.phrase(2, 8)}"))
    style = style._replace(rag=h.pick((0, 0, 0.4)))
    lines = wrap(
        words_of(emphasised(h, text, style) if h.chance(0.3) else [(text, style)]),
        width * h.pick((1, 1, 0.8, 0.6)),
        style,
    )
    end = sheet.put_lines(lines, x, y, width, style, unit)
    if style.align == "left" and length_of(lines[0]) < 0.55 * width and h.chance(0.2):
        sheet.put(
            h.pick((h.words.date(), f"No. {h.words.code()}")),
            x + width,
            y + 3,
            h.plain,
            sheet.unit(TEXT, is_ordered=False),
            1,
        )
    if h.chance(0.2):  # who wrote it, and when
        for byline in h.random.sample([h.words.date(), h.words.any("name"), h.words.any("company")], h.count(1, 2)):
            end = sheet.text(
                byline, x, end + 2, width, h.plain._replace(align=style.align), sheet.unit(TEXT, is_whole=False)
            )
    return end + h.body.size * h.between(0.3, 2.5)


def items(
    h: House, x: float, y: float, width: float, longest: int = 0, marker: str | None = None, depth: int = 0
) -> float:
    marker, words = h.pick(MARKERS) if marker is None else marker, h.words
    style = h.body if h.chance(0.7) else h.plain
    size, first = style.size, h.pick((1, 1, 1, h.count(2, 20)))
    margin, space = (
        h.pick((0, 0, 1, 1.8, 3)) * size * (width > 25 * size),
        h.pick((0, 0, 0.2 * size, 0.5 * size, h.space)),
    )
    hang = size * h.pick(
        (0.7, 1, 1.5, 1.8, 3) if len(marker) < 2 else (1.5, 1.8, 2.5, 3.2, 4.5)[: 5 if width > 25 * size else 2]
    )
    kinds = (words.item, words.item, words.sentence, lambda: words.phrase(1, 9), lambda: words.paragraph(3))
    make = (
        (lambda: words.phrase(1, longest)) if longest else h.pick((*kinds, lambda: words.sentence().lower()[:-1] + ";"))
    )
    has_leads, is_flush = h.chance(0.15) and not longest, h.chance(0.3 if "(" in marker else 0.08) and marker
    for n in range(first, first + h.count(2, 7)):
        own = (
            marker.replace("1", str(n))
            .replace("a", "abcdefgh"[n % 8])
            .replace("i", ("i", "ii", "iii", "iv", "v")[n % 5])
        )
        runs = [((words.phrase(1, 5) + h.pick(":.")) * has_leads, style.plus(BOLD)), *emphasised(h, make(), style)]
        if is_flush:
            flush = style._replace(indent=margin)
            y = (
                h.sheet.put_lines(
                    wrapped(h, [(own, style), *runs], width, flush), x, y, width, flush, h.sheet.unit(TEXT)
                )
                + space
            )
            continue
        y = hanging(h, own, runs, x + margin, y, width - margin, hang, style) + space
        if depth < 2 and h.chance(0.12) and width > 22 * size:
            y = items(h, x + margin + hang, y, width - margin - hang, longest, None, depth + 1) + space
        elif h.chance(0.05) and not longest and h.space:
            y = paragraph(h, x + margin + hang, y + h.space - space, width - margin - hang, style._replace(indent=0), 2)
    return y + (max(h.space - space, 0) if not depth else -space)


def references(h: House, x: float, y: float, width: float) -> float:
    style, marker = (
        h.body.scaled(h.pick((0.8, 0.9, 1)))._replace(leading=h.plain.leading),
        h.pick(("", "", "[1]", "1.", "1")),
    )
    hang, space, first = h.between(1, 3) * style.size, h.pick((0, 0, 2, 5)), h.count(1, 30)
    for n in range(first, first + h.count(4, 25)):
        if marker:
            y = (
                hanging(h, marker.replace("1", str(n)), h.words.reference(), x, y, width, hang + style.size, style)
                + space
            )
        else:
            y = h.sheet.text(h.words.reference(), x, y, width, style._replace(indent=-hang), h.sheet.unit(TEXT)) + space
    return y + h.body.size


def aside(h: House, x: float, y: float, width: float) -> float:
    """What is set apart as a heading is, and is none."""
    sheet, words, size, plain = h.sheet, h.words, h.body.size, h.plain
    y += size * h.between(0.3, 1)
    match h.count(0, 9):
        case 0:
            style = (
                plain.scaled(h.between(1.1, 1.7))
                .plus(h.ink | h.pick((0, ITALIC, BOLD)))
                ._replace(align=h.pick(("left", "centre")))
            )
            y = sheet.text(
                h.pick(("“{}”", "{}")).format(words.sentence()), x + size, y, width - 2 * size, style, sheet.unit(TEXT)
            )
            y = sheet.text(
                f"— {words.any('name')}" * h.chance(0.4),
                x,
                y + 3,
                width,
                plain._replace(align="right"),
                sheet.unit(TEXT),
            )
        case 1:
            y = sheet.text(
                h.pick(("", "Note: ", "Warning! ")) + words.sentence(),
                x,
                y,
                width,
                plain.plus(h.pick((BOLD, ITALIC, COLOURED))),
                sheet.unit(TEXT),
            )
        case 2 | 3:
            style = (
                h.body.scaled(h.pick((0.9, 1)))._replace(indent=0, leading=plain.leading).plus(ITALIC * h.chance(0.3))
            )
            y = paragraph(h, x + 2 * size, y, width - size * h.pick((2, 4)), style, 3)
        case 4:
            bits = h.pick((BOLD, BOLD, 0, ITALIC))
            for _ in range(h.count(1, 5)):
                y = sheet.text(
                    [(words.label() + ":", plain.plus(bits)), (words.value(), plain)],
                    x,
                    y,
                    width,
                    plain,
                    sheet.unit(TEXT),
                )
        case 5:
            for n, line in enumerate(words.address()):
                y = sheet.text(
                    line, x, y, width, plain.plus(BOLD * (not n and h.chance(0.4))), sheet.unit(TEXT, is_whole=False)
                )
        case 8:
            style = plain._replace(align=h.pick(("left", "centre", "right"))).plus(h.pick((0, 0, ITALIC, COLOURED)))
            y = sheet.text(
                h.pick((f"({words.any('name')} 2011)", words.date(), f"By {words.any('name')}", "* * *")),
                x,
                y,
                width,
                style,
                sheet.unit(TEXT | CAPTION),
            )
        case 9:
            y = paragraph(h, x, y, width, plain._replace(bits=MONOSPACE), 2)
        case 6:
            y = sheet.text(
                f"https://www.example.org/{words.any('word')}/{words.code()}",
                x,
                y,
                width,
                plain.plus(COLOURED),
                sheet.unit(TEXT),
            )
        case _:
            y = sheet.text(words.phrase(2, 9) + h.pick((":", ":", ".", "")), x, y, width, plain, sheet.unit(TEXT))
            y = items(h, x, y + h.space, width)
    return y + size * h.between(0.4, 1)


def formula(h: House, x: float, y: float, width: float) -> float:
    sheet, size = h.sheet, h.body.size
    style, start = h.plain.plus(h.pick((MATH, MATH, MATH | ITALIC, ITALIC, 0))), x + h.between(0.05, 0.4) * width
    unit, y, is_tall = sheet.unit(FORMULA, is_whole=False), y + h.between(0.3, 1) * size, h.chance(0.6)
    has_number, is_matrix = h.chance(0.6), h.chance(0.15)
    for row in range(h.pick((1, 1, 1, 2, 3, 4)) + is_matrix):
        y, at = y + 0.7 * size * is_tall, start
        for n in range(3 if is_matrix else h.count(3, 9)):
            term = " ".join(h.pick(_TERMS) for _ in range(h.count(1, 2)))
            if at > x + width - 8 * size:
                break
            if is_tall and n and h.chance(0.4):
                sign = h.pick(("", "", "∑", "∫"))
                length, small = width_of(term, style) + size / 2, style.scaled(0.7 if sign else 1)
                sheet.put(term, at + length / 2, y - 0.75 * size, small, unit, 0.5)
                sheet.put(sign, at + length / 2, y, style, unit, 0.5)
                sheet.put(h.pick(_TERMS), at + length / 2, y + size * (1.1 if sign else 0.7), small, unit, 0.5)
                if not sign:
                    sheet.rule(at, y + size / 2, at + length, y + size / 2)
                at += length + 0.2 * size
            else:
                at = sheet.put(term, at, y, style, unit) + 0.25 * size
            at = (
                start + 5 * size * (n + 1)
                if is_matrix
                else sheet.put("=" if not n else h.pick("+−×,≤"), at, y, style, unit)
                + size * h.pick((0.25, 0.25, 0.25, 1))
            )
        sheet.put(h.pick(_TERMS) * (not is_matrix), at, y, style, unit)
        if has_number and (not row or h.chance(0.5)):
            sheet.put(f"({h.pick(('', '2.'))}{h.count(1, 30)})", x + width, y, h.plain, unit, 1)
        y += size * (1.3 + 0.7 * is_tall)
    y += h.between(0.3, 1) * size
    return rest_of_paragraph(h, x, y, width) if h.chance(0.5) else y


def listing(h: House, x: float, y: float, width: float) -> float:
    sheet, style = h.sheet, h.plain.scaled(h.pick((0.8, 0.9, 1)))._replace(bits=MONOSPACE, leading=h.pick((1.15, 1.3)))
    roles = CODE | TEXT if h.body.bits & MONOSPACE else CODE
    y = caption(h, x, y, width, "Listing") if h.chance(0.15) else y
    unit, top, pitch, has_numbers = sheet.unit(roles), y + 3, 0.6 * style.size, h.chance(0.15)
    y, left = top + 3, x + h.pick((0, 4, 20)) + 20 * has_numbers
    lines = h.pick(h.words.corpus.listings).expandtabs().splitlines()
    if h.chance(0.1):
        lines = [
            f"{word:{h.body.face + 8}}{h.words.any('word')[:9].lower()}_{h.words.code().lower()},"
            for word in h.random.choices(("SELECT", "", "", "FROM", "WHERE", "mov", "push"), k=9)
        ]
    elif h.chance(0.2):  # aligned by hand
        sign = h.pick(("=", "AS", "#", "--", ":"))
        lines = [
            *lines[:1],
            *(
                f"    {h.words.any('word')[:12]:14}{sign} {h.words.code()}_{h.words.number(1)},"
                for _ in range(h.count(2, 8))
            ),
            *lines[1:],
        ]
    for n, line in enumerate(lines[: h.count(1, 18)], 1):
        sheet.put(str(n) * has_numbers, left - 12, y, style.scaled(0.8), unit, 1)
        column = 0
        for word in line[: int(width / pitch) - 8].split(" "):
            sheet.put(word, left + column * pitch, y, style.plus(COLOURED * (h.ink and h.chance(0.2))), unit)
            column += len(word) + 1
        y += style.leading * style.size
    if h.chance(0.4):
        sheet.shape("fills", x - 2, top, x + width, y + 2) if h.chance(0.6) else sheet.frame(
            x - 2, top, x + width, y + 2
        )
    return y + h.body.size


def caption(h: House, x: float, y: float, width: float, kind: str) -> float:
    style = h.pick(
        (
            h.small,
            h.small,
            h.plain,
            h.small.plus(ITALIC),
            h.plain.plus(BOLD | h.ink),
            h.small.plus(BOLD),
            h.headings[2].type,
        )
    )
    style = style._replace(align=h.pick(("left", "left", "centre", h.body.align)))
    kind = (
        h.pick((kind,) * 9 + ("Exhibit",))
        if h.words.is_real
        else h.pick(("Tabelle", "Tableau", "表") if kind == "Table" else ("Abb.", "Figura", "図"))
    )
    label = f"{kind} {h.pick(('', '', '2.', '3-', 'A'))}{h.count(1, 14)}{h.pick(('.', '.', ':', '', ' –'))}"
    text = h.words.phrase(3, 14, h.chance(0.3)) if style.bits or h.chance(0.4) else h.words.paragraph(3)
    label, text = (label.upper(), text.upper() if style.bits else text) if h.chance(0.15) else (label, text)
    if h.chance(0.14) and width > 200:
        end = hanging(h, label, text, x + 3, y + 2, width - 6, 7 * style.size, style._replace(align="left"), CAPTION)
        if h.chance(0.3):
            h.sheet.frame(x, y, x + width, end)
            h.sheet.shape("fills", x, y, x + 6.5 * style.size, end)
        return end + 2
    unit = h.sheet.unit(CAPTION)
    if h.chance(0.1):
        y, label = h.sheet.text(label, x, y, width, style.plus(BOLD), unit), ""
    return h.sheet.text(
        [(label, style.plus(BOLD * h.chance(0.5))), *emphasised(h, text, style)], x, y, width, style, unit
    )


def notes(h: House, x: float, y: float, width: float, roles: int) -> float:
    """Under a table or a figure."""
    for _ in range(h.pick((1, 1, 2, 3))):
        opening = h.pick(("Source:", "Source:", "Note:", "Notes:", "*", "a", "(1)", "doi:", ""))
        text = h.words.paragraph(2) if h.chance(0.6) else h.words.phrase(2, 8)
        text = (
            f"10.1{h.count(100, 999)}/journal.{h.words.any('word')[:4].lower()}"
            f".00{h.count(10000, 99999)}.g00{h.count(1, 9)}"
            if opening == "doi:"
            else text
        )
        y = (
            h.sheet.text(
                opening + " " * (opening != "doi:") + text,
                x,
                y,
                width,
                h.small,
                h.sheet.unit(roles | TEXT * (opening == "")),
            )
            + 1
        )
    return y


def footnotes(h: House, x: float, bottom: float, width: float) -> float:
    """They end at the bottom, so this returns where they start."""
    sheet, style = (
        h.sheet,
        h.body.scaled(h.pick((0.7, 0.8, 0.8, 0.85, 0.9)))._replace(leading=h.pick((1.1, 1.2, 1.3)), indent=0),
    )
    marker, first = h.pick(("raised", "raised", "raised", "1", "1.", "*")), h.pick((1, h.count(2, 120)))
    hang, indent = h.pick((0, 0, 1.5, 2.5)) * style.size, h.pick((0, 0, 1, 2)) * style.size
    makers = (
        h.words.reference,
        h.words.reference,
        h.words.sentence,
        lambda: h.words.paragraph(5),
        lambda: h.words.paragraph(9),
        lambda: "Ibid., 12.",
    )
    texts = [
        wrap(words_of([(h.pick(makers)(), style)]), width - hang - indent - 12, style) for _ in range(h.count(1, 8))
    ]
    space, has_rule = h.pick((0, 0, 2, 5)), h.chance(0.7)
    while len(texts) > 1 and sum(map(len, texts)) * style.size > sheet.height / 2.8:
        texts.pop()
    y = top = bottom - sum(len(lines) * style.leading * style.size + space for lines in texts)
    if has_rule:
        sheet.rule(x, y - 4, x + h.pick((0.15, 0.3, 0.4, 1)) * width, y - 4)
    for n, lines in enumerate(texts):
        unit, is_rest = sheet.unit(FOOTNOTE, is_ordered=False), not n and has_rule and h.chance(0.1)
        mark = "" if is_rest else marker.replace("raised", "1").replace("1", str(first + n))
        end = sheet.put(mark, x + indent * (not hang), y, style.scaled(0.65 if marker == "raised" else 1), unit)
        own = style._replace(indent=0 if hang else end - x + 2)
        y = sheet.put_lines(lines, x + hang, y, width - hang, own, unit) + space
    return top - h.body.size * h.between(0.7, 2.5)


def contents(h: House, x: float, y: float, width: float) -> float:
    sheet, page, leader = h.sheet, h.pick((1, 1, 40)), h.pick(("", "", ".", ".", ". ", "…"))
    is_numbered, space, has_levels = h.chance(0.6), h.pick((0, 2, 5, 10)), h.chance(0.6)
    first = h.pick((h.plain, h.plain.plus(BOLD), h.plain.plus(BOLD | h.ink).scaled(1.1), h.plain.plus(COLOURED)))
    if h.chance(0.25):
        for text, anchor in (h.pick(("Chapter", "Title", "")), 0), ("Page", 1):
            sheet.put(text, x + anchor * width, y, h.plain.plus(BOLD), sheet.unit(TEXT | CONTENTS), anchor)
        y += 1.8 * h.body.size
        sheet.rule(x, y - 4, x + width * h.chance(0.6), y - 4)
    numbers, hang = [0, 0], h.pick((0, 2, 3)) * h.body.size
    for _ in range(h.count(5, h.pick((12, 45, 45)))):
        level = int(has_levels and numbers[0] > 0 and h.chance(0.7))
        numbers[level:] = [numbers[level] + 1] + [0] * (1 - level)
        style, left, unit = h.plain if level else first, x + level * 1.5 * h.body.size, sheet.unit(CONTENTS)
        y += space * (not level and has_levels)
        number = ".".join(map(str, numbers[: level + 1])) * is_numbered
        left = max(sheet.put(number, left, y, style, unit) + 3, left + hang) if number else left
        lines = wrap(words_of([(h.words.heading(h.pick((5, 14))), style)]), max(x + width - left - 30, 60), style)
        y = sheet.put_lines(lines, left, y, width, style, unit) - style.leading * style.size
        page, end = page + h.pick((0, 1, 1, 2, 6, 15)), left + length_of(lines[-1])
        if leader:
            room = x + width - end - width_of(f" {page} ", style)
            sheet.put(leader * int(room / width_of(leader, style)), end + 2, y, style, unit)
        sheet.put(str(page), x + width, y, style, unit, 1)
        y += style.leading * style.size + space
    return y + h.body.size


def index(h: House, x: float, y: float, width: float) -> float:
    style, is_led = h.small, h.chance(0.3)
    while y < h.sheet.bottom:
        term, unit = h.words.phrase(1, 3), h.sheet.unit(TEXT | CONTENTS)
        pages = ", ".join(str(h.count(1, 400)) for _ in range(h.pick((1, 1, 2, 4))))
        dots = " ." * max(int((width - width_of(f"{term} {pages} ", style)) / width_of(" .", style)) - 3, 0)
        h.sheet.put(
            term + dots if is_led else f"{term}, {pages}", x + style.size * h.chance(0.3) * (not is_led), y, style, unit
        )
        h.sheet.put(pages * is_led, x + width, y, style, unit, 1)
        y += style.leading * style.size + style.size * h.chance(0.05)
    return y
