"""Words, layout, tables and reading order from PDFs and scans."""

from .api import parse, reading_order
from .document import Block, Bookmark, Box, Cell, Document, Edge, Line, Metadata, Page, Table, Word
from .errors import ParseError
from .settings import Limits

__all__ = [
    "Block",
    "Bookmark",
    "Box",
    "Cell",
    "Document",
    "Edge",
    "Limits",
    "Line",
    "Metadata",
    "Page",
    "ParseError",
    "Table",
    "Word",
    "parse",
    "reading_order",
]
