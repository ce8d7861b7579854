"""What a piece of text says about its part in a table."""

import re

_CURRENCY = "$€£¥₹"
#: A number with its signs, or a mark that stands for a missing one.
NUMBER = re.compile(
    rf"[-–−+±<>≤≥~(\[*#{_CURRENCY} ]*[.,]?\d[-–−+±\d.,:/%‰()\[\]*†‡§×' {_CURRENCY}]*(?:[a-e]|[eE][-–−+]?\d+)?"
    r"|[-–—−†‡#*.…]{1,3}|\(?[nN][./]?[aA]\.?\)?"
)
YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?[*a-e\d]?")
#: A number on the axis of a chart.
TICK = re.compile(rf"[-−]?[{_CURRENCY}]?[0-9]+(?:[,. ][0-9]{{3}})*(?:[.,][0-9]{{1,2}})? ?%?")
THOUSANDS = re.compile(r"[-–−+(]?\d{1,3} \d{3}(?:[.,]\d+)?\)?")
BULLET = re.compile(r"[•·▪■□●○◦‣►▶➢➤◆◊❖☐\ue000-\uf8ff]")
#: What opens a list item, a numbered clause or a note.
MARKER = re.compile(
    rf"{BULLET.pattern}|[-–—*o†‡§]|[(\[]?(?:\d{{1,3}}|[A-Za-z]|[ivxIVX]{{1,5}})[.:)\]]|\d{{1,2}}(?:\.\d{{1,2}})+\.?"
)
#: Set apart from what it belongs to, on its right and on its left.
PREFIX = re.compile(rf"[{_CURRENCY}±<>(]|US\$")
SUFFIX = re.compile(r"[%)±]|\)%|%\)|\*{1,3}")
LEADER = re.compile(r"[.·…]+")
TYPED_RULE = re.compile(r"[-=─━═—+| ]{5,}|_{30,}")
_NUMBERED = r"\.?\s*(?:[A-Z]{0,3}[-.]?\s?\d|[IVX]+\b|[A-Z]\b)"
TABLE_CAPTION = re.compile(rf"(?i:tab(?:le|leau|elle|ella|ela|la|el)?|cuadro|таблица|表){_NUMBERED}")
CAPTION = re.compile(rf"{TABLE_CAPTION.pattern}|(?i:exhibit|fig(?:ure|ura)?|abb(?:ildung)?|chart){_NUMBERED}")
NOTE = re.compile(r"(?i:(?:data )?sources?|notes?|quelle|fuente|abbreviations?)\s?[:.]|[*†‡]+ ?[^\W\d]")
#: The end of a line that cannot be the end of a phrase.
OPEN_END = re.compile(r"(?:\w[-/]|[,&(]| [-–]|\b(?:of|and|or|the|for|in|to|by|with|on|at|from|per|an?|than|as))$")
#: A range or a list of numbers that goes on in the next line.
OPEN_NUMBER = re.compile(r"\d ?[-–,/±]$")
PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxlc]{1,7}|[A-Z\d]{1,2}-\d{1,3}")
PAGES = re.compile(r"\d{1,4}(?:(?:[-–]|, )\d{1,4})*,?")
PAGE_HEADING = re.compile(r"(?i:p\.|pages?\b|pg\b|p[aá]gina|seite|стр|页|頁)")
SECTION = re.compile(r"[A-Z\d]\d?(?:\.\d{1,2})*\.?")
INDEX_ENTRY = re.compile(
    r"\d, \d{1,3}, \d|\d,$|(?:[^\W\d],|\. \. \.|\.\.\.) ?\d{1,4}(?:(?:[-–]|, )\d{1,4})*(?:,?$| [^\d\s.$(]{2})"
)
#: A number, perhaps with a unit or a remark.
QUANTITY = re.compile(rf"(?:{NUMBER.pattern})(?: ?[^\W\d]{{1,8}}\.?)?$")
LABELLED = re.compile(r"[^\d:]{1,40}:(?: |$)")
OPERATOR = re.compile(r"[=∑∏∫∂√∈→⇒←⎛-⎭\ufffd]")
#: A sentence that opens with a table's number.
MENTION = re.compile(r"\w+\.? ?[\w.-]*\d\w? [a-z]{2,}s ")
SIGNING = re.compile(r"/s/|(?i:\bsignature\b|^\(?(?:by|its|title|dated?|witness|(?:print(?:ed)? )?name)\)?(?::|$))")
#: What a form prints under a blank.
HINT = re.compile(r"\([^\d()]{5,}\)")
WORD = re.compile(r"[^\W\d]{3}")
