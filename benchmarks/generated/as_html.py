"""HTML, for Chromium."""

from html import escape

from .tree import Columns, Node, Picture, Row, Source, Space, Style, Table, Text

_PLACES = ("left", "center", "right")


def write(source: Source) -> str:
    margins = "".join(
        _margin(f"{edge}-{place}", text)
        for edge, texts in (("top", source.head), ("bottom", source.foot))
        for place, text in zip(_PLACES, texts, strict=False)
    )
    page = f"size:{source.width}pt {source.height}pt;margin:{source.margins[1]}pt {source.margins[0]}pt;{margins}"
    sheet = f"@page{{{page}}}*{{box-sizing:border-box;print-color-adjust:exact}}body{{margin:0}}"
    language = f'lang="{source.language[:2]}" dir="{"rtl" if source.is_backward else "ltr"}"'
    return f'<!doctype html><html {language}><meta charset="utf-8"><style>{sheet}</style>{_all(source.body)}</html>'


def _margin(place: str, text: Text) -> str:
    content = " counter(page) ".join(f'"{part}"' for part in text.text.split("#"))
    return f"@{place}{{content:{content};{_type(text.style)}color:#{text.colour}}}"


def _type(style: Style) -> str:
    return f"font:{'italic ' * style.italic}{700 if style.bold else 400} {style.size}pt/{style.leading} '{style.font}';"


def _all(nodes: list[Node]) -> str:
    return "".join(map(_node, nodes))


def _node(node: Node) -> str:
    match node:
        case Text():
            return _text(node)
        case Columns():
            return f'<div style="columns:{node.count};column-gap:{node.gap}pt">{_all(node.body)}</div>'
        case Row():
            boxes = "".join(
                f'<div style="width:{width}pt;{f"background:#{fill};" * bool(fill)}'
                f'{"border:.5pt solid gray;" * node.is_framed}{"padding:6pt" * bool(fill or node.is_framed)}">'
                f"{_all(box)}</div>"
                for width, box, fill in zip(node.widths, node.boxes, node.fills, strict=True)
            )
            return f'<div style="display:flex;gap:{node.gap}pt;break-inside:avoid">{boxes}</div>'
        case Table():
            return _table(node)
        case Picture():
            return f'<img src="picture.png" alt="" style="display:block;width:{node.width}pt;height:{node.height}pt">'
        case Space():
            return f'<div style="{"break-after:page" if node.height is None else f"height:{node.height}pt"}"></div>'


def _text(text: Text) -> str:
    style, tag = text.style, f"h{text.level or 2}" if text.tag == "heading" else "p"
    box = f"margin:{style.before}pt 0 {style.after}pt;padding-inline-start:{style.margin + style.hang}pt;"
    look = f"{_type(style)}color:#{text.colour};text-align:{style.align};text-indent:{style.indent - style.hang}pt"
    marker = f'<span style="display:inline-block;text-indent:0;width:{style.hang}pt">{text.marker}</span>'
    content = marker * bool(text.marker) + f"<b>{escape(text.lead)}</b>" * bool(text.lead) + escape(text.text)
    if text.tag == "list_item":
        return f'<ul style="all:unset;display:block"><li style="display:block;{box}{look}">{content}</li></ul>'
    return f'<{tag} style="{box}{"break-after:avoid;" * (text.role == "heading")}{look}">{content}</{tag}>'


def _table(table: Table) -> str:
    rows = []
    for number, row in enumerate(table.rows):
        cells = []
        for text in row:
            assert text.cell
            _, top, bottom, left, right = text.cell
            sides = {
                "top": table.is_ruled_above(top),
                "bottom": table.is_ruled_above(bottom + 1),
                "inline": table.has_walls,
            }
            look = "".join(f"border-{side}:.5pt solid;" for side, is_ruled in sides.items() if is_ruled)
            look += f"vertical-align:top;padding:{table.padding[1]}pt {table.padding[0]}pt"
            tag, spans = (
                "th" if number < table.header_rows else "td",
                f"rowspan={bottom - top + 1} colspan={right - left + 1}",
            )
            cells.append(f'<{tag} {spans} style="{look}">{_text(text)}</{tag}>')
        rows.append(
            f'<tr style="{f"background:#{table.fill(number)}" * bool(table.fill(number))}">{"".join(cells)}</tr>'
        )
    columns = "".join(f'<col style="width:{width}pt">' for width in table.widths)
    return f'<table style="border-collapse:collapse;width:{sum(table.widths)}pt">{columns}{"".join(rows)}</table>'
