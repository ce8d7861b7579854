"""Whether a word is prose, or can be part of a formula."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..content import ITALIC, MATH, MONOSPACE, PageContent
from . import symbols

SIGNS = re.compile("[=<>±×≤≥≈≠∝∈∑∏∫√∂∇\U0001d400-\U0001d7ff]")
_LETTERS = re.compile(r"(?:(?![\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ff\u02b0-\u02ff])[^\W\d_])+")
_SHORT_WORDS = frozenset("of in is to by be on as at it or if an we so no".split())  # noqa: SIM905


def is_sign_of_mathematics(text: str) -> bool:
    return SIGNS.search(text) is not None


def is_formula(page: PageContent, words: Sequence[int]) -> bool:
    """Whether these words have variables, a sign of mathematics, and no prose outside a fraction or the like."""
    assert page.styles is not None
    has_sign = has_variables = False
    for word in words:
        text, style = page.texts[word], page.styles.item(word)
        if page.formulas is not None and page.formulas[word]:
            has_sign = has_variables = True
        elif is_prose(text, style) or style & MONOSPACE:
            return False
        has_sign |= is_sign_of_mathematics(text)
        has_variables |= style & (ITALIC | MATH) > 0 and any(map(str.isalpha, text))
    return has_sign and has_variables


@lru_cache(maxsize=8192)
def is_prose(text: str, style: int) -> bool:
    """In italics, a few letters are a product of variables. A word's style is that of its first character."""
    for run in _LETTERS.finditer(text):
        letters = run[0]
        is_variables = style & (ITALIC | MATH) or run.start()
        is_function = letters in symbols.FUNCTIONS or (
            is_variables and letters[1:] in symbols.FUNCTIONS and "(" in text
        )
        if is_function or (style & MATH and (len(letters) < 5 or not run.start())):
            continue
        if len(letters) > (3 if is_variables else 1) or (letters in _SHORT_WORDS and not run.start()):
            return True
        if not letters.isascii() and len(letters) > 1:
            return True
    return False
