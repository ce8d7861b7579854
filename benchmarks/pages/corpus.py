"""Real text and tables to set again: from the tagged files, and from PostgreSQL's and Python's manuals."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lxml import html

from ernie_layout.parser.text.markers import MARKER

from .tagged import texts_of
from .units import HEADING, Labelled

MANUALS = (Path("/usr/share/doc/postgresql-doc-15/html"), Path("/usr/share/doc/python3.11/html"))
MOST_FROM_A_FILE = 12  # paragraphs of a manual, lest its subject outweigh all others

Rows = list[list[str]]


@dataclass
class Corpus:
    paragraphs: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    listings: list[str] = field(default_factory=list)
    #: The first row of each is its header.
    tables: list[Rows] = field(default_factory=list)

    def add_tagged(self, pages: Iterable[Labelled]) -> None:
        for page, units in pages:
            cells: dict[int, dict[tuple[int, int], str]] = {}
            for element, unit, text in zip(page.elements, units, texts_of(page), strict=True):
                first, _, rest = text.partition(" ")
                text = rest if MARKER.fullmatch(first) else text
                if unit.place:
                    own, slot = cells.setdefault(unit.place.table, {}), (unit.place.top, unit.place.first)
                    own[slot] = f"{own.get(slot, '')} {text}".strip()
                elif unit.roles == HEADING and text[:1].isalpha():
                    self.headings.append(text)
                elif element.role == "list_item" and text[:1].isalpha():
                    self.items.append(text)
                elif element.role == "text":
                    self._add_paragraph(text)
            for own in cells.values():
                rows, columns = (sorted({slot[axis] for slot in own}) for axis in (0, 1))
                self._add_table([[own.get((row, column), "") for column in columns] for row in rows])

    def add_manuals(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            if not (paths := sorted(folder.rglob("*.html"))):
                raise FileNotFoundError(f"{folder} has no HTML files: docs/layout.md names the packages to install")
            for root in (html.parse(path).getroot() for path in paths if "genindex" not in path.name):
                for paragraph in root.xpath("//p[not(ancestor::table)]")[:MOST_FROM_A_FILE]:
                    self._add_paragraph(_text(paragraph))
                titles = [_text(own).lstrip("0123456789. ") for own in root.xpath("//section/h2|//h3[@class='title']")]
                self.headings += [title for title in titles[:3] if " " in title and title[0].isupper()]
                self.listings += [code for own in root.xpath("//pre")[:3] if (code := own.text_content().strip())]
                for table in root.xpath("//table[thead]"):
                    self._add_table([list(map(_text, row.iterchildren("td", "th"))) for row in table.iter("tr")])

    def _add_paragraph(self, text: str) -> None:
        if text.count(" ") > 8 and text[0].isupper() and text[-1] in '.:?”"':
            self.paragraphs.append(text)

    def _add_table(self, rows: Rows) -> None:
        if len(rows) > 2 and 1 < len(rows[0]) < 9 and all(len(row) == len(rows[0]) for row in rows):
            self.tables.append(rows)


def _text(element: html.HtmlElement) -> str:
    return " ".join(element.text_content().replace("¶", "").replace("\u200b", "").split())
