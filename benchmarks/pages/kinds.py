"""Kinds of page. Each fills a sheet between its margins."""

from collections.abc import Callable
from functools import partial
from random import Random

from ernie_layout.parser.content import BOLD, COLOURED, ITALIC, MONOSPACE, PICTURED

from . import forms, prose, table_texts
from .corpus import Corpus
from .figures import figure, illustration
from .forms import Part, abreast, panel
from .house import House
from .sheet import OUTLINES, words_of, wrap
from .tables import grid, table, typed_table
from .units import CAPTION, FIGURE, FURNITURE, HEADING, TEXT, Labelled

Mix = dict[Part, float]


def boxed(h: House, x: float, y: float, width: float) -> float:
    def content(h: House, x: float, y: float, width: float) -> float:
        if h.chance(0.15):
            h.sheet.put(
                f"Box {h.count(1, 12)}",
                x + width,
                y,
                h.headings[2].type,
                h.sheet.unit(HEADING | CAPTION | TEXT, None, False, False),
                1,
            )
        y = prose.heading(h, x, y, width * 0.8, 2, 5) if h.chance(0.6) else y
        for _ in range(h.count(1, 3)):
            y = h.pick((partial(prose.paragraph, most=3), prose.items))(h, x, y, width)
            if h.chance(0.2):
                h.sheet.rule(x - 0.7 * h.body.size, y, x + width + 0.7 * h.body.size, y)
                y += 4
        return y

    return panel(content, h.pick(("frame", "fills", "fills", "drawings")))(h, x, y + 4, width) + 4


def beside_a_picture(h: House, x: float, y: float, width: float) -> float:
    """The text flows on under it, at its full width."""
    own, height, is_left = width * h.between(0.3, 0.6), h.between(70, 200), h.chance(0.5)
    if y + height > h.sheet.bottom:
        return y
    sheet, style, end, left = h.sheet, h.body, y, x if is_left else x + width - own
    foot = y + height + (4 * h.body.size if (has_caption := h.chance(0.5)) else 4)
    while end < foot:
        unit, lines = sheet.unit(TEXT), wrap(words_of([(h.words.paragraph(6), style)]), width - own - 10, style)
        count = int((foot - end) / style.leading / style.size) + 1
        rest = wrap([word for line in lines[count:] for word in line], width, style._replace(indent=0))
        end = sheet.put_lines(
            lines[:count] + [[]] * bool(rest), x + (own + 10) * is_left, end, width - own - 10, style, unit
        )
        end = (
            sheet.put_lines(
                rest, x, end - style.leading * style.size * bool(rest), width, style._replace(indent=0), unit
            )
            + h.space
        )
    first = len(sheet.units)
    illustration(h, left, y, own, height, h.count(0, 7))
    with sheet.down_to(foot - 2):
        prose.caption(h, left, y + height + 4, own, "Figure") if has_caption else None
    sheet.units[first:] = [unit._replace(is_ordered=False) for unit in sheet.units[first:]]
    return end


def clauses(h: House, x: float, y: float, width: float) -> float:
    hang, number, has_titles = h.pick((0, 2.5, 3, 4, 5)) * h.body.size, h.count(1, 12), h.chance(0.5)
    if has_titles:
        style = h.plain.plus(BOLD)
        y = prose.hanging(
            h, f"{number}{'.' * h.chance(0.5)}", h.words.heading(16), x, y + 4, width, hang, style, HEADING
        ) + h.pick((0, h.space))
    for n in range(1, h.count(2, 5)):
        marker = f"{number}.{n}" if has_titles else f"{number + n}."
        if hang:
            runs = [
                ((h.words.phrase(1, 4, True) + ".") * h.chance(h.leads), h.body.plus(BOLD)),
                (h.words.paragraph(4), h.body),
            ]
            y = prose.hanging(h, marker, runs, x, y, width, hang, h.body) + h.space
        else:
            y = prose.paragraph(h, x, y, width, lead=marker)
        y = prose.items(h, x + hang, y, width - hang, marker=h.pick(("(a)", ".1", "i."))) if h.chance(0.2) else y
    return y


def dialogue(h: House, x: float, y: float, width: float) -> float:
    for _ in range(h.count(2, 6)):
        text = h.pick(("“{}.”", "“{}?” she asked.", "{}.", "{}?")).format(h.words.phrase(1, 16))
        y = h.sheet.text(text, x, y, width, h.body, h.sheet.unit(TEXT)) + h.space
    return y


def series(
    h: House, x: float, y: float, width: float, make: Callable[[House, int], table_texts.TableText] | None = None
) -> float:
    """Tables of one kind, with no more between them than a heading."""
    make, is_headed = make or h.pick(list(table_texts.KINDS)), h.chance(0.6)
    for _ in range(h.count(2, 4)):
        y = prose.heading(h, x, y, width, 2, 9, HEADING | CAPTION) if is_headed else y
        y = grid(h, x, y, width, make) + h.body.size * h.between(0.8, 2.2)
    return y


def summary(h: House, x: float, y: float, width: float, with_keywords: float = 1) -> float:
    sheet, words, size, is_plain = h.sheet, h.words, h.body.size, h.chance(0.3)
    style = h.plain if is_plain else h.headings[1].type

    def abstract(h: House, x: float, y: float, width: float) -> float:
        y = (
            sheet.text(
                "Abstract" * (is_plain or h.chance(0.7)), x, y, width, style, sheet.unit(HEADING | TEXT * is_plain)
            )
            + 3
        )
        for _ in range(h.pick((1, 1, 3))):
            y = (
                prose.paragraph(
                    h, x, y, width, h.body._replace(indent=0, leading=h.plain.leading).plus(BOLD * h.chance(0.08))
                )
                + 3
            )
        return y

    def keywords(h: House, x: float, y: float, width: float) -> float:
        y = sheet.text("Keywords", x, y, width, style, sheet.unit(HEADING | TEXT)) + 3
        return forms.lines(h, x, y, width, [words.phrase(1, 3) for _ in range(h.count(3, 7))])

    end = (
        abreast(h, x, y, width, [keywords, abstract], [1, 2.6]) if h.chance(with_keywords) else abstract(h, x, y, width)
    )
    for level in (y - 4, end + 2) if h.chance(0.4 + 0.4 * is_plain) else ():
        sheet.rule(x, level, x + width, level)
    sheet.rule(x, y + 1.2 * size, x + width, y + 1.2 * size) if is_plain and h.chance(0.6) else None
    return end + 1.5 * size


def anywhere(h: House, x: float, y: float, width: float) -> float:
    """A form's boxes are narrow or wide, and stand where there was room."""
    few: list[Part] = [
        forms.fields,
        forms.particulars,
        forms.stacked_fields,
        partial(prose.paragraph, most=1),
        _caption_line,
        _caption_line,
    ]
    if h.chance(0.5):
        return abreast(h, x, y, width, h.random.sample(few, 2), [1, h.between(0.6, 1.6)]) + h.body.size
    inset = h.between(0, 0.55) * width
    return h.pick(few)(h, x + inset, y, width - inset) + h.body.size


def _caption_line(h: House, x: float, y: float, width: float) -> float:
    texts = [
        h.pick((h.words.phrase(1, 5).upper(), f"({h.words.phrase(2, 6)})", h.words.code(), h.words.label() + ":"))
        for _ in range(h.count(1, 3))
    ]
    return forms.lines(h, x, y, width, texts, h.pick(("left", "centre")))


_PROSE: Mix = {
    prose.paragraph: 20,
    prose.items: 3,
    prose.aside: 2.5,
    figure: 2.2,
    table: 2.2,
    boxed: 0.9,
    dialogue: 0.4,
}
_WIDE: Mix = {
    **{beside_a_picture: 0.8, forms.lists_abreast: 0.5, forms.cards: 0.3, forms.side_headings: 0.3, forms.fields: 0.3},
    **{typed_table: 0.12, forms.entries: 0.15, forms.features: 0.15, clauses: 0.4, prose.contents: 0.06, summary: 0.08},
}
_FORM: Mix = {
    **{forms.fields: 4, partial(forms.fields, across=2): 4, partial(forms.fields, across=3): 1.5, forms.choices: 1.5},
    **{
        series: 0.5,
        partial(series, make=table_texts.records): 1.2,
        forms.stacked_fields: 2,
        partial(prose.paragraph, most=2): 2,
        forms.addresses: 1,
        forms.signatures: 0.6,
        table: 1.2,
    },
    **{partial(abreast, parts=[forms.fields, forms.fields]): 1.5, forms.lists_abreast: 0.5, forms.names: 0.8},
    **{partial(abreast, parts=[forms.particulars] * 2): 2, forms.particulars: 2, anywhere: 3},
}


def flow(h: House, x: float, y: float, width: float, mix: Mix, headings: float = 0.2, opens: bool = True) -> float:
    """Sections of these parts, until the column is full."""
    if width > 30 * h.body.size and prose.paragraph in mix:
        mix = _WIDE | mix
    if not opens and h.chance(0.6):
        y = prose.rest_of_paragraph(h, x, y, width)
    for n in range(40):
        if y + 2 * h.body.size > h.sheet.bottom:
            break
        part = h.random.choices(list(mix), list(mix.values()))[0]
        if h.chance(headings + 0.3 * (opens and not n)) and y + 6 * h.body.size < h.sheet.bottom:
            level = h.count(0, 2)
            y = prose.heading(h, x, y + h.headings[level].before * bool(n or not opens), width, level)
            if level < 2 and h.chance(0.22) and h.headings[level].type != h.headings[level + 1].type:
                y = prose.heading(h, x, y + h.pick((0, 0.5, 1)) * h.headings[level + 1].before, width, level + 1)
            if part is prose.paragraph and h.body.face % 2:
                part = partial(prose.paragraph, style=h.body._replace(indent=0))
        y = part(h, x, y, width)
    return y


def columns(
    h: House, x: float, y: float, width: float, count: int, mix: Mix, opens: bool = False, headings: float = 0.2
) -> None:
    gap, has_notes, is_ruled = h.body.size * h.between(1, 3), h.chance(0.25), h.chance(0.08)
    own, bottom = (width - gap * (count - 1)) / count, h.sheet.bottom
    for n in range(count):
        left = x + n * (own + gap)
        end = prose.footnotes(h, left, bottom, own) if has_notes and h.chance(0.8) and bottom - y > 350 else bottom
        with h.sheet.down_to(h.between(y + 60, end) if n + 1 == count and h.chance(0.15) else end):
            flow(h, left, y, own, mix, headings, opens and not n)
        if n and is_ruled:
            h.sheet.rule(left - gap / 2, y, left - gap / 2, bottom)


def _most_columns(h: House, width: float) -> int:
    return max(int(width / h.body.size / h.pick((16, 16, 16, 9))), 1)


def report(h: House, x: float, y: float, width: float) -> None:
    if opens := h.chance(0.45):
        y = prose.title(h, x, y + h.pick((0, 0, 0, 60)), width)
    extra: Mix = h.pick(
        (
            {},
            {},
            {},
            {prose.items: 12},
            {prose.formula: 8},
            {prose.listing: 8},
            {clauses: 25},
            {figure: 12},
            {dialogue: 8},
        )
    )
    extra = {partial(prose.paragraph, most=3): 300} if h.chance(0.12) else extra
    columns(h, x, y, width, 1, _PROSE | extra, opens, h.pick((0.03, 0.15, 0.3, 0.5)))


def tables(h: House, x: float, y: float, width: float) -> None:
    if h.chance(0.12):
        y = grid(h, x, y, width, h.pick(list(table_texts.KINDS)), is_rest=True) + 2 * h.body.size
    mix: Mix = {
        table: 8,
        partial(prose.paragraph, most=3): 4,
        prose.items: 0.6,
        prose.aside: 0.6,
        figure: 0.6,
        series: 1.5,
    }
    flow(
        h,
        x,
        y,
        width,
        mix
        | ({partial(abreast, parts=[table, h.pick((table, table, figure))]): 1.5} if width > 42 * h.body.size else {}),
        0.25,
    )


def statement(h: House, x: float, y: float, width: float) -> None:
    if h.chance(0.4):
        style = h.plain.plus(BOLD)._replace(align=h.pick(("centre", "centre", "left")))
        for text, roles in (
            (h.words.any("company"), HEADING | TEXT),
            (h.words.phrase(3, 7).upper(), HEADING),
            ("(In millions, except per share amounts)", TEXT | CAPTION | HEADING),
        ):
            y = h.sheet.text(text, x, y, width, style, h.sheet.unit(roles, is_whole=False))
        y = grid(h, x, y + h.between(4, 20), width, table_texts.accounts) + 12

    def introduced(h: House, x: float, y: float, width: float) -> float:
        if h.chance(0.8):
            y = h.sheet.text(
                h.words.sentence()[:-1] + h.pick((":", " (in millions):")), x, y, width, h.body, h.sheet.unit(TEXT)
            )
        return (
            grid(h, x, y + h.between(0.3, 1.3) * h.body.size, width, table_texts.accounts)
            + h.between(0.6, 2) * h.body.size
        )

    flow(h, x, y, width, {introduced: 3, partial(prose.paragraph, most=4): 1}, 0.3)


def article(h: House, x: float, y: float, width: float) -> None:
    sheet, count, opens = h.sheet, min(h.pick((1, 2, 2, 2, 2, 2, 3, 3, 4, 5)), _most_columns(h, width)), h.chance(0.3)
    if opens:
        y = front_matter(h, x, y, width)
    elif h.chance(0.35):
        y = h.pick((figure, table))(h, x, y, width)
    extra: Mix = h.pick(({}, {}, {prose.formula: 7}, {prose.references: 5}, {table: 6}, {figure: 6}))
    bottom = h.between(y + 80, sheet.bottom - 120) if h.chance(0.25) and y + 250 < sheet.bottom else sheet.bottom
    with sheet.down_to(bottom):
        columns(h, x, y, width, count, _PROSE | extra, opens)
    if bottom < sheet.bottom and h.chance(0.5):
        flow(h, x, bottom + 12, width, {figure: 1, table: 1, boxed: 0.4, forms.cards: 0.4}, 0.1)
    elif bottom < sheet.bottom:
        columns(h, x, prose.title(h, x, bottom + 20, width, 1.5), width, count, _PROSE, True)


def front_matter(h: House, x: float, y: float, width: float) -> float:
    sheet, words, size = h.sheet, h.words, h.body.size
    if h.chance(0.4):  # the journal's name
        style = (
            h.plain.scaled(h.between(0.8, 2.1))
            .plus(h.pick((0, BOLD, ITALIC | BOLD, h.ink)))
            ._replace(face=h.pick((h.face(), OUTLINES, OUTLINES)))
        )
        name, left = words.phrase(1, 4, True), x + 30 * h.chance(0.5)
        sheet.shape("pictures", x, y, left - 3, y + 24) if left > x else None
        y = sheet.text(
            name.upper() if h.chance(0.4) else name,
            left,
            y,
            width / 2,
            style,
            sheet.unit(TEXT | FURNITURE, is_whole=False),
        )
        y = forms.lines(
            h, left, y, width, [f"Volume {h.count(1, 90)}, {words.date()}"][: h.chance(0.5)]
        ) + size * h.between(1, 5)
    if h.chance(0.6):  # the kind of article
        kicker = h.pick(
            ("Research Article", "ORIGINAL PAPER", "Review", "Article", "RESEARCH", words.phrase(1, 3, True))
        )
        style = h.plain.scaled(h.between(0.9, 1.7)).plus(h.pick((BOLD, ITALIC, ITALIC, h.ink)))
        sheet.put(kicker, x, y, style, sheet.unit(TEXT))
        sheet.put(h.pick(("", "", "Open Access")), x + width, y, style, sheet.unit(TEXT), 1)
        y += style.size * h.between(1.2, 2.6)
    align = h.pick(("left", "left", "centre"))
    style = h.headings[0].type._replace(size=round(size * h.between(1.5, 2.4)), align=align, rag=h.pick((0, 0.3)))
    y = sheet.text(
        prose.emphasised(h, words.phrase(6, 22, h.chance(0.5)), style), x, y, width, style, sheet.unit(HEADING)
    ) + size * h.between(0.6, 3.5)
    mark, plain, x = (
        h.pick(("", "", "1", "1,2", "*", " 2")),
        h.plain._replace(align=align),
        x + (inset := 40 * h.chance(0.3)),
    )
    width -= inset
    *names, last = [words.any("name") + mark for _ in range(h.pick((1, 2, 2, 3, 4, 6, 12)))]
    names_style = (
        plain.scaled(h.between(1, 1.4))
        .plus(BOLD * h.chance(0.6))
        ._replace(face=h.pick((h.display, plain.face)), rag=0.3)
    )
    if has_cards := h.chance(0.25):
        for _ in range(h.count(1, 2)):
            y = abreast(h, x, y, width, [forms.author] * h.count(2, 3)) + size * h.between(1, 2)
    else:
        y = sheet.text(
            ", ".join(names) + h.pick((" and ", ", and ", ", ")) * bool(names) + last,
            x,
            y,
            width,
            names_style,
            sheet.unit(TEXT),
        ) + size * h.between(0.2, 1.5)
    for n in range(h.count(int(len(names) < 3), 4) * (not has_cards)):
        unit = f"{str(n + 1) * bool(mark)}{h.pick(('Department of', 'School of', ''))} {words.phrase(1, 3, True)}"
        place = f"{unit}, University of {words.any('city')}, {', '.join(words.address()[1 : h.count(1, 5)])}"
        y = sheet.text(
            place, x, y, width, h.small._replace(align=align).plus(ITALIC * (h.body.face % 2)), sheet.unit(TEXT)
        )
    for text in h.random.sample(
        [
            f"Received {words.date()}; Accepted {words.date()}",
            f"Editor: {words.any('name')}",
            f"Correspondence: {words.any('safe_email')}",
            words.sentence(),
        ],
        h.count(0, 4),
    ):
        y = sheet.text(text, x, y + size * 0.8, width, h.small, sheet.unit(TEXT))
    return summary(h, x, y + size, width, 0.25)


def with_sidebar(h: House, x: float, y: float, width: float) -> None:
    sheet, side, is_left = h.sheet, width * h.between(0.2, 0.33), h.chance(0.5)
    y = prose.title(h, x, y, width) if h.chance(0.5) else y
    flow(h, x + (side + 16) * is_left, y, width - side - 16, _PROSE)
    left, first, top = x if is_left else x + width - side, len(sheet.units), y
    h.body = h.plain = h.plain.scaled(h.pick((0.75, 0.85, 0.9, 1)))
    h.space = h.body.size * 0.6
    if h.chance(0.4):  # notes in the margin
        while (y := y + h.between(30, 200)) < sheet.bottom:
            term = h.words.phrase(1, 3).lower() * (h.body.face % 2)
            y = sheet.text(term, left, y, side, h.plain.plus(BOLD | h.ink), sheet.unit(TEXT))
            y = sheet.text(
                h.words.sentence().lower() if term else h.words.sentence(),
                left,
                y,
                side,
                h.plain,
                sheet.unit(TEXT | CAPTION),
            )
    else:
        with sheet.down_to(h.between(y + 150, sheet.bottom)):
            flow(
                h,
                left + 5,
                y + 5,
                side - 10,
                {partial(prose.paragraph, most=2): 2, partial(prose.items, longest=6): 1, prose.aside: 0.5},
                0.4,
            )
            if h.chance(0.5):
                sheet.shape("fills", left, top, left + side, sheet.bottom)
    if is_left:  # it may be read before the text or after it
        sheet.units[first:] = [unit._replace(is_ordered=False) for unit in sheet.units[first:]]


def brochure(h: House, x: float, y: float, width: float) -> None:
    mix: Mix = {forms.cards: 3, forms.lists_abreast: 2, forms.side_headings: 2, forms.entries: 1.5, forms.features: 1.5}
    flow(
        h,
        x,
        prose.title(h, x, y, width),
        width,
        mix | {beside_a_picture: 1, boxed: 1, partial(prose.paragraph, most=3): 3},
        0.5,
    )


def form(h: House, x: float, y: float, width: float) -> None:
    if h.chance(0.3):  # typed, with spaces as wide as letters
        h.body, h.plain = (
            own._replace(size=min(own.size, 10), bits=MONOSPACE, spacing=h.between(1, 1.6)) for own in (h.body, h.plain)
        )
    flow(
        h,
        x,
        prose.title(h, x, y, width, h.between(1, 1.7)) if h.chance(0.7) else y,
        width,
        _FORM,
        h.pick((0, 0.2, 0.5)),
    )


def letter(h: House, x: float, y: float, width: float) -> None:
    size, is_bill = h.body.size, h.chance(0.65)
    y = forms.lines(h, x, y, width, h.words.address(), h.pick(("left", "centre", "right")), h.chance(0.5)) + 2 * size
    y = prose.title(h, x, y, width) if is_bill and h.chance(0.7) else y
    for part in h.random.sample([forms.addresses, forms.fields, forms.stacked_fields][: 2 + is_bill], h.count(1, 2)):
        y = part(h, x, y, width)
    if is_bill:
        y = table(h, x, y, width, table_texts.invoice)
        y = forms.fields(h, x + width / 2, y, width / 2) if h.chance(0.4) else y
    else:
        y = forms.lines(h, x, y, width, [f"Dear {h.words.any('name')},"]) + size
    for _ in range(h.count(1, 2 if is_bill else 5)):
        y = prose.paragraph(h, x, y, width, most=2 if is_bill else 5)
    if is_bill and y < h.sheet.bottom - 6 * size:
        h.plain = h.small
        forms.addresses(h, x, h.sheet.bottom - 5 * size, width)
    elif not is_bill:
        forms.signatures(h, x, y, width) if h.chance(0.5) else forms.lines(
            h, x, y + size, width, ["Yours sincerely,", *h.words.address()[:2]]
        )


def contents(h: House, x: float, y: float, width: float) -> None:
    if h.chance(0.2):
        h.plain = h.body = h.plain.plus(h.pick((BOLD, BOLD | COLOURED, COLOURED)))
    if h.chance(0.75):
        style = h.pick(
            (
                h.headings[0].type.scaled(h.between(1, 1.5)),
                h.pick(h.headings).type,
                h.plain.plus(h.pick((BOLD, 0, h.ink))),
            )
        )
        text = h.pick(("Contents", "Table of Contents", "CONTENTS", "Index", h.words.phrase(1, 2)))
        y = h.sheet.text(text, x, y, width, style, h.sheet.unit(HEADING)) + h.between(4, 40)
    if h.chance(0.25):
        abreast(h, x, y, width, [h.pick((prose.index, prose.contents))] * min(2, _most_columns(h, width)))
    else:
        flow(h, x, prose.contents(h, x, y, width) + 10, width, _PROSE) if h.chance(0.2) else prose.contents(
            h, x, y, width
        )


def cover(h: House, x: float, y: float, width: float) -> None:
    sheet = h.sheet
    if h.chance(0.4):
        sheet.shape(h.pick(("pictures", "fills")), 0, 0, sheet.width, sheet.height * h.pick((1, 0.5)))
    y = prose.title(h, x, y + h.between(0.05, 0.4) * sheet.height, width, h.between(1.8, 3.2))
    style = h.plain.scaled(h.between(1, 1.5))._replace(align=h.pick(("left", "centre")))
    y = sheet.text(h.words.phrase(2, 10) * h.chance(0.6), x, y, width, style, sheet.unit(TEXT | HEADING)) + h.between(
        10, 90
    )
    for text in h.random.sample(
        [h.words.any("name"), h.words.any("company"), h.words.date(), f"Version {h.count(1, 4)}.0"], h.count(0, 3)
    ):
        y = sheet.text(text, x, y, width, style, sheet.unit(TEXT, is_whole=False)) + h.between(0, 12)


def scraps(h: House, x: float, y: float, width: float) -> None:
    """A few plain lines on an otherwise blank page."""
    for _ in range(h.pick((1, 1, 2, 3))):
        text = h.pick((h.words.phrase(1, 6), h.words.phrase(2, 9), h.words.sentence(), h.words.value()))
        y = h.sheet.text(text, x, y + h.between(0, 4) * h.body.size, width, h.plain, h.sheet.unit(TEXT, is_whole=False))
    h.pick((prose.paragraph, forms.fields, forms.addresses, table))(
        h, x, y + h.between(2, 9) * h.body.size, width
    ) if h.chance(0.6) else None


def lone_table(h: House, x: float, y: float, width: float) -> None:
    grid(h, x, y, width * h.between(0.6, 1), h.pick([*table_texts.KINDS, *[table_texts.roster] * 5]))


def slide(h: House, x: float, y: float, width: float) -> None:
    sheet, top = h.sheet, y
    if h.chance(0.3):
        sheet.shape(h.pick(("pictures", "fills")), 0, 0, sheet.width, sheet.height, 0xF0F0F0)
    if h.chance(0.2):
        y = (
            sheet.text(
                h.words.phrase(1, 4),
                x,
                y,
                width,
                h.small.plus(h.ink | BOLD * h.chance(0.4)),
                sheet.unit(TEXT | FURNITURE),
            )
            + 3
        )
    y = prose.title(h, x, y, width, h.between(1.1, 2.4))
    if h.chance(0.25):
        sheet.shape("fills", 0, 0, sheet.width, y - 4, 0x203060) if h.chance(0.6) else sheet.rule(
            x, y - 4, x + width, y - 4
        )

    def chart(h: House, x: float, y: float, width: float) -> float:
        if top % 2 < 1.2:
            y = prose.heading(h, x, y, width, 2, 9)
            y = (
                sheet.text(h.words.phrase(3, 12) * (top % 1 < 0.5), x, y, width, h.small, sheet.unit(TEXT | CAPTION))
                + 8
            )
        illustration(h, x, y, width, min(max(sheet.bottom - y - 10, 10), 1.2 * width), h.count(1, 9))
        return sheet.bottom

    h.body = h.body._replace(rag=h.pick((0, 0.3)))
    bullets = partial(prose.items, longest=h.pick((0, 6, 14)), marker=h.pick(("•", "•", "▪", "–", "1.", "")))
    pair = partial(abreast, parts=h.random.sample([bullets, chart, chart, partial(prose.paragraph, most=2)], 2))
    mix: Mix = {
        bullets: 5,
        table: 3,
        chart: 1,
        pair: 3,
        forms.cards: 2.5,
        forms.lists_abreast: 1,
        partial(prose.paragraph, most=2): 1.5,
    }
    with sheet.down_to(h.between(y + 150, 1.5 * sheet.height)):
        flow(h, x, y, width, mix | {partial(abreast, parts=[chart] * 3): 1.2}, 0.1, opens=True)


def furniture(h: House, x: float, y: float, width: float, at_top: bool) -> None:
    sheet, words = h.sheet, h.words
    style = h.plain._replace(size=min(h.body.size * h.pick((0.7, 0.8, 0.9, 1, 1, 1.1)), 12)).plus(
        h.pick((0, 0, 0, ITALIC, BOLD, h.ink))
    )
    folio = h.pick(
        (
            "{}",
            "{}",
            "{}",
            "Page {}",
            "- {} -",
            "Page {} of 90",
            f"{words.phrase(1, 5, True)} | {{}}",
            f"{{}} | {words.phrase(1, 4)}",
        )
    ).format(h.count(1, 300))
    texts = (
        words.phrase(1, 7, True),
        words.phrase(2, 5).upper(),
        words.any("company"),
        words.date(),
        f"© 2019 {words.any('company')}",
    )
    texts += (
        f"www.{words.any('word')}.example",
        f"{h.pick(('Rev.', 'Revision:', 'P/N', 'Version'))} {words.code()}",
        f"{words.any('name')} et al.: {words.phrase(1, 4)}",
        f"{words.phrase(1, 3, True)} {words.number(2)} (2014) 1–{words.number(2)}",
    )
    parts = h.random.sample([folio * h.chance(0.7), h.pick(texts) * h.chance(0.7), h.pick(texts) * h.chance(0.3)], 3)
    parts = h.random.sample(texts, 3) if h.chance(0.08) else parts
    if h.chance(0.2):  # the page's number, and a title a little way from it
        parts = h.random.sample([str(h.count(1, 300)), h.pick(texts)], 2)
        end = sheet.put(parts[0], x, y, style.plus(BOLD * h.chance(0.4)), sheet.unit(FURNITURE, None, False, False))
        sheet.put(parts[1], end + style.size * h.between(0.6, 4), y, style, sheet.unit(FURNITURE, None, False, False))
        return
    for n, text in enumerate(parts):
        sheet.put(
            text[: int(width / style.size)],
            x + n * width / 2,
            y,
            style,
            sheet.unit(FURNITURE, None, False, False),
            n / 2,
        )
    if h.chance(0.3):
        level = y + (1.4 if at_top else -0.4) * style.size
        sheet.rule(x, level, x + width, level)
    if h.chance(0.12):
        sheet.put(
            h.pick(texts),
            x,
            y + style.size * (-1.2 if at_top else 1.2),
            style,
            sheet.unit(FURNITURE, None, False, False),
        )


def logo(h: House, x: float, y: float) -> None:
    """OCR reads its words, from a picture or from outlines."""
    style = h.plain.scaled(h.between(0.8, 2.4)).plus(BOLD * h.chance(0.5))
    style = style.plus(PICTURED) if h.chance(0.4) else style._replace(face=OUTLINES)
    unit, end = h.sheet.unit(TEXT | FIGURE | FURNITURE, None, False, False), x
    for n in range(h.count(1, 2)):
        end = max(
            end,
            h.sheet.put(
                h.pick((str.upper, str.lower, str))(h.words.phrase(1, 3, True)[:18]),
                x + 24,
                y + 1.1 * n * style.size,
                style,
                unit,
            ),
        )
    h.sheet.shape(h.pick(("pictures", "drawings")), x, y, h.pick((x + 20, end)), y + 22)


KINDS: dict[Callable[[House, float, float, float], None], float] = {
    **{report: 24, article: 17, tables: 16, statement: 6, with_sidebar: 4, brochure: 5, form: 11, letter: 5},
    **{contents: 3, cover: 1.5, scraps: 2, lone_table: 3, slide: 10},
}


def generate(seed: int, corpus: Corpus) -> tuple[str, House, Labelled]:
    """One page, with the name of its kind and its style."""
    random = Random(seed)
    (kind,) = random.choices(list(KINDS), list(KINDS.values()))
    h = House(random, corpus, kind is slide)
    sheet, body = h.sheet, h.body
    left, top, foot = (h.between(0.05, 0.16) * side for side in (sheet.width, sheet.height, sheet.height))
    width = sheet.width - left - h.pick((left, left, h.between(0.05, 0.2) * sheet.width))
    if h.chance(0.14) and top > 60:
        logo(h, h.pick((left, left + width - 130)), top - 52)
    elif h.chance(0.45) and kind not in (slide, cover):
        furniture(h, left, max(top - body.size * h.between(2.2, 4.5), 14), width, True)
    if h.chance(0.25 if kind in (slide, cover, brochure) else 0.02) and foot > 34:
        logo(h, h.pick((left, left + width - 130)), sheet.height - foot + 2)
    elif h.chance(0.5) and kind is not cover:
        furniture(h, left, min(sheet.height - foot + body.size * h.between(1.2, 3.5), sheet.height - 16), width, False)
    with sheet.down_to(sheet.height - foot if h.chance(0.8) else h.between(0.3, 0.8) * sheet.height):
        kind(h, left, top, width)
    h.body = body
    return kind.__name__, h, sheet.finished()
