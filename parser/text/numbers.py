"""Numbers, amounts, page numbers and formulas as they are printed."""

import re

from .markers import TICK_BOXES
from .vocabulary import any_of

_CURRENCY = "$€£¥₹"
#: A number with its signs, or a mark that stands for a missing one.
NUMBER = re.compile(
    rf"[-–−+±<>≤≥~(\[*#{_CURRENCY} ]*[.,]?\d[-–−+±\d.,:/%‰()\[\]*†‡§×' {_CURRENCY}]*(?:[a-e]|[eE][-–−+]?\d+)?"
    r"|[-–—−†‡#*.…]{1,3}|\(?[nN][./]?[aA]\.?\)?"
)
#: The start of what a form is filled with: a number, an amount or a tick.
VALUE = re.compile(rf"[(<>~±+\-–]?[{_CURRENCY}#]? ?[.:]?\d|[{_CURRENCY}xX✓✔{TICK_BOXES}%\"]$|[Nn]/?[Aa]$")
#: A number with its unit, and at most two words more.
MEASURE = re.compile(r"[<>≤≥±~]? ?\d[\d.,]* ?(?:%|[^\W\d][\w/°]{0,3})(?: [a-z]+){0,2}$")
AMOUNT = re.compile(rf"^[-−(]?[{_CURRENCY}]? ?(?:\d+[.,])+\d+\)?(?: ?[{_CURRENCY}])?$")
SPACED_THOUSANDS = re.compile(r"[-–−+(]?\d{1,3} \d{3}(?:[.,]\d+)?\)?")
#: Set apart from the number that it belongs to, before it and after it.
PREFIX = re.compile(rf"[{_CURRENCY}±<>(]|US\$")
SUFFIX = re.compile(r"[%)±]|\)%|%\)|\*{1,3}")
#: A range or a list of numbers that goes on in the next line.
OPEN_NUMBER = re.compile(r"\d ?[-–,/±]$")

#: A page's own number, with all that is printed around it.
FOLIO = re.compile(
    rf"(?i)[-–—\[(|]? ?(?:{any_of('page')} ?)?(?:[A-Z] ?[-–] ?)?(\d{{1,4}}|[ivx]{{1,6}})"
    rf"(?: ?(?:{any_of('of')}|/) ?\d{{1,4}})?\.? ?[-–—\])|]?"
)
FOLIO_IN_TEXT = re.compile(rf"^(\d{{1,4}})\b|{any_of('page')} (\d{{1,4}})\b|(?<![\d.,/-])(\d{{1,4}})$")
