"""Typst's markup."""

import json

from .tree import Columns, Node, Picture, Row, Source, Space, Table, Text


def write(source: Source) -> str:
    size = (
        f"width: {source.width}pt, height: {source.height}pt, margin: (x: {source.margins[0]}pt, y: "
        f"{source.margins[1]}pt)"
    )
    return (
        f"#set page({size}, header: {_margin(source.head)}, footer: {_margin(source.foot)})\n"
        f'#set text(lang: "{source.language[:2]}", top-edge: 0.8em, bottom-edge: -0.2em)\n'
        "#set block(spacing: 0pt)\n#set par(spacing: 0pt)\n#show heading: it => it.body\n"
        f"#{_all(source.body)}"
    )


def _margin(texts: list[Text]) -> str:
    parts = [_run(text, " + counter(page).display() + ".join(map(_quoted, text.text.split("#")))) for text in texts]
    return f"context grid(columns: (auto, 1fr, auto), align: (start, center, end), {', '.join(parts)})"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _run(text: Text, content: str, is_bold: bool = False) -> str:
    style = text.style
    face = f'weight: {700 if style.bold or is_bold else 400}, style: "{"italic" if style.italic else "normal"}"'
    return f'text(font: "{style.font}", size: {style.size}pt, {face}, fill: rgb("{text.colour}"), {content})'


def _all(nodes: list[Node]) -> str:
    return "{" + "\n".join([*map(_node, nodes), "[]"]) + "}"


def _node(node: Node) -> str:
    match node:
        case Text():
            return _text(node)
        case Columns():
            return f"columns({node.count}, gutter: {node.gap}pt, {_all(node.body)})"
        case Row():
            boxes = [
                f"grid.cell(breakable: false, fill: {_fill(fill)}, inset: {6 * bool(fill or node.is_framed)}pt, "
                f"{_all(box)})"
                for box, fill in zip(node.boxes, node.fills, strict=True)
            ]
            frame = "0.5pt + gray" if node.is_framed else "none"
            return f"grid(columns: {_lengths(node.widths)}, gutter: {node.gap}pt, stroke: {frame}, {', '.join(boxes)})"
        case Table():
            return _table(node)
        case Picture():
            return f'image("picture.png", width: {node.width}pt, height: {node.height}pt, fit: "stretch")'
        case Space():
            return "pagebreak()" if node.height is None else f"v({node.height}pt)"


def _text(text: Text) -> str:
    style, white = text.style, (text.style.leading - 1) * text.style.size
    content = _run(text, _quoted(text.lead), True) + " + " + _run(text, _quoted(text.text))
    if text.tag == "heading":
        content = f"heading(level: {text.level or 2}, {content})"
    elif text.marker:
        content = (
            f"list(marker: box(width: {style.hang}pt, {_run(text, _quoted(text.marker))}), body-indent: 0pt, {content})"
        )
    else:
        content = f"par(first-line-indent: (amount: {style.indent}pt, all: true), {content})"
    setting = (
        f"set par(leading: {white}pt, justify: {str(style.align == 'justify').lower()}); set "
        f"align({style.align.replace('justify', 'start')})"
    )
    space = f"top: {style.before + white / 2}pt, bottom: {style.after + white / 2}pt, left: {style.margin}pt"
    return (
        f"block(width: 100%, sticky: {str(text.role == 'heading').lower()}, inset: ({space}), {{{setting}; {content}}})"
    )


def _table(table: Table) -> str:
    parts = [f"table.hline(y: {n}, stroke: 0.5pt)" for n in range(len(table.rows) + 1) if table.is_ruled_above(n)]
    parts += [f"table.vline(x: {n}, stroke: 0.5pt)" for n in range(len(table.widths) + 1) if table.has_walls]
    for text in [text for row in table.rows for text in row]:
        assert text.cell
        _, top, bottom, left, right = text.cell
        spans = f"rowspan: {bottom - top + 1}, colspan: {right - left + 1}"
        parts.append(f"table.cell({spans}, fill: {_fill(table.fill(top))}, {_text(text)})")
    inset = f"(x: {table.padding[0]}pt, y: {table.padding[1]}pt)"
    return f"table(columns: {_lengths(table.widths)}, stroke: none, inset: {inset}, {', '.join(parts)})"


def _fill(colour: str | None) -> str:
    return f'rgb("{colour}")' if colour else "none"


def _lengths(lengths: list[float]) -> str:
    return "(" + "".join(f"{length}pt, " for length in lengths) + ")"
