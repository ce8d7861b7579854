"""The parser's results in other libraries' forms, and other engines' words in the parser."""

from .graph import node_link_data
from .layoutlm import ModelInputs, model_inputs
from .own_ocr import from_paddleocr, from_words

__all__ = ["ModelInputs", "from_paddleocr", "from_words", "model_inputs", "node_link_data"]
