"""The century of a year of two digits."""

import re
from collections.abc import Iterable
from datetime import date

from .dates import ShortDate, folded, same_day

#: Words that say what a date is for, and the years that are then plausible. They are fixed, so that a result does not
#: change with the day on which it is made.
_PURPOSES = {
    r"birth|\bborn\b|\bd\.?o\.?b\b|geburt|\bgeb\b|gebor|geboor|naissance|\bnee? le\b|\bnac[ai]|\bnasc|\bnat[ao] il\b"
    r"|urodz|naroz|\bfod[ds]|\bfød|\bfodelse|syntym|dogum|lahir|naster|szulet|рожд|народж|γεννησ": range(1927, 2031),
    r"expir|\bexp\b|until|\bdue\b|matur|\bend(s|ing)?\b|valid (to|thr)|\bbis\b|ablauf|fallig|echeance|jusqu|venc[ie]"
    r"|caduc|scaden|verval|wazn|platnost": range(1950, 2070),
}
_ANY_PURPOSE = range(1937, 2050)


def with_century(day: ShortDate, descriptions: Iterable[str], others: Iterable[date]) -> date | None:
    """None where two centuries are plausible. The first description that tells the date's purpose counts."""
    spelled_out = {other for other in others if not isinstance(other, ShortDate) and same_day(day, other)}
    if len(spelled_out) == 1:
        return spelled_out.pop()
    texts = (folded(text).replace("_", " ") for text in descriptions)
    told = (years for text in texts for words, years in _PURPOSES.items() if re.search(words, text))
    year, *rivals = (year for year in next(told, _ANY_PURPOSE) if year % 100 == day.year % 100)
    return None if rivals else date(year, day.month, day.day)
