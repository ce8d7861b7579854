"""What a piece of text says about its own place: list markers, captions, the ends of sentences."""

import re

TICK_BOXES = "☐☒☑"
BULLETS = "•◦▪▫■□●○◆◇♦❖‣⁃∙·➢➤►▶▸✓✔➔→⇒☐☒☑█▮\uf020-\uf0ff"
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_COUNTER = rf"(?:\d{{1,3}}|[A-Za-z]|(?i:{_ROMAN}))"
_ENUMERATOR = rf"\(?{_COUNTER}\)|{_COUNTER}\.|\[\d{{1,3}}\]"
_SECTION = r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){1,4}\.?"

BULLET = re.compile(rf"[{BULLETS}]|[-–*o](?= )")
_NOT_AN_INITIAL = r"(?![A-Z]\. (?:[a-z]|[A-Z]\.))"  # as in "E. coli" and "J. R. Smith"
ENUMERATOR = re.compile(rf"{_NOT_AN_INITIAL}(?:{_ENUMERATOR})(?= )")
SECTION_NUMBER = re.compile(rf"(?:{_SECTION}|\d{{1,2}}\.?)(?= \D)")
NUMBERED = re.compile(rf"{_NOT_AN_INITIAL}(?:{_ENUMERATOR})(?= )|{_SECTION}(?= [^a-z\d])")
MARKER_ALONE = re.compile(rf"(?:[{BULLETS}\ufffd]|[-–—*o§]|{_ENUMERATOR}|{_SECTION}|[A-Z]\d{{1,2}}\.?)$")
PAGE_LABEL = re.compile(rf"\d{{1,4}}|{_ROMAN}")
LEADER = re.compile(rf"(?:[.·…] ?){{4}} ?(?:[A-Z]?-?\d{{1,4}}|{_ROMAN})$")
SHORT_LEADER = re.compile(r"\. ?\. ?\d{1,4}$")
CAPTION = re.compile(
    r"(?i:(?:supplementary |appendix )?"
    r"(?:(?P<table>tab(?:le|elle|leau|la|ella|ela|el)?|cuadro|таблица|表)"
    r"|fig(?:ure|ura|uur)?|abb(?:ildung)?|exhibit(?= [A-Z]?[-.]?\d+(?:[-.]\d+)?[.:] )"
    r"|chart|scheme|plate|graph|diagram|map|photo|listing|рис(?:унок)?|图|図))"
    r"\.? ?(?:[A-Z]{0,2}[-.]?\d+(?:[-.–]\d+)*[a-zA-Z]?|[IVX]+\b)"
    r"(?:(?P<stop> ?(?:[.:]?[–—] ?|[.:|-](?: |$))(?!(?<=–)\d))| |$)"
)
_SENTENCE_END = re.compile(
    r"[.!?:。！？：؟][\"'”’»«)\]」]*(?: ?\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?(?<!\.\d)(?<!\.\d\d))?$"
)
_VALUE = re.compile(r"[(<>~±+\-–]?[$€£¥#]? ?[.:]?\d|[$€£¥xX✓✔☒☑☐%\"]$|[Nn]/?[Aa]$")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|cf|vs|[Ff]igs?|Dr|Mrs?|Ms|No|pp?|Eq|approx|et al|z\. ?B|bzw|ca)\.$")


def ends_sentence(text: str) -> bool:
    tail = text[-16:]
    return not tail[-1].isalpha() and _SENTENCE_END.search(tail) is not None and not _ABBREVIATION.search(tail)


def runs_on(before: str, after: str) -> bool:
    """Whether the words alone show that a sentence goes on from one text into the other."""
    if after[0].islower():
        return not ends_sentence(before) and not ENUMERATOR.match(after) and not after.startswith("o ")
    return before[-1] == "-" and before[-2:-1].isalpha()


def leads_on(text: str) -> bool:
    """A long line that stops at a lower-case word has hardly ended its sentence."""
    last = text.rpartition(" ")[2].lstrip("(")
    return last.isalpha() and last.islower() and text.count(" ") > 3


def is_value(text: str) -> bool:
    """A number, an amount or a tick."""
    return _VALUE.match(text) is not None


def is_label(text: str) -> bool:
    return text[-1] in ":：#?"
