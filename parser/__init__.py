"""Words, layout, tables and reading order from PDFs and scans."""

from .document import Block, Box, Cell, Document, Edge, Line, Page, Table, Word
from .errors import ParseError

__all__ = ["Block", "Box", "Cell", "Document", "Edge", "Line", "Page", "ParseError", "Table", "Word"]
