"""Numbers, amounts, page numbers and formulas as they are printed."""

import re

from .markers import ROMAN, TICK_BOXES
from .vocabulary import any_of

_CURRENCY = "$€£¥₹"
#: A number with its signs, or a mark that stands for a missing one.
NUMBER = re.compile(
    rf"[-–−+±<>≤≥~(\[*#{_CURRENCY} ]*[.,]?\d[-–−+±\d.,:/%‰()\[\]*†‡§×' {_CURRENCY}]*(?:[a-e]|[eE][-–−+]?\d+)?"
    r"|[-–—−†‡#*.…]{1,3}|\(?[nN][./]?[aA]\.?\)?"
)
#: A number, perhaps with a unit or a remark.
QUANTITY = re.compile(rf"(?:{NUMBER.pattern})(?: ?[^\W\d]{{1,8}}\.?)?$")
#: A tolerance or a bound, with whatever words follow it.
MEASURE = re.compile(r"[±<>≤≥] ?\d")
#: The start of what a form is filled with: a number, an amount or a tick.
VALUE = re.compile(rf"[(<>~±+\-–]?[{_CURRENCY}#]? ?[.:]?\d|[{_CURRENCY}xX✓✔{TICK_BOXES}%\"]$|[Nn]/?[Aa]$")
AMOUNT = re.compile(rf"^[-−(]?[{_CURRENCY}]? ?(?:\d+[.,])+\d+\)?(?: ?[{_CURRENCY}])?$")
YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?[*a-e\d]?")
AXIS_TICK = re.compile(rf"[-−]?[{_CURRENCY}]?[0-9]+(?:[,. ][0-9]{{3}})*(?:[.,][0-9]{{1,2}})? ?%?")
SPACED_THOUSANDS = re.compile(r"[-–−+(]?\d{1,3} \d{3}(?:[.,]\d+)?\)?")
#: Set apart from the number that it belongs to, before it and after it.
PREFIX = re.compile(rf"[{_CURRENCY}±<>(]|US\$")
SUFFIX = re.compile(r"[%)±]|\)%|%\)|\*{1,3}")
#: A range or a list of numbers that goes on in the next line.
OPEN_NUMBER = re.compile(r"\d ?[-–,/±]$")
OPERATOR = re.compile("[=<>≤≥≈≠±×−∑∏∫√∂∇∈∞→+^]")
#: Those that a table of measurements has no use for.
FORMULA_SIGN = re.compile(r"[=∑∏∫∂√∈→⇒←⎛-⎭\ufffd]")

PAGE_NUMBER = re.compile(rf"\d{{1,4}}|{ROMAN}|[A-Z\d]{{1,2}}-\d{{1,3}}")
PAGE_RANGES = re.compile(r"\d{1,4}(?:(?:[-–]|, )\d{1,4})*,?")
PAGE_HEADING = re.compile(rf"{any_of('page')}(?![a-z])")
#: A page's own number, with all that is printed around it.
FOLIO = re.compile(
    rf"(?i)[-–—\[(|]? ?(?:{any_of('page')} ?)?(?:[A-Z] ?[-–] ?)?(\d{{1,4}}|[ivx]{{1,6}})"
    rf"(?: ?(?:{any_of('of')}|/) ?\d{{1,4}})?\.? ?[-–—\])|]?"
)
FOLIO_IN_TEXT = re.compile(rf"^(\d{{1,4}})\b|{any_of('page')} (\d{{1,4}})\b|(?<![\d.,/-])(\d{{1,4}})$")
