"""LaTeX, for pdfTeX. It sets Latin scripts only, in its own fonts."""

import re

from .tree import Columns, Node, Picture, Row, Source, Space, Table, Text
from .writer import MONOSPACE, SANS, SERIF

_FONTS = {
    **dict(zip(SERIF, ("ptm", "lmr", "ppl", "bch", "pnc"), strict=True)),
    **dict(zip(SANS, ("phv", "lmss") * 3, strict=True)),
    **dict(zip(MONOSPACE, ("pcr", "lmtt"), strict=True)),
}
_SIGNS = {"☐": r"$\square$", "▪": r"$\bullet$"}
_ALIGNMENTS = {"start": r"\rightskip0pt plus1fil", "justify": "", "center": r"\centering", "end": r"\raggedleft"}


def write(source: Source) -> str:
    paper = (
        f"paperwidth={source.width}bp,paperheight={source.height}bp,hmargin={source.margins[0]}bp,"
        f"vmargin={source.margins[1]}bp"
    )
    margins = "".join(
        rf"\fancy{edge}[{place}]{{{_type(text)}{_escaped(text.text).replace(chr(92) + '#', _FOLIO)}}}"
        for edge, texts in (("head", source.head), ("foot", source.foot))
        for place, text in zip("LCR", texts, strict=False)
    )
    return (
        rf"\documentclass{{article}}\usepackage[T1]{{fontenc}}\usepackage[{paper},headsep=12pt,"
        rf"footskip=24pt]{{geometry}}"
        r"\usepackage[table]{xcolor}\usepackage{amssymb,array,fancyhdr,graphicx,multicol}\pagestyle{fancy}\fancyhf{}"
        rf"{margins}\renewcommand\headrulewidth{{0pt}}\parindent0pt\sloppy\raggedbottom\begin{{document}}"
        rf"{_all(source.body)}\end{{document}}"
    )


_FOLIO = r"\thepage{}"


def _escaped(text: str) -> str:
    return _SIGNS.get(text) or re.sub(r"[$%&#_{}]", r"\\\g<0>", text)


def _type(text: Text) -> str:
    style = text.style
    face = r"\bfseries" * style.bold + r"\itshape" * style.italic
    return (
        rf"\fontfamily{{{_FONTS[style.font]}}}\fontsize{{{style.size}}}{{{style.size * style.leading:.2f}}}{face}"
        rf"\selectfont\color[HTML]{{{text.colour.upper()}}}"
    )


def _all(nodes: list[Node]) -> str:
    return "%\n".join(map(_node, nodes))


def _node(node: Node) -> str:
    match node:
        case Text():
            style = node.style
            marker = rf"\llap{{\makebox[{style.hang}pt][l]{{{_escaped(node.marker)}}}}}" * bool(node.marker)
            setting = (
                rf"\leftskip{style.margin + style.hang}pt {_ALIGNMENTS[style.align]}\noindent\hskip{style.indent}pt"
            )
            content = (
                rf"{{{setting}{_type(node)}{marker}\textbf{{{_escaped(node.lead)}}}{_escaped(node.text)}\strut\par}}"
            )
            return (
                rf"\vskip{style.before}pt" * bool(style.before)
                + content
                + r"\nobreak" * (node.role == "heading")
                + rf"\vskip{style.after}pt" * bool(style.after)
            )
        case Columns():
            return rf"\columnsep{node.gap}pt\begin{{multicols}}{{{node.count}}}{_all(node.body)}\end{{multicols}}"
        case Row():
            boxes = [_box(*own, node.is_framed) for own in zip(node.widths, node.boxes, node.fills, strict=True)]
            return r"\noindent\hbox{" + rf"\hskip{node.gap}pt".join(boxes) + r"}\par"
        case Table():
            return _table(node)
        case Picture():
            return rf"\noindent\includegraphics[width={node.width}pt,height={node.height}pt]{{picture.png}}\par"
        case Space():
            return r"\newpage" if node.height is None else rf"\vskip{node.height}pt"


def _box(width: float, nodes: list[Node], fill: str | None, is_framed: bool) -> str:
    box = rf"\parbox[t]{{{width - 6 * bool(fill or is_framed)}pt}}{{{_all(nodes)}}}"
    return rf"\colorbox[HTML]{{{fill.upper()}}}{{{box}}}" if fill else rf"\fbox{{{box}}}" if is_framed else box


def _table(table: Table) -> str:
    wall, rows = "|" * table.has_walls, []
    for number, row in enumerate(table.rows):
        cells = []
        for text in row:
            assert text.cell
            left, right = text.cell[3:]
            box = _box(sum(table.widths[left : right + 1]) - 2 * table.padding[0], [text], None, False)
            cells.append(
                "&" * (left > 0) + rf"\multicolumn{{{right - left + 1}}}{{{wall * (not left)}l{wall}}}{{{box}}}"
            )
        tint = rf"\rowcolor[HTML]{{{fill.upper()}}}" if (fill := table.fill(number)) else ""
        rows.append(r"\hline" * table.is_ruled_above(number) + tint + "".join(cells) + r"\\")
    body = "\n".join(rows) + r"\hline" * table.is_ruled_above(len(rows))
    padding = rf"\tabcolsep{table.padding[0]}pt\extrarowheight{table.padding[1]}pt"
    return (
        rf"\noindent{{{padding}\begin{{tabular}}{{{(wall + 'l') * len(table.widths)}{wall}}}{body}\end{{tabular}}}}\par"
    )
