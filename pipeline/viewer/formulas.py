"""LaTeX as a tree of MathML, which a browser typesets by itself. The script builds it, so no text becomes markup."""

import re
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

_TAG = re.compile(r"\s*\\tag\{([^{}]*)\}")
#: Those that only shape the formula. Others could make a link.
_ATTRIBUTES = frozenset(
    {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width"}
    | {"columnalign", "minsize", "maxsize", "largeop", "movablelimits"}
)


def mathml(latex: str, is_displayed: bool) -> list[Any] | None:
    """[tag, attributes, text, children], or None for what cannot be typeset, whose words are shown instead."""
    from latex2mathml.converter import convert_to_element

    try:
        tree = _tree(
            convert_to_element(_TAG.sub(r"\\qquad \\text{(\1)}", latex), display="block" if is_displayed else "inline")
        )
    except Exception:  # its errors have no common class
        return None
    return None if re.search(r"\\\\[a-zA-Z]", repr(tree)) else tree  # it sets a command that it does not know as a word


def _tree(element: Element) -> list[Any]:
    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    return [element.tag, attributes, unescape(element.text or ""), [_tree(child) for child in element]]
