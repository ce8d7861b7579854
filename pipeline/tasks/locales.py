"""What a locale's name, or a document's language, currency and addresses, say about its dates and amounts."""

import re
from typing import NamedTuple

from .dates import folded

_STATES = (
    "AL AK AZ AR CA CO CT DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA "
    "RI SC SD TN TX UT VT VA WA WV WI WY"
)
_US_ADDRESS = re.compile(rf"\bUSA\b|United States|[a-zA-Z],? (?:{_STATES.replace(' ', '|')}),? \d{{5}}(?:-\d{{4}})?\b")
_DOLLARS = re.compile(r"(?<![A-Z])(?:US)?\$|\bUSD\b")
#: Of countries that put the day first.
_DAY_FIRST = re.compile(r"[€£₹]|\b(?:EUR|GBP|CHF|INR|AUD|NZD|SGD|HKD|MYR|IDR|ABN|GSTIN)\b|\b(?:RM|Rp|Rs)\.? ?\d")
_DECIMAL_POINT = re.compile(r"[£₹¥]|(?<!R)\$|\b(?:USD|GBP|CHF|INR|AUD|NZD|SGD|HKD|MYR|JPY|CNY|MXN)\b|\bRM ?\d")
#: Nobody pays a fraction of these.
_WHOLE_CURRENCY = re.compile(r"\b(?:IDR|JPY|KRW|VND|CLP|HUF)\b|\bRp\.? ?\d|₩")
_ENGLISH = "the and for with your you please invoice amount due payment from thank price"
#: Of the European languages, all of which put the day first and write a decimal comma.
_CONTINENTAL = (
    "und der das fur mit bitte vom rechnung datum betrag summe rechnungsdatum rechnungsnummer gesamtbetrag mwst menge "
    "rechnungsbetrag les des pour avec votre facture montant tva ttc echeance het een voor factuur factuurdatum bedrag "
    "btw totaal fecha factura importe iva della fattura importo totale fatura faktura razem belopp moms celkem"
)


class Locale(NamedTuple):
    """None where nothing says."""

    #: The decimal mark.
    point: str | None = None
    #: "dmy", "mdy" or "ymd".
    order: str | None = None
    currency: str | None = None


def named_locale(name: str) -> Locale:
    """For a name such as de_DE or en-US. Raises ValueError for one that is unknown."""
    import babel

    try:
        locale = babel.Locale.parse(name.strip().partition(".")[0].replace("-", "_"))
    except (babel.UnknownLocaleError, ValueError) as error:
        raise ValueError(f"{name!r} is no known locale; name one like de_DE, en_GB or en_US") from error
    if not locale.territory and locale.language in ("en", "es"):
        raise ValueError(f"{name!r} is written in several ways; add the country, as in en_GB, en_US or es_MX")
    order = "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower())))
    currencies = babel.core.get_global("territory_currencies").get(locale.territory or "", ())
    currency = next((code for code, _, end, tender in currencies if tender and not end), None)
    return Locale(locale.number_symbols["latn"]["decimal"], order, currency)


def hinted_locale(text: str) -> Locale:
    """Hints that contradict each other settle nothing."""
    words = set(re.findall(r"[a-z]+", folded(text)))
    continental = len(words.intersection(_CONTINENTAL.split())) > len(words.intersection(_ENGLISH.split()))
    american = bool(_US_ADDRESS.search(text) and _DOLLARS.search(text))
    day_first = continental or bool(_DAY_FIRST.search(text))
    order = None if american == day_first else "mdy" if american else "dmy"
    pointed = bool(_DECIMAL_POINT.search(text))
    point = None if pointed == continental else "." if pointed else ","
    return Locale(point, order, "USD" if order == "mdy" else None)


def has_whole_currency(text: str) -> bool:
    return bool(_WHOLE_CURRENCY.search(text))
