"""Flat OpenDocument text, for LibreOffice. As in most office files, boxes side by side are a table's cells."""

from html import escape

from .tree import Columns, Node, Picture, Row, Source, Space, Table, Text

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table")},
        **{"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"},
    }.items()
)
_RULE = "0.5pt solid #000000"


def write(source: Source) -> str:
    writer, (x, y) = _Writer(), source.margins
    body, width = writer.all(source.body), source.width - 2 * x
    edges = {"header": source.head, "footer": source.foot}
    margins = "".join(f"<style:{edge}>{writer.margin(texts, width)}</style:{edge}>" for edge, texts in edges.items())
    page = (
        f'fo:page-width="{source.width}pt" fo:page-height="{source.height}pt" fo:margin-left="{x}pt" '
        f'fo:margin-right="{x}pt" fo:margin-top="{y / 2}pt" fo:margin-bottom="{y / 2}pt"'
    )
    heights = "".join(
        f'<style:{edge}-style><style:header-footer-properties svg:height="{y / 2}pt"/></style:{edge}-style>'
        for edge in edges
    )
    direction = f'style:writing-mode="{"rl-tb" if source.is_backward else "lr-tb"}"'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} '
        'xmlns:xlink="http://www.w3.org/1999/xlink" '
        'office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>'
        f'{writer.styles()}<style:page-layout style:name="page"><style:page-layout-properties {page} {direction}/>'
        f"{heights}"
        '</style:page-layout></office:automatic-styles><office:master-styles><style:master-page style:name="Standard" '
        f'style:page-layout-name="page">{margins}</style:master-page></office:master-styles>'
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


class _Writer:
    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], str] = {}

    def styles(self) -> str:
        return "".join(
            f'<style:style style:name="{name}" style:family="{family}">{xml}</style:style>'
            for (family, xml), name in self._styles.items()
        )

    def _style(self, family: str, xml: str) -> str:
        return self._styles.setdefault((family, xml), f"s{len(self._styles)}")

    def margin(self, texts: list[Text], width: float) -> str:
        stops = (
            f'<style:tab-stop style:position="{width / 2}pt" style:type="center"/><style:tab-stop '
            f'style:position="{width}pt" style:type="right"/>'
        )
        style = self._style(
            "paragraph",
            f"<style:paragraph-properties><style:tab-stops>{stops}</style:tab-stops></style:paragraph-properties>",
        )
        runs = [self._run(text, escape(text.text).replace("#", "<text:page-number/>")) for text in texts]
        return f'<text:p text:style-name="{style}">{"<text:tab/>".join(runs)}</text:p>'

    def _run(self, text: Text, content: str, is_bold: bool = False) -> str:
        return f'<text:span text:style-name="{self._style("text", _type(text, is_bold))}">{content}</text:span>'

    def all(self, nodes: list[Node]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        match node:
            case Text():
                return self._text(node)
            case Columns():
                style = self._style(
                    "section",
                    f'<style:section-properties><style:columns fo:column-count="{node.count}" '
                    f'fo:column-gap="{node.gap}pt"/></style:section-properties>',
                )
                return (
                    f'<text:section text:style-name="{style}" text:name="c{id(node)}">{self.all(node.body)}'
                    "</text:section>"
                )
            case Row():
                cells = [
                    self._cell(
                        self.all(box),
                        fill,
                        f'fo:padding="{6 * bool(fill or node.is_framed)}pt" ' + f'fo:border="{_RULE}"' * node.is_framed,
                    )
                    for box, fill in zip(node.boxes, node.fills, strict=True)
                ]
                return self._grid(
                    [own for width in node.widths for own in (width, node.gap)][:-1],
                    ["<table:table-cell/>".join(cells)],
                )
            case Table():
                return self._grid(
                    node.widths, ["".join(self._table_cell(node, text) for text in row) for row in node.rows]
                )
            case Picture():
                size = f'svg:width="{node.width}pt" svg:height="{node.height}pt"'
                return (
                    f'<text:p><draw:frame text:anchor-type="as-char" {size}><draw:image xlink:href="picture.png"/>'
                    "</draw:frame></text:p>"
                )
            case Space():
                own = 'fo:break-after="page"' if node.height is None else f'fo:line-height="{max(node.height, 1)}pt"'
                return f'<text:p text:style-name="{self._style("paragraph", f"<style:paragraph-properties {own}/>")}"/>'

    def _text(self, text: Text) -> str:
        style = text.style
        box = (
            f'fo:margin-top="{style.before}pt" fo:margin-bottom="{style.after}pt" '
            f'fo:margin-left="{style.margin + style.hang}pt" fo:text-indent="{style.indent - style.hang}pt"'
        )
        setting = (
            f'fo:line-height="{style.leading * style.size}pt" fo:text-align="{style.align}" '
            f'fo:keep-with-next="{"always" if text.role == "heading" else "auto"}"'
        )
        name = self._style("paragraph", f"<style:paragraph-properties {box} {setting}/>{_type(text)}")
        content = (
            f"{text.marker}<text:tab/>" * bool(text.marker)
            + self._run(text, escape(text.lead), True)
            + escape(text.text)
        )
        if text.tag == "heading":
            return f'<text:h text:style-name="{name}" text:outline-level="{text.level or 2}">{content}</text:h>'
        return f'<text:p text:style-name="{name}">{content}</text:p>'

    def _table_cell(self, table: Table, text: Text) -> str:
        assert text.cell
        _, top, bottom, left, right = text.cell
        sides = {
            "top": table.is_ruled_above(top),
            "bottom": table.is_ruled_above(bottom + 1),
            "left": table.has_walls,
            "right": table.has_walls,
        }
        look = " ".join(
            f'fo:border-{side}="{_RULE if is_ruled else "none"}" fo:padding-{side}'
            f'="{table.padding[side in ("top", "bottom")]}pt"'
            for side, is_ruled in sides.items()
        )
        spans = f'table:number-rows-spanned="{bottom - top + 1}" table:number-columns-spanned="{right - left + 1}"'
        covered = "<table:covered-table-cell/>"
        return (
            covered * (left > 0 and text is table.rows[top][0])
            + self._cell(self._text(text), table.fill(top), look, spans)
            + covered * (right - left)
        )

    def _cell(self, content: str, fill: str | None, look: str, spans: str = "") -> str:
        tint = f'fo:background-color="#{fill}"' * bool(fill)
        style = self._style("table-cell", f"<style:table-cell-properties {look} {tint}/>")
        return f'<table:table-cell table:style-name="{style}" {spans}>{content}</table:table-cell>'

    def _grid(self, widths: list[float], rows: list[str]) -> str:
        style = self._style("table", f'<style:table-properties style:width="{sum(widths)}pt" table:align="left"/>')
        names = [
            self._style("table-column", f'<style:table-column-properties style:column-width="{width}pt"/>')
            for width in widths
        ]
        columns = "".join(f'<table:table-column table:style-name="{name}"/>' for name in names)
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:style-name="{style}">{columns}{body}</table:table>'


def _type(text: Text, is_bold: bool = False) -> str:
    style = text.style
    values = {
        "family": style.font,
        "size": f"{style.size}pt",
        "weight": "bold" if style.bold or is_bold else "normal",
        "style": "italic" if style.italic else "normal",
    }
    scripts = ("fo:font-{}", "style:font-{}-asian", "style:font-{}-complex")
    own = " ".join(f'{script.format(name)}="{value}"' for name, value in values.items() for script in scripts)
    return f'<style:text-properties {own} fo:color="#{text.colour}"/>'
