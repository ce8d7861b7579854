"""An invoice being written: its author, its numbers, its named values, and the sheets that it has filled."""

import random
from collections.abc import Callable

from .author import Author
from .ledger import Ledger
from .sheet import Sheet, fact, facts

LANGUAGES = {"en": 30, "de": 38, "fr": 13, "nl": 7, "es": 4, "it": 4, "pl": 1.5, "pt": 1.2, "sv": 1.3}


class Pad:
    def __init__(self, rng: random.Random, is_letter: bool = False) -> None:
        self.rng, self.is_letter = rng, is_letter
        self.author = author = Author(rng, rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0])
        self.ledger, self.sheets = Ledger(author), [Sheet(rng)]
        self.sheet.size, self.sheet.leading = rng.uniform(7.5, 10), rng.uniform(1.1, 1.45)
        self.sheet.capitals, self.sheet.glues = author.chance(0.04), author.chance(0.03)
        #: How much it says besides, from 0 to 1.
        self.chatter = rng.random() ** 1.5 / (1 + 2 * is_letter)
        self.left, self.y = rng.uniform(30, 70), rng.uniform(20, 90)
        self.width = 595 - self.left - rng.uniform(25, 60)
        self.seller = fact("seller", self._name(0.9))
        self.buyer_is_person = author.chance(0.3)
        self.buyer = fact("buyer", author.person() if self.buyer_is_person else self._name(1))
        self.address, self.iban = author.postal().split("\n"), fact("iban", author.iban())
        self.number, self.date = fact("number", author.code()), fact("date", author.day())
        self.order = fact("order_number", author.code())
        self.days = rng.choice([7, 10, 14, 21, 30, 30, 60])
        self.due = fact("due_date", author.day(self.days))
        self.trailing_minus = author.chance(0.2)
        #: Writes the top of each further page.
        self.continuation: Callable[[], None] = lambda: None

    @property
    def sheet(self) -> Sheet:
        return self.sheets[-1]

    def amount(self, value: float, *keys: str) -> str:
        text = self.author.number(value + 0)
        return facts(" ".join(keys), f"{text[1:]}-" if self.trailing_minus and value < 0 else text)

    def money(self, value: float, *keys: str) -> str:
        return self.author.money(self.amount(value, *keys))

    def percent(self, rate: float) -> str:
        digits = self.author.number(rate) if self.days % 3 == 0 else f"{rate:g}".replace(".", self.author.point)
        return digits + ("%" if self.left % 2 < 1.3 else " %")

    def write(self, text: str, align: float = 0, scale: float = 1, gap: float = 1.5) -> None:
        self.make_room(2)
        self.y = self.sheet.write(text, self.left, self.y + self.sheet.gap(gap), self.width, align, scale)

    def chat(self, share: float = 1) -> None:
        """May write a slogan, a notice or a paragraph that holds no field."""
        author = self.author
        while author.chance(0.7 * self.chatter * share):
            texts = [author.prose(8), author.prose(45), self.filled("notes"), author.phrase(4), author.say("marks")]
            texts.append(f"{author.phrase(2)}: {author.prose(5)}")
            self.write(self.rng.choice(texts), self.rng.choice([0, 0, 0, 0.5, 1]), self.rng.choice([1, 1, 0.8, 1.2]), 2)

    def role(self, phrase: str) -> str:
        """What heads a party's lines."""
        names = [self.author.say(phrase) for _ in range(self.rng.choice([1, 1, 1, 1, 2]))]
        return self.author.pick("/| / ").join(dict.fromkeys(names)) + self.author.colon

    def is_full(self, lines: float) -> bool:
        return self.y + lines * self.sheet.pitch > 750

    def make_room(self, lines: float) -> None:
        if self.is_full(lines):
            self.turn()

    def turn(self) -> None:
        last, new = self.sheet, Sheet(self.rng)
        new.font, new.size, new.leading, new.capitals = last.font, last.size, last.leading, last.capitals
        self.sheets.append(new)
        new.colons_apart, self.y = last.colons_apart, self.rng.uniform(25, 70)
        self.continuation()

    def filled(self, phrase: str) -> str:
        author, rng = self.author, self.rng
        return author.say(phrase).format(
            due=self.due,
            total=self.money(
                self.ledger.total - (self.ledger.paid or 0), "amount_due", "" if self.ledger.paid else "total"
            ),
            number=self.number,
            order=self.order,
            iban=self.iban,
            other_iban=author.iban(),
            term=self.term(),
            early=author.day(rng.randint(1, 6)),
            past=author.day(-rng.randint(2, 40)),
            later=author.day(rng.randint(20, 90)),
            small=self.money(author.price(40)),
            person=author.person(),
            city=author.fake.city(),
            digits=author.code("%####|%#######"),
        )

    def term(self) -> str:
        return fact("payment_term", self.author.say("days").format(n=self.days))

    def _name(self, company: float) -> str:
        author = self.author
        if not author.chance(company):
            return author.person()
        # A shop or a practice may go by a word or two, with no legal form.
        if author.chance(0.12):
            return author.rng.choice([author.say("trade"), author.phrase(3).title(), author.phrase(1).upper()])
        name = author.company()
        if author.chance(0.18):  # any word may begin a name, also one that is a label elsewhere
            word = author.say(author.pick("seller|buyer|customer|ship|contact|goods|trade|item|bank")).split()[0]
            name = f"{word.strip('.-')}{author.pick('||s|n|en')} {self.rng.choice([name, author.say('legal')])}"
        if author.chance(0.14):  # a branch
            name += f" {self.rng.choice([author.fake.city(), author.phrase(1), author.say('trade')])}"
        above = f"{author.code('??? |?? ||')}{author.phrase(2).title()}"
        return f"{above}\n{name}" if author.chance(0.13) else name
