"""A web page as LibreOffice is to get it: in UTF-8, without what a browser hides, and without links to load."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from bs4 import BeautifulSoup, Comment, Tag, UnicodeDammit
from soupsieve import SelectorSyntaxError

#: Not shown, or the content of another file.
_LEFT_OUT = "script, style, link, meta, base, template, iframe, frame, object, embed, applet, video, audio, [hidden]"
_LEFT_OUT += ", dialog:not([open]), input[type=hidden], title"
_LEFT_OUT += ", svg :is(defs, symbol, mask, clippath, pattern, [display=none], [visibility=hidden])"
_HIDES = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_DISPLAYS = re.compile(r"(?<![\w-])display\s*:", re.IGNORECASE)
SCREEN_WIDTH, EM = 1280, 16  # pixels
_WIDTH = re.compile(r"\((?:(?P<least>min-width:|width>=?)|max-width:|width<=?)(?P<number>\d*\.?\d+)(?P<unit>px|r?em)\)")
#: LibreOffice knows HTML 3, and would run these into one line.
_BLOCKS = "article aside details figcaption figure footer header main nav section summary"
_KEPT = frozenset({"href", "colspan", "rowspan", "start", "type", "dir", "lang", "value", "checked", "selected"})
_INLINE_PICTURE = re.compile(r"data:image/(png|jpe?g|gif|webp|bmp);base64,", re.IGNORECASE)
_HEAD = '<head><meta charset="utf-8"><style>@page { size: 21cm 29.7cm; margin: 2cm }</style></head>'


def plain_page(content: bytes) -> tuple[bytes, str | None]:
    """With its title. Its own styles go too, since LibreOffice lays out few of them rightly."""
    page = BeautifulSoup(UnicodeDammit(content, user_encodings=["utf-8"], is_html=True).unicode_markup or "", "lxml")
    title = " ".join(page.title.get_text().split()) if page.title else None
    for element in _hidden(page) + page.select(_LEFT_OUT):
        element.extract()
    for comment in page.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    for drawing in page.select("svg:not(svg svg)"):  # only its words stay
        labels = [own.get_text(" ") for own in drawing.select("text, foreignobject")]
        drawing.replace_with(*(page.new_tag("p", string=label) for label in labels), "")
    for element in page.find_all():
        source = str(element.get("src", "")) if element.name == "img" else ""
        if element.name == "img" and not _INLINE_PICTURE.match(source):
            element.extract()
        element.attrs = {name: value for name, value in element.attrs.items() if name in _KEPT}
        if element.name in _BLOCKS.split():
            element.name = "div"
        elif element.name == "img":
            element["src"] = source
        elif element.name == "table":
            element.attrs |= {"border": "1", "cellspacing": "0", "cellpadding": "3"}
    body = "".join(part.decode() if isinstance(part, Tag) and part.name != "head" else "" for part in page.html or ())
    return f"<!DOCTYPE html><html>{_HEAD}{body}</html>".encode(errors="replace"), title or None


def _hidden(page: BeautifulSoup) -> list[Tag]:
    """By their own style, or by the last rule of the page's style sheets that says whether they are displayed."""
    hidden: dict[int, Tag] = {}

    def note(element: Tag, style: str) -> None:
        if _HIDES.search(style):
            hidden[id(element)] = element
        elif _DISPLAYS.search(style):
            hidden.pop(id(element), None)

    sheets = [own.get_text() for own in page.select("style") if _is_for_a_desktop(str(own.get("media", "")))]
    for selector, body in _rules("".join(sheets)):
        if _HIDES.search(body) or _DISPLAYS.search(body):
            # A browser too skips a selector that it does not know.
            with suppress(SelectorSyntaxError, NotImplementedError):
                for element in page.select(selector):
                    note(element, body)
    for element in page.select("[style]"):
        note(element, str(element["style"]))
    # A page may hide itself until its script has run.
    return [element for element in hidden.values() if element.name not in ("html", "body")]


def _rules(sheet: str | list[Any]) -> Iterator[tuple[str, str]]:
    """Each selector with its declarations, also from within the conditions that hold."""
    for rule in tinycss2.parse_stylesheet(sheet):
        if rule.type in ("qualified-rule", "at-rule") and rule.content:
            prelude = tinycss2.serialize(rule.prelude)
            if rule.type == "qualified-rule":
                yield prelude, tinycss2.serialize(rule.content)
            elif rule.lower_at_keyword == "layer" or (rule.lower_at_keyword == "media" and _is_for_a_desktop(prelude)):
                yield from _rules(rule.content)


def _is_for_a_desktop(queries: str) -> bool:
    """A condition on anything but the medium and the width is taken to fail."""

    def holds(condition: str) -> bool:
        if not (bound := _WIDTH.fullmatch(condition)):
            return condition in ("", "all", "screen")
        pixels = float(bound["number"]) * (1 if bound["unit"] == "px" else EM)
        return pixels <= SCREEN_WIDTH if bound["least"] else pixels >= SCREEN_WIDTH

    for query in queries.lower().split(","):
        conditions = re.split(r"\band\b", re.sub(r"^\s*(only|not)\b", "", query))
        if all(holds("".join(own.split())) for own in conditions) != query.lstrip().startswith("not"):
            return True
    return False
