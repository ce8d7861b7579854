"""Text that names something else: captions, notes under a table, the labels of a form, an author's affiliation."""

import re

from .vocabulary import any_of

#: Names with the marks of their affiliations.
BYLINE = re.compile(r"(?:[^\W\d_]{2}\d(?:,\d)*[*†]?(?:,| and|$).*){2}")
#: A sentence that opens with a reference, as in "Table 4 shows".
CAPTION_IN_SENTENCE = re.compile(rf"{any_of('table', 'figure')} \d+ [a-z]{{2,}} ")
#: "Table 3." and the like. `table` is set for a table, and `stop` if punctuation parts it from the title.
CAPTION = re.compile(
    rf"(?:{any_of('supplementary')} )?(?:(?P<table>{any_of('table')})|{any_of('figure', 'picture')}"
    rf"|{any_of('exhibit')}(?= [A-Za-z]?[-.]?\d+(?:[-.]\d+)?[.:] ))"
    r"\.? ?(?:[A-Z]{0,2}[-.]?\d+(?:[-.–]\d+)*[a-zA-Z]?|[IVX]+\b)"
    r"(?:(?P<stop> ?(?:[.:]?[–—] ?|[.:|-](?: |$))(?!(?<=–)\d))| |$)"
)
CONTINUED = re.compile(rf"\b{any_of('continued')}\b")

#: A label with the number or the amount that a document is about.
IDENTIFIER = re.compile(rf"\b{any_of('identifier')}\b(?:\W{{0,3}}[^\W\d]+)?\W{{0,4}}[A-Z]{{0,4}}[-/]?\d")
AFFILIATION = re.compile(rf"\b{any_of('affiliation', capitalised=True)}|\w@\w")
WEB_ADDRESS = re.compile(r"://|www\.")
#: Part of a postal address, a telephone number, an e-mail address or a bank account.
CONTACT = re.compile(
    rf"\b{any_of('telephone')}\b\W{{0,3}}[(+\d]|\d.*\b{any_of('street')}(?!\w)|{any_of('street')} \d"
    r"|\+\d\d? ?\(?\d\d|\w@\w"
    r"|\b\d{5} [A-ZÄÖÜ][^\W\d]{2}|\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\b[A-Z]{2}\d\d ?\w{4} ?\d{4}"
)
STAMP = re.compile(rf"\b{any_of('stamp')}\b|^arXiv:\d")


def is_label(text: str) -> bool:
    return text[-1] in ":：#?"
