"""The facts that the reader knows, and which of them a question asks for."""

import re
import tomllib
from functools import cache
from pathlib import Path

from ...dates import folded
from ...spec import STEM
from ...values import Kind

_NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
#: "items" stands for the columns of a bill's line items.
TOPICS = ("bill", "items", "agreement")
#: Each fact's type. Nobody asks for the last three, which serve the checks.
KINDS: dict[str, Kind] = {fact: kind for topic in TOPICS for fact, (kind, _) in _NAMES[topic]["facts"].items()}
KINDS |= {"tax_part": "amount", "adjustment": "amount", "exempt": "text"}
#: What the model scores. A currency is told by its sign or code alone.
FACTS = [fact for fact in KINDS if fact != "currency"]
_FILLER = frozenset(_NAMES["filler"].split())
_SYNONYMS = {word: line.split()[0] for line in _NAMES["synonyms"] for word in line.split()}
#: Every other fact's names have them too, so they do not tell what a question is about.
_GENERAL = frozenset({"number", "date", "amount", "name", "who", "when", "how", "much", "many"})
_ASKS_FOR = {"who": "text", "when": "date"}


def fact_for(question: str, topic: str) -> str | None:
    """Only a listed name counts: a question that is merely like one may ask for the value next to it."""
    if topic not in TOPICS:
        return None
    words, names = key_words(question), _names(topic)
    for key in words, words - _about(topic):
        if key in names:
            return names[key]
        for opening, kind in _ASKS_FOR.items():
            if (fact := names.get(key - {opening})) and KINDS[fact] == kind:
                return fact
    return None


def is_akin(question: str, fact: str) -> bool:
    """Whether the question has a telling word in common with one of a bill's fact's names."""
    words = key_words(question) - _GENERAL - _about("bill")
    return any(words & key for key, named in _names("bill").items() if named == fact)


def is_spoken_of(question: str, document: str) -> bool:
    """Whether the document has a word for what is asked: "weight" in "total weight", since any bill has "total"."""
    telling = key_words(question) - _GENERAL - _about("bill")
    subject = {word[:STEM] for word in telling.difference(*_names("bill")) or telling}
    words = key_words(document)
    # Within a word too, for compounds.
    return not subject or any(stem in word if len(stem) > 3 else stem == word for stem in subject for word in words)


def key_words(question: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", folded(question.replace("ß", "ss").replace("#", " number ")))
    # Dutch asks "who" with the word that German asks "what" with.
    own = (word for word in words if word not in _FILLER or (word == "wie" and "is" in words))
    return frozenset(_SYNONYMS.get(word, word) for word in own)


def without_opening(question: str) -> str:
    """ "What is the policy number?" is printed as "policy number"."""
    words = question.strip(" ?¿").split()
    return " ".join(words[next((n for n, word in enumerate(words) if key_words(word)), 0) :])


@cache
def _about(topic: str) -> frozenset[str]:
    return frozenset(_NAMES[topic]["about"].split())


@cache
def _names(topic: str) -> dict[frozenset[str], str]:
    return {key_words(name): fact for fact, (_, names) in _NAMES[topic]["facts"].items() for name in names.split("|")}
