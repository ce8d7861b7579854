"""The words of one document. English is real text; other languages are invented, with the shapes of real text."""

import re
from functools import cache
from random import Random

from faker import Faker

from .corpus import Corpus

#: The share of documents, and some function words.
LANGUAGES = {
    "en_US": (76, "the of and to a in for with on by"),
    "de_DE": (6, "der der die die und und in den von zu das mit sich des auf für ist im dem nicht ein eine"),
    "fr_FR": (3, "de de la la le et les des en un du une que est pour qui dans par sur au"),
    "es_ES": (2, "de de la la que el el en y a los del se las por un para con una su"),
    "ru_RU": (2, "и и в в не на что с по для от или к из при"),
    "ar_AA": (3, "في من على إلى أن عن مع التي"),
    "he_IL": (2, "של את על או כי אם לא עם"),
    "ja_JP": (4, "の の に は を が と で して する"),
    "zh_CN": (2, "的 的 了 和 在 是"),
}
UNSPACED = ("ja_JP", "zh_CN")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
UNITS = ("kg", "ml", "mm", "m", "h", "years", "days", "°C", "V", "MB", "pcs", "mg/L", "million", "min")
SECTIONS = ("Abstract", "Introduction", "Methods", "Results", "Discussion", "Conclusions", "References", "Summary")
LABELS = ("Name", "Date", "To", "From", "Subject", "Address", "Phone", "Fax", "Title", "No.", "Code", "Amount", "City")
_SENTENCE_END = re.compile(r"(?<=[a-z)][.?]) (?=[A-Z])")


@cache
def _stock(language: str) -> dict[str, list[str]]:
    """Faker is slow, so its words are drawn once."""
    fake = Faker(language)
    fake.seed_instance(0)
    kinds = ("word", "name", "company", "city", "street_address", "phone_number", "safe_email")
    return {kind: [" ".join(getattr(fake, kind)().split()) for _ in range(900)] for kind in kinds}


class Wording:
    def __init__(self, random: Random, corpus: Corpus) -> None:
        self.random, self.corpus = random, corpus
        self.language = random.choices(list(LANGUAGES), [share for share, _ in LANGUAGES.values()])[0]
        self.is_real, self._small = self.language == "en_US", LANGUAGES[self.language][1].split()
        self._space = "" if self.language in UNSPACED else " "
        self._capitals = 0.3 if self.language == "de_DE" else random.choice((0.01, 0.05, 0.15))
        self._citations = random.choice((0, 0, 0.3, 0.6))
        self._cite = random.choice((" [{}].", ".{}", " (Reed et al., 20{}).", " [{}, 41].", ".”{}"))
        self._marks = random.choice((",.", ",.", ",.", ".,", " ,", "\0."))

    def any(self, kind: str) -> str:
        return self.random.choice(_stock(self.language)[kind])

    def phrase(self, least: int, most: int, title: bool = False) -> str:
        random, count = self.random, self.random.randint(least, most)
        if self.is_real:
            words = random.choice(self.corpus.paragraphs).split()
            words = [word.strip('.,:;()“”"') or "and" for word in words[random.randrange(len(words) // 2) :][:count]]
            words = [w if len(w) > 3 or 0 < n < len(words) - 1 else self.any("word") for n, w in enumerate(words)]
        else:
            is_small = [0 < n < count - 1 and random.random() < 0.3 for n in range(count)]
            words = [random.choice(self._small) if small else self._word() for small in is_small]
        return _opened(self._space.join(_opened(word) if title and len(word) > 3 else word for word in words))

    def _word(self) -> str:
        word = self.any("word") + self.any("word") * (self.random.random() < 0.15)
        return word.capitalize() if self.random.random() < self._capitals else word.lower()

    def sentence(self) -> str:
        random = self.random
        if self.is_real:
            text = random.choice(_SENTENCE_END.split(random.choice(self.corpus.paragraphs))).rstrip(":.")
            if random.random() < 0.15 and " " in text:
                words = text.split(" ")
                aside = random.choice(
                    (
                        f"({self.number()} {random.choice(UNITS)}, p = 0.0{self.number(1)})",
                        f"(see Table {self.number(1)})",
                        self.any("company"),
                        f"§ {self.number(2)} (1)",
                        self.date(),
                        f"Figure {self.number(1)}.",
                        "(2)",
                        "–",
                    )
                )
                text = " ".join([*words[: (n := random.randrange(1, len(words)))], aside, *words[n:]])
            return text + "." * (text[-1] not in '?”"')
        words = [
            random.choice(self._small) if random.random() < 0.36 else self._word() for _ in range(random.randint(5, 26))
        ]
        words = [word + ("," if self._space else "、") * (random.random() < 0.08) for word in words]
        words = [f"{self.number()}{self._space}{word}" if random.random() < 0.03 else word for word in words]
        return _opened(self._space.join([*words, self._word()])) + ("." if self._space else "。")

    def paragraph(self, most: int = 6) -> str:
        random = self.random
        if self.is_real and most > 3 and not self._citations and random.random() < 0.5:
            return random.choice(self.corpus.paragraphs)[:1200]
        if most > 3 and random.random() < 0.04:  # a roll of names, codes and figures
            return random.choice((", ", "; ")).join(self.value() for _ in range(random.randint(8, 40))) + "."
        sentences = [self.sentence() for _ in range(random.randint(1, most))]
        cited = [
            s[:-1] + self._cite.format(random.randint(10, 24)) if random.random() < self._citations else s
            for s in sentences
        ]
        return self._space.join(cited if self._space else sentences)

    def item(self) -> str:
        return self.random.choice(self.corpus.items)[:500] if self.is_real else self.sentence()

    def heading(self, most: int = 9) -> str:
        if self.is_real and (luck := self.random.random()) < 0.7:
            text = self.random.choice(SECTIONS if luck < 0.08 else self.corpus.headings)
            if text.count(" ") < most:
                return text
        return self.phrase(1, self.random.choice((min(3, most), most)), self.random.random() < 0.5)

    def label(self) -> str:
        return self.random.choice(LABELS) if self.is_real and self.random.random() < 0.3 else self.phrase(1, 3, True)

    def number(self, digits: int = 0, decimals: int = 0) -> str:
        value = 10 ** self.random.uniform(max(digits - 2, -0.3), digits or 3)
        return f"{value:,.{decimals}f}".translate({44: self._marks[0].strip("\0"), 46: self._marks[1]})

    def amount(self) -> str:
        return self.number(self.random.randint(2, 5), 2)

    def date(self) -> str:
        day, month, year = self.random.randint(1, 28), self.random.randint(1, 12), self.random.randint(1985, 2025)
        name = MONTHS[month - 1]
        forms = f"{day:02}.{month:02}.{year}", f"{month}/{day}/{year % 100}", f"{year}-{month:02}-{day:02}"
        return self.random.choice((*forms, f"{day} {name[:3]} {year}", f"{name} {day}, {year}"))

    def code(self) -> str:
        shape, pick = self.random.choice(("??-####", "######", "?##.###", "####/##", "???", "??#")), self.random.choice
        return "".join(pick("ABCDEFGHKMPRST") if s == "?" else pick("0123456789") if s == "#" else s for s in shape)

    def value(self) -> str:
        makers = (self.amount, self.date, self.code, self.number, lambda: self.any("name"), lambda: self.any("city"))
        return self.random.choice((*makers, lambda: self.phrase(1, 4), lambda: self.any("company")))()

    def address(self) -> list[str]:
        town = self.random.choice(("{1} {0}", "{0}, NY {1}")).format(
            self.any("city"), self.random.randint(10000, 99999)
        )
        lines = [self.any(self.random.choice(("name", "company"))), self.any("street_address"), town]
        return lines + [f"Tel. {self.any('phone_number')}", self.any("safe_email")][: self.random.randint(0, 2)]

    def reference(self) -> str:
        names, year = (
            ", ".join(self.any("name") for _ in range(self.random.randint(1, 5))),
            self.random.randint(1970, 2024),
        )
        title, journal, pages = self.phrase(4, 14), self.phrase(1, 4, True), f"{self.number(2)}–{self.number(3)}"
        return self.random.choice(
            (
                f"{names} ({year}). {title}. {journal}, {self.number(2)}, {pages}.",
                f"{names}, “{title},” {journal}, vol. {self.number(2)}, pp. {pages}, {year}.",
                f"{names}: {title}. {journal} {year};{self.number(2)}:{pages}. https://doi.org/10.1000/{self.code()}",
            )
        )


def _opened(text: str) -> str:
    return text[:1].upper() + text[1:]
