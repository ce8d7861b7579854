"""The parser's names, in the words of someone who has not read its manual."""

import math
import re

from ernie_layout.parser import Page
from ernie_layout.parser.document import Relation, Role

#: The roles whose own name would not do.
ROLES: dict[str, str] = {
    "text": "Paragraph",
    "contents": "Table of contents",
    "running_head": "Header or footer",
    "hidden": "Hidden text",
    "ruby": "Pronunciation note",
}
RELATIONS: dict[Relation, str] = {"before": "Read next", "continues": "Continues in", "caption_of": "Caption of"}
SOURCES = {"text-layer": "Text from the file", "none": "No text"}
_PHRASES = [
    (
        r"^cut: it goes on from the line above by (\S+)",
        r"a new block starts here: that the line above runs on is \1 likely",
    ),
    (r"^cut: ", "a new block starts here: "),
    (r"^joined: its lines go on by at least (\S+)", r"its lines belong together: each runs on, \1 likely or more"),
    (r"^next: (\S+)", r"it is read next, out of the page's plain order: \1 likely"),
    (r"^not a table: (\d\S+)", r"it was tried as a table, which is \1 likely"),
    (r"^(\w+: [01]\.\d\d)", r"\1 likely"),
    (r"; not ([a-z ]+): (\S+)", r"; the next likeliest is \1, at \2"),
    (r", with the ", ", with the help of the "),
    (r"likeliest is furniture", "likeliest is a header or footer"),
    (r"likeliest is (header )?cell", "likeliest is a table's cell"),
    (r"likeliest is text", "likeliest is a paragraph"),
    (r"likeliest is (heading|caption|footnote|figure|formula)", r"likeliest is a \1"),
    (r"^continues: ", "it continues an earlier block: "),
]


def role_name(role: Role) -> str:
    return ROLES.get(role) or sentence(role.replace("_", " "))


def plain_reason(reason: str) -> str:
    """A reason starts with a role or a step, and may have probabilities, such as 0.97, or log odds, such as +3.1."""
    for pattern, words in _PHRASES:
        reason = re.sub(pattern, words, reason)
    reason = re.sub(r"[+-]\d+\.\d\b", lambda odds: _percent(0.5 + math.tanh(float(odds[0]) / 2) / 2), reason)
    reason = re.sub(r"\b[01]\.\d\d\b", lambda share: _percent(float(share[0])), reason)
    subject, colon, rest = reason.partition(": ")
    return sentence(f"{ROLES.get(subject, subject)}{colon}{rest}".replace("_", " "))


def _percent(share: float) -> str:
    return "over 99%" if share > 0.995 else "under 1%" if share < 0.005 else f"{share:.0%}"


def origin(page: Page) -> str:
    """Where the page's words came from, and why."""
    return f"{SOURCES.get(page.source) or f'Text from {page.source}'}: {page.reason}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
