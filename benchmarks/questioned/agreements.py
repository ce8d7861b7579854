"""A page of a contract, where only the words tell a party, a date, a law or a term from their look-alikes."""

import random
import re
import tomllib
from pathlib import Path

from .author import Author
from .sheet import Sheet, fact

PASSAGES = tomllib.loads(Path(__file__).with_name("agreements.toml").read_text(encoding="utf-8"))
_KINDS = (
    "Services|Confidentiality|Licence|Supply|Employment|Non-Disclosure|Mutual Non-Disclosure|Consulting|Lease|"
    "Non-Competition|Non-Solicitation|Proprietary Information|Inventions|Employee Confidentiality|Standstill"
)
_COUNTS = (
    "one (1) year|two (2) years|three years|three (3) years|five (5) years|2 years|eighteen (18) months|12 months|"
    "six months|one year|two years|twenty-four (24) months|twelve (12) months|eighteen months"
)
_TERMS = "Affiliates|Confidential Information|Representatives|Board of Directors|Party|Parties|Agreement|United States"
_TITLES = "President|President & CEO|Chief Executive Officer|General Counsel|Vice President, Human Resources|Partner"
_LINKS = "shall not|hereby|in accordance with|of|or|and|including|pursuant to|under|by law|subject to|for a period|with"
_DAYS = "thirty (30) days|60 days|two weeks|ten (10) days|21 days|seven days"
_DATES = "MMMM d, yyyy|MMMM d, yyyy|MMMM d, yyyy|d MMMM yyyy|d'th day of' MMMM, yyyy|d'th day of' MMMM yyyy|M/d/yyyy"
_FORMS = (
    ", Inc.|, Inc.| Inc.|, LLC| LLC| Corporation| Corp.| Company|, L.P.| Ltd.| Limited| Holdings, Inc.| & Co.| plc| AG|"
)


def agreement(rng: random.Random) -> Sheet:
    draft, sheet = _Draft(rng), Sheet(rng, 612, 792)
    part = rng.choices(["first", "middle", "last"], [45, 30, 25])[0]
    sheet.is_first = part == "first" and rng.random() < 0.9
    paragraphs = rng.sample(PASSAGES["clauses"], rng.randint(1, 4))
    for name in "laws", "terms":
        if rng.random() < (0.2 if part == "first" else 0.55):
            paragraphs.insert(rng.randint(0, len(paragraphs)), rng.choice(PASSAGES[name]))
    numbering, start = draft.author.pick("{}. |{}. |({}) |Section {}. |"), rng.randint(1, 14)
    paragraphs = [numbering.format(n) + draft.fill(text) for n, text in enumerate(paragraphs, start)]
    margin, y = rng.uniform(10, 80), rng.uniform(20, 90)
    width = sheet.width - 2 * margin
    if part == "first":
        y = sheet.write(draft.fill("(EX-10.1 2 ex10.htm|)(\nExhibit 10.2|\nExhibit 99.4|)"), margin, y, width, 1)
        y = sheet.write(draft.fill("({a}\n|||){KIND}"), margin, y, width, 0.5, 1.1)
        opening = [rng.choice(PASSAGES["openings"]), *rng.sample(PASSAGES["recitals"], rng.choice([0, 0, 1, 2]))]
        paragraphs = [*map(draft.fill, opening), *paragraphs[:2]]
    if part == "last":
        paragraphs.append(draft.fill(rng.choice(PASSAGES["signatures"])))
    for number in range(part == "first", len(paragraphs)):  # real clauses are long
        paragraphs[number] += "".join(f" {draft.legalese()}" for _ in range(rng.choice([0, 0, 0, 1, 2])))
    for paragraph in paragraphs:
        y = sheet.write(paragraph, margin, y + sheet.gap(1.5), width)
    beside, top = rng.random() < 0.5, y + sheet.gap()
    for number, block in enumerate(draft.signatures() if part == "last" else ()):
        y = sheet.write(
            block, margin + width / 2 * (number or not beside), top if beside else y + sheet.gap(), width / 2
        )
    sheet.height = max(sheet.height, y + 60)
    return sheet


class _Draft:
    def __init__(self, rng: random.Random) -> None:
        self.author = author = Author(rng, "en")
        author.fake, author.date_format = author.lorem, author.pick(_DATES)
        kinds = dict.fromkeys(author.pick(_KINDS) for _ in range(rng.choice([1, 1, 2, 3])))
        self.employs, self.kind = author.chance(0.45), f"{author.pick(', | and ').join(kinds)} Agreement"
        self.a, self.b = self._firm(), self._person() if self.employs else self._firm()
        self.role = author.pick(
            f"Company|Company|Company|Supplier|Disclosing Party|Employer|{self.a.split()[0].strip(',')}"
        )
        others = "Executive|Employee|Consultant" if self.employs else f"Recipient|Buyer|{self.b.split()[0].strip(',')}"
        self.other = author.pick(others)

    def fill(self, text: str) -> str:
        """Chooses among the alternatives, the innermost first, and puts the values in."""
        count = 1
        while count:
            text, count = re.subn(r"\(([^()]*)\)", lambda match: self.author.pick(match[1]), text)
        text = text.replace("[[", "(").replace("]]", ")").replace("\\n", "\n")
        text = re.sub(r"\{(\w+)\}", lambda match: self._value(match[1]), text)
        return re.sub('"([^"]*)"', "“\\1”", text) if len(self.a) % 2 else text

    def legalese(self) -> str:
        """A sentence that says nothing, with defined terms in capitals."""
        rng, words = self.author.rng, self.author.lorem.words(self.author.rng.randint(3, 9))
        for _ in range(rng.randint(3, 9)):
            term = self.author.pick(f"{self.role}|{self.other}|{self.role}’s|{self.author.phrase(2).title()}|{_TERMS}")
            words.insert(rng.randint(0, len(words)), rng.choice([f"the {term}", term, *[self.author.pick(_LINKS)] * 3]))
        text = " ".join(words) + "."
        return text.upper() if rng.random() < 0.05 else text[0].upper() + text[1:]

    def signatures(self) -> list[str]:
        officer = "\n(By: |)/s/ {person}\n(Name: |){person}\n(Title: |Its: |){title}"
        second = "({other}:\n|)/s/ {b}\n{b}" if self.employs else "{b}" + officer
        return [self.fill(block + "(\nDate: {other_date}||)") for block in ("{a}" + officer, second)]

    def _value(self, name: str) -> str:
        author, rng = self.author, self.author.rng

        def party(text: str) -> str:
            return fact("party", text.upper() if author.chance(0.25) else text)

        def called(role: str) -> str:
            return self.fill(
                f'[[(the |the |hereinafter |hereinafter referred to as the |collectively, the |)"{role}"]]'
            )

        def about() -> str:
            return self.fill(rng.choice(PASSAGES["abouts"]))

        return {
            "kind": lambda: self.kind,
            "KIND": self.kind.upper,
            "a": lambda: party(self.a),
            "b": lambda: party(self.b),
            "c": lambda: party(self._firm()),
            "role": lambda: self.role,
            "other": lambda: self.other,
            "as_role": lambda: called(self.role),
            "as_other": lambda: called(self.other),
            "about": about,
            "about_b": lambda: self.fill("(, an individual|, residing at {address}||)") if self.employs else about(),
            "effective": lambda: fact("effective_date", author.day()),
            "other_date": lambda: author.day(rng.randint(-900, 90)),
            "state": author.fake.state,
            "law": lambda: fact(
                "law",
                rng.choice(
                    [author.fake.state(), author.pick("New York|Delaware|California|England and Wales|Ontario")]
                ),
            ),
            "term": lambda: fact("term", author.pick(_COUNTS)),
            "span": lambda: author.pick(f"{_COUNTS}|{_DAYS}"),
            "notice": lambda: fact("notice", author.pick(_DAYS)),
            "fee": lambda: fact("fee", author.money(author.number(author.price(90000)))),
            "address": lambda: ", ".join(author.address()),
            "city": author.fake.city,
            "other_firm": self._firm,
            "person": self._person,
            "title": lambda: author.pick(_TITLES),
            "heading": lambda: author.phrase(3).title(),
            "counsel": lambda: f"{author.fake.last_name()}{author.pick(' |, | & ')}{author.fake.last_name()} LLP",
        }[name]()

    def _firm(self) -> str:
        author = self.author
        if author.chance(0.3):
            return author.company()
        stem = author.rng.choice(
            [author.fake.last_name(), author.phrase(2).title(), author.phrase(1) + author.lorem.word().title()]
        )
        trade = author.pick("| Technologies| Pharmaceuticals| Capital Management| Partners| Bancorp| International||")
        return stem + (trade or f" {author.say('trade')}" * author.chance(0.5)) + author.pick(_FORMS)

    def _person(self) -> str:
        author = self.author
        return f"{author.fake.first_name()} {author.code('?. ') * author.chance(0.45)}{author.fake.last_name()}"
