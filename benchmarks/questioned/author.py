"""Names, numbers, dates and amounts, as one document's author writes them."""

import random
import tomllib
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import ClassVar

from babel.dates import format_date
from faker import Faker

PHRASES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in Path(__file__).with_name("phrases").glob("*.toml")
}
_DATES = {
    "en": "MM/dd/yyyy|dd/MM/yyyy|M/d/yy|yyyy-MM-dd|MMMM d, yyyy|d MMMM yyyy|dd-MMM-yyyy|MMM d, yyyy|dd MMM yy|dd-MM-yy",
    "de": "dd.MM.yyyy|dd.MM.yyyy|dd.MM.yyyy|dd.MM.yy|d. MMMM yyyy|yyyy-MM-dd",
    "nl": "dd-MM-yyyy|d MMMM yyyy|dd/MM/yyyy|d MMM yyyy",
}
_OTHER_DATES = "dd/MM/yyyy|dd/MM/yyyy|d MMMM yyyy|dd.MM.yyyy|dd/MM/yy|yyyy-MM-dd"
_NUMBERS = "%####|%#####|%#######|%#########|INV-%###|20##-0###|20##/0##|??-20##-%##|?%######|??%#####/##|?##-%#|00%###"
_NUMBERS += "|??-%#######|?20######%##|20##.%###|%##-%######-%######|???/20##/%###|%##|%.###.###|??%###########|%###-?"


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale)


class Author:
    #: Words of real paragraphs. If only pages without facts had real sentences, a model would find nothing near one.
    real_paragraphs: ClassVar[Sequence[Sequence[str]]] = ()

    def __init__(self, rng: random.Random, language: str) -> None:
        self.rng, self.language = rng, language
        self.fake = _faker(self.say("locales"))
        self.fake.seed_instance(rng.getrandbits(32))
        # Faker's other English locales have Latin for words.
        self.lorem = _faker("en_US") if language == "en" else self.fake
        self.lorem.seed_instance(rng.getrandbits(32))
        self.today = date(1985, 1, 1) + timedelta(days=int(15000 * rng.random() ** 0.4))
        self.date_format = self.pick(_DATES.get(language, _OTHER_DATES))
        english = language == "en" or self.chance(0.12)
        self.point, self.group = ("." if english else ","), rng.choice(["", "," if english else "."])
        self.currency = self.pick("$|$|£|€|USD|Rs." if language == "en" else "€|€|€|EUR|EUR|CHF")
        self.money_format = self.pick("{n}|{c}{n}|{c} {n}" if language == "en" else "{n}|{n} {c}|{n} {c}|{c} {n}")
        if self.chance(0.08):  # a template's stray space
            self.date_format = self.date_format.replace(",", " ,")
        self.colon = self.pick(":|:|:||| :")
        if language in ("fr", "pl", "sv") and self.chance(0.4):
            self.group = " "
        if language in ("pl", "sv"):
            self.currency = self.pick("zł|PLN" if language == "pl" else "kr|SEK|DKK")

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, alternatives: str) -> str:
        return self.rng.choice(alternatives.split("|"))

    def say(self, phrase: str) -> str:
        return self.pick(PHRASES[self.language].get(phrase, PHRASES["en"][phrase]))

    def label(self, phrase: str) -> str:
        return self.say(phrase) + self.colon

    def day(self, offset: int = 0) -> str:
        return format_date(self.today + timedelta(days=offset), self.date_format, locale=self.language)

    def number(self, amount: float) -> str:
        return f"{amount:,.2f}".translate({ord(","): self.group, ord("."): self.point})

    def money(self, number: str) -> str:
        return self.money_format.format(c=self.currency, n=number)

    def price(self, highest: float = 900) -> float:
        return round(highest ** self.rng.random(), self.rng.choice([0, 1, 2, 2]))

    def code(self, patterns: str = _NUMBERS) -> str:
        return self.fake.bothify(self.pick(patterns)).upper()

    def person(self) -> str:
        return f"{self.fake.first_name()} {self.fake.last_name()}"

    def company(self) -> str:
        fake = self.fake
        name = self.rng.choice(
            [
                fake.last_name(),
                self.phrase(1),
                fake.city(),
                self.phrase(2).title(),
                self.phrase(1) + self.lorem.word(),
                self.code("???"),
                f"{fake.last_name()} & {fake.last_name()}",
            ]
        )
        trade = self.say("trade") if self.chance(0.55) else ""
        legal = self.say("legal") if self.chance(0.8) or not trade else ""
        parts = [trade, name] if self.chance(0.25) else [name, trade]
        if self.chance(0.15):
            parts.insert(self.rng.randint(0, 2), self.phrase(2).title())
        whole = " ".join(filter(None, [self.rng.choice("     -").join(filter(None, parts)), legal]))
        if self.chance(0.1):
            whole = fake.company()
        return whole.upper() if self.chance(0.15) else whole

    def iban(self) -> str:
        plain = self.fake.iban() if self.chance(0.8) else self.code("??################")
        return plain if self.chance(0.4) else " ".join(plain[n : n + 4] for n in range(0, len(plain), 4))

    def address(self) -> list[str]:
        """Its lines."""
        return self.fake.address().split("\n")

    def postal(self) -> str:
        """An address, which may have its country and an empty line."""
        lines = self.address() + [self.fake.current_country()] * self.chance(0.2)
        if self.chance(0.15):
            lines[-1] = self.pick("D-|DE |AT-|CH-|FR |NL ") + lines[-1]
        if self.chance(0.15):
            lines.insert(self.rng.randint(1, len(lines) - 1 or 1), "")
        return "\n".join(lines)

    def prose(self, most: int = 30) -> str:
        """Text that says nothing, with numbers, dates and amounts in it."""
        count = self.rng.randint(3, most)
        if self.real_paragraphs and self.chance(0.75 if self.language == "en" else 0.3):
            words = list(self.rng.choice(self.real_paragraphs)[:count])
        else:
            words = self.lorem.words(count)
        for _ in range(self.rng.randint(0, 1 + len(words) // 8)):
            figures = [self.day(self.rng.randint(-60, 60)), self.code(), self.money(self.number(self.price()))]
            figures += [self.code("%#%|§ %#|%#:00|%#.%#.|%"), self.person(), self.fake.city()]
            words.insert(self.rng.randint(1, len(words)), self.rng.choice(figures))
        return words[0].title() + " " + " ".join(words[1:]) + self.pick(".|.|:|")

    def phrase(self, most: int = 3) -> str:
        return " ".join(self.lorem.words(self.rng.randint(1, most))).capitalize()

    def some(self, *candidates: tuple[float, tuple[str, str]]) -> list[tuple[str, str]]:
        """Each labelled value with its probability."""
        return [pair for probability, pair in candidates if self.chance(probability)]
