"""The label that a spreadsheet's cell stands for. A workbook stores 19% as 0.19 and 01234 as 1234, with a format."""

import operator
import re
from datetime import date, time
from decimal import Decimal

#: A spreadsheet keeps this many, and turns the others into zeros.
DIGITS = 15
AS_TEXT = "format the column as text, and type it again"
_LOST_DIGITS = f"holds a number that has lost its last digits: {AS_TEXT}"
#: As Excel writes them in several languages, and Calc; and what a column that is too narrow shows.
_ERROR = re.compile(r"#(N/[AD]|NV|N/B|DIV/0!|[¡¿]?[^\W\d_]{3,9}[!?]|#{2,})|(Err|Fehler):5\d\d")
#: The parts of a number format: quoted text, a colour or condition in brackets, an escape or padding, or a character.
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>]=?|=)(\d+)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PLACEHOLDERS = ("0", "#", "?")


class Unknown(str):
    """In the place of a cell's text, why it cannot be known. That matters only where the cell is a label."""


def error_cell(shown: str) -> Unknown:
    return Unknown(f"holds the error {shown}: type the value, or clear the cell if there is none")


def partial_date() -> Unknown:
    return Unknown(f"shows part of a date, and the spreadsheet may have made up the rest: {AS_TEXT}")


def of_text(text: str) -> str:
    text = " ".join(text.split())
    if _ERROR.fullmatch(text):
        return error_cell(text)
    if match := re.fullmatch(r"-?\d\.(\d+)E([+-]\d\d)", text):  # as a narrow column is saved
        return Unknown(_LOST_DIGITS) if int(match[2]) > len(match[1]) else f"{Decimal(text):f}"
    # An apostrophe keeps a cell from being a formula, and a spreadsheet gives each date a time.
    return re.sub(r"^'(?=[-+=@])|[ T]0?0:00(:00)?$", "", text)


def of_value(value: object, number_format: str = "General") -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _of_number(Decimal(f"{value:.{DIGITS}g}"), number_format)
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, date) and len({"d", "y"} & set(_TOKEN.findall(number_format.lower()))) == 1:
        return partial_date()
    return of_text("" if value is None else str(value))


def _of_number(number: Decimal, number_format: str) -> str:
    """Never rounded, and an amount without its grouping and currency, which the page need not share."""
    tokens = _section(number, number_format)
    if abs(number) >= 10**DIGITS:
        return Unknown(_LOST_DIGITS)
    if "%" in tokens:
        return f"{(100 * number).normalize():f}%"
    if "/" in tokens and "?" in tokens:
        return Unknown(f"shows a fraction: {AS_TEXT}")
    if number >= 0 and not number % 1 and {"0", "#"} & set(tokens) and not {".", ",", "E", "e"} & set(tokens):
        return _filled(tokens, f"{number:f}")
    return f"{number:f}" + "%" * any(_literal(token).strip() == "%" for token in tokens)


def _section(number: Decimal, number_format: str) -> list[str]:
    """The tokens of the first section whose condition, if it has one, holds."""
    tokens = _TOKEN.findall(number_format)
    while ";" in tokens:
        own, tokens = tokens[: tokens.index(";")], tokens[tokens.index(";") + 1 :]
        conditions = filter(None, map(_CONDITION.fullmatch, own))
        if all(_COMPARISONS[match[1]](number, int(match[2])) for match in conditions):
            return own
    return tokens


def _filled(tokens: list[str], digits: str) -> str:
    """A postcode, a telephone number or a reference: the digits go into the format from the right."""
    first = next(n for n, token in enumerate(tokens) if token in _PLACEHOLDERS)
    parts = []
    for n, token in reversed(list(enumerate(tokens))):
        if token in _PLACEHOLDERS:
            digits, own = ("", digits) if n == first else (digits[:-1], digits[-1:])
            parts.append(own or "0" * (token == "0"))
        else:
            parts.append(_literal(token))
    return " ".join("".join(reversed(parts)).split())


def _literal(token: str) -> str:
    return "" if token[0] in "[_*" else token.strip('"').removeprefix("\\")
