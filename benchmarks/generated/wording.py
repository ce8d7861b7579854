"""Invented text with the shapes of real text: capitals, numbers, names, brackets and abbreviations."""

from functools import cache
from random import Random

from faker import Faker

#: The share of documents, and some function words.
LANGUAGES = {
    "en_US": (46, "the the the of of and and to to a in in is for that with on as by be or are this an at from"),
    "de_DE": (12, "der der die die und und in den von zu das mit sich des auf für ist im dem nicht ein eine"),
    "fr_FR": (8, "de de la la le et les des en un du une que est pour qui dans par sur au"),
    "es_ES": (6, "de de la la que el el en y a los del se las por un para con una su"),
    "ru_RU": (5, "и и в в не на что с по для от или к из при"),
    "ar_AA": (6, "في من على إلى أن عن مع التي"),
    "he_IL": (4, "של את על או כי אם לא עם"),
    "ja_JP": (5, "の の に は を が と で して する"),
    "zh_CN": (4, "的 的 了 和 在 是"),
    "ko_KR": (4, "및 그 수 등 또는"),
}
BACKWARD, UNSPACED = ("ar_AA", "he_IL"), ("ja_JP", "zh_CN")
LATIN = ("en_US", "de_DE", "fr_FR", "es_ES")
_SYLLABLES = "가나다라마바사아자하고노도로모보소오조호구두루무부수우주기니디리미비시이지는을를에서한다정인증요"


@cache
def _faker(language: str) -> Faker:
    return Faker(language)


class Wording:
    def __init__(self, random: Random, language: str) -> None:
        self.random, self.language, self.fake = random, language, _faker(language)
        self.fake.seed_instance(random.random())
        self._small, self._space = LANGUAGES[language][1].split(), "" if language in UNSPACED else " "
        #: Contracts and laws capitalise their terms, and papers and reports are full of figures.
        self._capitals, self._figures = random.choice((0.01, 0.03, 0.08, 0.2)), random.choice((0.005, 0.02, 0.06))
        self._ties = random.choice((0, 0, 0, 0.1, 0.4))

    def word(self) -> str:
        if self.language == "ko_KR":
            return "".join(self.random.choices(_SYLLABLES, k=self.random.randint(2, 5)))
        word = self.fake.word()
        return word + self.fake.word().lower() if self.random.random() < 0.12 and len(word) < 7 else word

    def phrase(self, least: int, most: int, title: bool = False) -> str:
        count = self.random.randint(least, most)
        is_small = [0 < n < count - 1 and self.random.random() < 0.3 for n in range(count)]
        words = [self.random.choice(self._small) if small else self.word() for small in is_small]
        words = [w if small or not title else w.capitalize() for w, small in zip(words, is_small, strict=True)]
        return _opened(self._joined(words))

    def sentence(self, least: int = 6, most: int = 28) -> str:
        random, words = self.random, []
        for _ in range(random.randint(least, most)):
            word = random.choice(self._small) if random.random() < 0.36 else self._token()
            words.append(word + random.choice(",,,,,;" if self._space else "，") * (random.random() < 0.08))
        end = "。" if not self._space else random.choices((".", "?", ".”", ".)", ". [12]"), (90, 2, 3, 2, 3))[0]
        return _opened(self._joined([*words, self.word()])) + end

    def _joined(self, words: list[str]) -> str:
        """Words that are tied together leave room at the end of a line, as a break by hand does."""
        ties = [n % 4 and self._space and self.random.random() < self._ties for n in range(len(words))]
        return "".join(("\u00a0" if tie else self._space) + word for tie, word in zip(ties, words, strict=True)).strip()

    def _token(self) -> str:
        random = self.random
        if random.random() < self._figures:
            forms = (
                self.number(),
                f"({random.randint(1, 9)})",
                f"({random.choice('abc')})",
                self.date(),
                "No. 4",
                "§ 7",
            )
            return random.choice((*forms, f"({self.phrase(1, 3)})", f"[{random.randint(1, 40)}]", "–", "e.g.", "3.2"))
        if random.random() < self._capitals:
            return random.choice((self.word().capitalize(),) * 5 + (self.fake.lexify("???").upper(), self.fake.name()))
        return self.word()

    def paragraph(self, most: int = 6) -> str:
        return self._space.join(self.sentence() for _ in range(self.random.randint(1, most)))

    def number(self) -> str:
        return str(self.random.randint(1, 10 ** self.random.randint(1, 4)))

    def amount(self) -> str:
        return f"{self.random.uniform(1, 10 ** self.random.randint(2, 5)):,.2f}"

    def date(self) -> str:
        day, month, year = self.random.randint(1, 28), self.random.randint(1, 12), self.random.randint(1995, 2025)
        return self.random.choice((f"{day:02}.{month:02}.{year}", f"{month}/{day}/{year}", f"{day} May {year}"))

    def code(self) -> str:
        return self.fake.bothify(self.random.choice(("??-####", "######", "?##.###", "####/##"))).upper()

    def value(self) -> str:
        makers = (self.amount, self.date, self.code, self.fake.name, self.fake.city, lambda: self.phrase(1, 4))
        return self.random.choice(makers)()

    def address(self) -> list[str]:
        lines = [self.random.choice((self.fake.name, self.fake.company))(), *self.fake.address().splitlines()]
        return lines + [self.fake.phone_number(), self.fake.safe_email()][: self.random.randint(0, 2)]

    def listing(self) -> list[tuple[int, str]]:
        """Each line with its depth."""
        lines, depth, name = [], 0, lambda: self.fake.lexify("?" * self.random.randint(2, 8)).lower()
        for _ in range(self.random.randint(2, 10)):
            forms = (f"{name()} = {name()}({name()}, {self.number()});", f"if ({name()} > 0) {{", f"return {name()}")
            lines.append((depth, line := self.random.choice((*forms, f"$ {name()} --{name()} {name()}"))))
            depth = min(depth + 1, 3) if line[-1] == "{" else max(depth - (self.random.random() < 0.3), 0)
        return lines


def _opened(text: str) -> str:
    return text[:1].upper() + text[1:]
