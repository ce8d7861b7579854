"""The parser's names, in the words of someone who has not read its manual."""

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


def role_name(role: Role) -> str:
    return ROLES.get(role) or sentence(role.replace("_", " "))


def plain_reason(reason: str) -> str:
    """A reason starts with a role or a step, and may name measurements."""
    subject, colon, rest = reason.partition(": ")
    return sentence(f"{ROLES.get(subject, subject)}{colon}{rest}".replace("_", " "))


def origin(page: Page) -> str:
    """Where the page's words came from, and why."""
    return f"{SOURCES.get(page.source) or f'Text from {page.source}'}: {page.reason}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
