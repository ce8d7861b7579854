"""The parser's results in other libraries' forms, and other engines' words in the parser."""

from .chunking import Chunk, chunks
from .form_fields import FormField, form_fields
from .graph import node_link_data
from .layout_parser import from_layoutparser, to_layoutparser
from .layoutlm import ModelInputs, model_inputs
from .own_ocr import from_paddleocr, from_words
from .table_csv import tables_as_csv
from .table_frames import tables_as_dataframes, tables_as_xlsx

__all__ = [
    "Chunk",
    "FormField",
    "ModelInputs",
    "chunks",
    "form_fields",
    "from_layoutparser",
    "from_paddleocr",
    "from_words",
    "model_inputs",
    "node_link_data",
    "tables_as_csv",
    "tables_as_dataframes",
    "tables_as_xlsx",
    "to_layoutparser",
]
