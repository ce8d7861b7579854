"""Words, layout, tables and reading order from PDFs and scans."""

from .api import parse, reading_order
from .document import Block, Box, Cell, Document, Edge, Line, Page, Table, Word
from .errors import ParseError
from .settings import Limits

__all__ = [
    "Block",
    "Box",
    "Cell",
    "Document",
    "Edge",
    "Limits",
    "Line",
    "Page",
    "ParseError",
    "Table",
    "Word",
    "parse",
    "reading_order",
]
