"""A workbook's cells as a text document. Printed as they are, sheets would cut cells off, and tables into strips."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from xml.sax.saxutils import escape

from msgspec import Struct

#: In points. A PDF's page cannot be wider than the last.
SIZE, MARGIN, PADDING, PAGE, WIDEST = 9, 36, 4, (595, 842), 14_000
#: In characters: a longer cell is wrapped between its words.
LINE = 45
#: Of a wide letter, in font sizes.
ADVANCE = 0.75
_NAMESPACES = {"office": "office", "style": "style", "text": "text", "table": "table", "draw": "drawing"}
_NAMESPACES |= {"fo": "xsl-fo-compatible", "svg": "svg-compatible"}
_NO_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Cell(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int
    #: As displayed.
    text: str
    is_text: bool


class Sheet(Struct):
    name: str
    cells: list[Cell]
    #: Of its text boxes.
    texts: list[str]
    #: Each a PNG in base 64, with its width and height in hundredths of a millimetre.
    pictures: list[tuple[str, int, int]]
    #: How many charts and other embedded objects it has.
    objects: int


def text_document(sheets: Sequence[Sheet]) -> bytes:
    """Flat OpenDocument. Each sheet begins a page, which is as wide as its widest table."""
    styles, pages, body = [], [], []
    for number, sheet in enumerate(sheets):
        tables = [table for part in _stacked(sheet.cells) for table in _side_by_side(part)]
        widths = [_widths(table) for table in tables]
        widest = max(map(sum, widths), default=0)
        scale = min(1, WIDEST / (widest or 1))
        width = max(PAGE[0], widest * scale + 2 * MARGIN)
        styles.append(_sheet_styles(number, width, scale))
        pages.append(f'<style:master-page style:name="M{number}" style:page-layout-name="L{number}"/>')
        body.append(f'<text:h text:style-name="H{number}" text:outline-level="1">{_inline(sheet.name)}</text:h>')
        for count, (table, own) in enumerate(zip(tables, widths, strict=True)):
            if len(own) < 2 or len({cell.row for cell in table}) < 2:
                rows = groupby(table, lambda cell: cell.row)
                body += (_paragraph(" ".join(cell.text for cell in row)) for _, row in rows)
            else:
                styles.append(_table_styles(f"T{number}.{count}", [column * scale for column in own]))
                body.append(_table(table, f"T{number}.{count}", number))
        body += map(_paragraph, sheet.texts)
        body += (_picture(*picture, width - 2 * MARGIN) for picture in sheet.pictures)
    spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in _NAMESPACES.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} '
        'office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:styles>{_COMMON_STYLES}</office:styles>"
        f"<office:automatic-styles>{''.join(styles)}</office:automatic-styles>"
        f"<office:master-styles>{''.join(pages)}</office:master-styles>"
        f"<office:body><office:text>{''.join(body)}</office:text></office:body></office:document>"
    ).encode()


def _side_by_side(cells: list[Cell]) -> list[list[Cell]]:
    """An empty column parts two tables only where each has a header, and their rows differ. Others are spacers."""
    filled = {column for cell in cells for column in range(cell.column, cell.column + cell.columns)}
    for gap in sorted(column + 1 for column in filled if column + 1 not in filled)[:-1]:
        sides = [cell for cell in cells if cell.column < gap], [cell for cell in cells if cell.column > gap]
        heads = [[cell for cell in side if cell.row == side[0].row] for side in sides]
        if heads[0][0].row != heads[1][0].row and all(len(h) > 1 and all(cell.is_text for cell in h) for h in heads):
            return [table for side in sides for part in _stacked(side) for table in _side_by_side(part)]
    return [cells]


def _stacked(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Empty rows part two tables, unless more rows for the same columns follow. A title is a part of its own."""
    rows = [list(own) for _, own in groupby(sorted(cell for cell in cells if cell.text.strip()), lambda cell: cell.row)]
    table: list[Cell] = []
    columns: set[int] = set()
    bottom = 0
    for row in rows:
        gap, own = row[0].row - bottom, {cell.column for cell in row}
        is_header = len(row) > 1 and all(cell.is_text for cell in row)
        is_new = gap > 1 or (gap == 1 and (is_header or not own <= columns))
        if table and (is_new or (len(columns) == 1 and len(row) > 1 and bottom <= row[0].row and len(table) < 3)):
            yield table
            table, columns = [], set()
        table += row
        columns |= own
        bottom = max(bottom, *(cell.row + cell.rows for cell in row))
    if table:
        yield table


def _widths(table: Sequence[Cell]) -> list[float]:
    """For each column in which a cell begins. No word is broken."""
    columns = dict.fromkeys(sorted({cell.column for cell in table}), 2.0)
    for cell in table:
        own = [column for column in range(cell.column, cell.column + cell.columns) if column in columns]
        line = max(map(_length, cell.text.splitlines()))
        word = max(_length(word) for word in cell.text.split() if word)
        # A very long text gets a wide column, so that its row fits on a page.
        needed = max(min(line, max(LINE, len(cell.text) / 30)), min(word, 200)) / len(own)
        columns.update({column: max(columns[column], needed) for column in own})
    return [characters * ADVANCE * SIZE + 2 * PADDING + 2 for characters in columns.values()]


def _length(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _table(table: Sequence[Cell], name: str, sheet: int) -> str:
    rows, columns = (sorted({cell[axis] for cell in table}) for axis in (0, 1))
    numbers = [{place: number for number, place in enumerate(own)} for own in (rows, columns)]
    grid = [['<table:table-cell table:style-name="C"/>'] * len(columns) for _ in rows]
    header = 1
    for cell in table:
        covered = range(cell.row, cell.row + cell.rows), range(cell.column, cell.column + cell.columns)
        down, across = ([own[n] for n in places if n in own] for own, places in zip(numbers, covered, strict=True))
        header = max(header, down[-1] + 1) if down[0] < header else header
        for row in down:
            grid[row][across[0] : across[-1] + 1] = ["<table:covered-table-cell/>"] * len(across)
        style = f"{'B' if down[0] < header else 'P' if cell.is_text else 'N'}{sheet}"
        grid[down[0]][across[0]] = (
            f'<table:table-cell table:style-name="C" table:number-rows-spanned="{len(down)}" '
            f'table:number-columns-spanned="{len(across)}">{_paragraph(cell.text, style)}</table:table-cell>'
        )
    lines = [f'<table:table-row table:style-name="R">{"".join(cells)}</table:table-row>' for cells in grid]
    header = header if header < min(len(lines), 5) else 0
    heads = f"<table:table-header-rows>{''.join(lines[:header])}</table:table-header-rows>" * bool(header)
    declared = "".join(f'<table:table-column table:style-name="{name}.{n}"/>' for n in range(len(columns)))
    return f'<table:table table:style-name="{name}">{declared}{heads}{"".join(lines[header:])}</table:table>'


def _inline(text: str) -> str:
    return "<text:line-break/>".join(escape(_NO_XML.sub(" ", line)) for line in text.splitlines())


def _paragraph(text: str, style: str = "Loose") -> str:
    return f'<text:p text:style-name="{style}">{_inline(text)}</text:p>'


def _picture(png: str, width: int, height: int, room: float) -> str:
    scale = min(72 / 2540, room / max(width, 1), (PAGE[1] - 3 * MARGIN) / max(height, 1))
    return (
        f'<text:p><draw:frame text:anchor-type="as-char" svg:width="{width * scale:.1f}pt" '
        f'svg:height="{height * scale:.1f}pt"><draw:image><office:binary-data>{png}</office:binary-data></draw:image>'
        "</draw:frame></text:p>"
    )


def _style(name: str, family: str, properties: str, more: str = "") -> str:
    return f'<style:style style:name="{name}" style:family="{family}" {more}>{properties}</style:style>'


def _type(size: float, bold: bool = False) -> str:
    sizes = " ".join(
        f'{name}="{size:.2f}pt"' for name in ("fo:font-size", "style:font-size-asian", "style:font-size-complex")
    )
    return f'<style:text-properties {sizes} fo:font-weight="{"bold" if bold else "normal"}"/>'


def _sheet_styles(sheet: int, width: float, scale: float) -> str:
    page = f'fo:page-width="{width:.0f}pt" fo:page-height="{PAGE[1]}pt" fo:margin="{MARGIN}pt"'
    right = '<style:paragraph-properties fo:text-align="end"/>'
    return "".join(
        [
            f'<style:page-layout style:name="L{sheet}"><style:page-layout-properties {page}/></style:page-layout>',
            _style(
                f"H{sheet}",
                "paragraph",
                _type(14, True),
                f'style:parent-style-name="Heading_20_1" style:master-page-name="M{sheet}"',
            ),
            _style(f"B{sheet}", "paragraph", _type(SIZE * scale, True), 'style:parent-style-name="Table_20_Heading"'),
            _style(f"P{sheet}", "paragraph", _type(SIZE * scale)),
            _style(f"N{sheet}", "paragraph", right + _type(SIZE * scale)),
            _style("R", "table-row", '<style:table-row-properties fo:keep-together="always"/>') * (not sheet),
            _style("C", "table-cell", f"<style:table-cell-properties {_BORDER}/>") * (not sheet),
        ]
    )


def _table_styles(name: str, widths: Sequence[float]) -> str:
    whole = f'style:width="{sum(widths):.1f}pt" table:align="left" fo:margin-top="12pt" fo:margin-bottom="12pt"'
    columns = (f'<style:table-column-properties style:column-width="{width:.1f}pt"/>' for width in widths)
    return _style(name, "table", f'<style:table-properties {whole} table:border-model="collapsing"/>') + "".join(
        _style(f"{name}.{number}", "table-column", column) for number, column in enumerate(columns)
    )


_BORDER = f'fo:border="0.5pt solid #808080" fo:padding="{PADDING}pt"'
_COMMON_STYLES = (
    '<style:default-style style:family="paragraph"><style:text-properties fo:font-family="Liberation Sans" '
    f'fo:font-size="{SIZE}pt"/></style:default-style>'
    + _style("Loose", "paragraph", '<style:paragraph-properties fo:margin-top="8pt"/>')
    + _style("Heading_20_1", "paragraph", "", 'style:display-name="Heading 1"')
    + _style("Table_20_Heading", "paragraph", "", 'style:display-name="Table Heading"')
)
