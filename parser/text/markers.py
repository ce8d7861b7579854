"""What opens a list item, a clause or a section, and what ends an entry of a contents page."""

import re

from .vocabulary import any_of

TICK_BOXES = "☐☒☑"
_SHAPES = "•◦▪▫■□●○◆◇◊♦❖‣⁃∙·➢➤►▶▸☐█▮⬧⬥❍❑❒◉★\U0001f780-\U0001f7ff\uf020-\uf0ff"
BULLETS = f"{_SHAPES}{TICK_BOXES}✓✔✗✘➔→⇒⇨☞➙-➾\u2b60-\u2b9f\U0001f800-\U0001f8ad"
ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_COUNTER = rf"(?:\d{{1,3}}|[A-Za-z]|(?i:{ROMAN}))"
_ENUMERATOR = rf"\(?{_COUNTER}\)|{_COUNTER}\.|\[\d{{1,3}}\]"
_SECTION = r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){1,4}\.?"
_NOT_AN_INITIAL = r"(?![A-Z]\. (?:[a-z]|[A-Z]\.))"  # as in "E. coli" and "J. R. Smith"
_NOT_A_DATE = rf"(?!\d\d?\. {any_of('month')}\b(?! [A-Z]))"  # "24. Januar", but not "3. August Wilson"

# At the start of a text.
BULLET = re.compile(rf"[{BULLETS}]|[-‒–*o\ufffd](?= )")
ENUMERATOR = re.compile(rf"{_NOT_AN_INITIAL}{_NOT_A_DATE}(?:{_ENUMERATOR})(?= )")
SECTION_NUMBER = re.compile(rf"(?:{_SECTION}|\d{{1,2}}\.?)(?= \D)")
SUBSECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? ")
NUMBERED = re.compile(rf"{ENUMERATOR.pattern}|{_SECTION}(?= [^a-z\d])")
# As a whole text.
MARKER = re.compile(rf"(?:[{BULLETS}\ufffd]|[-–—*o†‡§]|{_ENUMERATOR}|{_SECTION}|[A-Z]\d{{1,2}}\.?)$")
SIGN_BULLET = re.compile(f"[{_SHAPES}]")  # in a table, a tick or an arrow is a value
EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?\)")
# Leaders.
DOTS = re.compile(r"[.·…]+")
LEADER = re.compile(r" ?(?:[.·…] ?){4,}")
