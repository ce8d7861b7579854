"""Invoices in six languages, with the neighbours that make their fields hard: other numbers, dates and sums."""

import random

from .author import Author
from .sheet import Pair, Sheet, fact

LANGUAGES = {"en": 30, "de": 32, "nl": 13, "fr": 13, "es": 6, "it": 6}


def invoice(rng: random.Random) -> Sheet:
    return _Invoice(rng).sheet


class _Invoice:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.sheet = rng, Sheet(rng)
        self.author = author = Author(rng, rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0])
        self.left = rng.uniform(30, 75)
        self.width = self.sheet.width - self.left - rng.uniform(30, 60)
        self.seller = fact("seller", author.company() if author.chance(0.93) else author.person())
        self.address = author.address()
        self.number, self.date = fact("number", author.code()), fact("date", author.day())
        self.due = fact("due", author.day(rng.choice([7, 14, 21, 30, 60])))
        self.lines = [(rng.choice([1, 1, 2, 3, 5, 12]), author.price()) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        self.total = ""
        # One page of a longer invoice lacks the head or the sums.
        part = rng.choices(["whole", "first", "last"], [86, 8, 6])[0]
        y = rng.uniform(20, 130)
        if part != "last":
            y = self._head(y)
        y = self._items(y + self.sheet.gap(rng.choice([4, 4, 14])))
        if part != "first":
            y = self._terms(self._sums(y + self.sheet.gap(rng.choice([2, 10, 28]))) + self.sheet.gap(3))
        if not self.sheet.facts.get("seller") or author.chance(0.25):
            y = self._footer(max(y + self.sheet.gap(), rng.uniform(700, 790)))
        self.sheet.height = max(self.sheet.height, y + 20)

    def _head(self, y: float) -> float:
        author, sheet, rng = self.author, self.sheet, self.rng
        half, style = (
            self.width / 2 - 10,
            rng.choices(["letterhead", "labelled", "window", "logo"], [45, 25, 20, 10])[0],
        )
        columns = [self.left, self.left + self.width / 2 + rng.uniform(10, 50)]
        details, title = self._details()
        if title_first := author.chance(0.35):
            y = (
                sheet.write(title, self.left, y, self.width, rng.choice([0, 0, 0.5, 1]), rng.uniform(1.1, 2))
                + sheet.gap()
            )
        buyer = [fact("buyer", author.company() if author.chance(0.6) else author.person())]
        buyer.append(fact("buyer_address", "\n".join(author.address())))
        if style == "labelled" or author.chance(0.3):
            buyer.insert(0, author.label("buyer"))
        if style == "labelled":
            seller = [author.label("seller"), self.seller, self._seller_address("\n"), *self._contacts()]
            if author.chance(0.25):
                seller.insert(1, f"{author.say('numbered')} {author.code()}")
            first, second = ("\n".join(lines) for lines in rng.sample([seller, buyer], 2))
            bottom = sheet.write(first, columns[0], y, half)
            beside = author.chance(0.6)
            y = max(bottom, sheet.write(second, columns[beside], y if beside else bottom + sheet.gap(), half - 40))
            top = y
        else:
            if style != "logo" and (style == "letterhead" or author.chance(0.5)):
                y = self._letterhead(y, columns) + sheet.gap(5)
            top, side = y, author.chance(0.25)
            if style == "window":
                sender = f"{self.seller}{(dot := author.pick(' · | - |, | • '))}{self._seller_address(dot)}"
                y = sheet.write(sender, columns[side], y, half, scale=0.7) + sheet.gap(1)
            y = sheet.write("\n".join(buyer), columns[side], y, half - 40)
            if author.chance(0.55):
                manner = author.pick("inline|aligned|aligned|apart|right|above")
                y, details = max(y, sheet.pairs(details, columns[not side], top, half - 20, manner)), []
        if not title_first:
            y = sheet.write(title, self.left, y + sheet.gap(4), self.width, scale=rng.uniform(1, 1.8))
        manner = author.pick("inline|aligned|aligned|header|header|two")
        y = sheet.pairs(details, self.left, y + sheet.gap(), self.width, manner)
        return (
            sheet.write(self._filled("greeting"), self.left, y + sheet.gap(), self.width) if author.chance(0.15) else y
        )

    def _letterhead(self, y: float, columns: list[float]) -> float:
        author, sheet = self.author, self.sheet
        wide = self.left, self.width
        (x, width), align = self.rng.choice([(wide, 0), (wide, 0), (wide, 1), (wide, 0.5), ((columns[1], 200), 0)])
        y = sheet.write(self.seller, x, y, width, align, self.rng.choice([1, 1, 1.3, 1.8]))
        lines = [self._seller_address(author.pick("\n|\n|, ")), *self._contacts()]
        return sheet.write("\n".join(lines), x, y, width, align) if author.chance(0.85) else y

    def _seller_address(self, separator: str) -> str:
        return fact("address", separator.join(self.address))

    def _contacts(self) -> list[str]:
        author = self.author
        pairs = author.some(
            (0.3, (author.label("phone"), fact("phone", author.fake.phone_number()))),
            (0.12, ("E-Mail:", fact("email", author.fake.company_email()))),
            (0.2, (author.label("vat"), fact("vat", author.code("??%########|%##/###/#####")))),
        )
        return [" ".join(pair) for pair in pairs]

    def _details(self) -> tuple[list[Pair], str]:
        """The labelled values of the head, and the title, which may hold the number and the date instead."""
        author, rng = self.author, self.rng
        title, in_title = author.say("title"), rng.choices([0, 1, 2], [60, 22, 18])[0]
        if in_title:
            title += f" {author.say('numbered')} {self.number}"
        if in_title == 2:
            title += f" {author.say('dated')} {self.date}"
        placed = in_title < 2 and author.language != "en" and author.chance(0.12)
        details = author.some(
            (0.1 if in_title else 0.94, (author.label("number"), self.number)),
            (0.1 if in_title == 2 else 1, (f"{author.fake.city()}," if placed else author.label("date"), self.date)),
            (0.3, (author.label("due"), self.due)),
            (0.35, (author.label("delivery"), author.day(-rng.randint(1, 20)))),
            (0.35, (author.label("order"), fact("order", author.code()))),
            (0.45, (author.label("customer"), fact("customer", author.code()))),
            (0.1, (author.label("contact"), author.person())),
            (0.1, (author.label("period"), f"{author.day(-35)} - {author.day(-4)}")),
            (0.08, (author.label("currency"), author.currency)),
        )
        return rng.sample(details, len(details)) if author.chance(0.55) else details, title

    def _items(self, y: float) -> float:
        author = self.author
        rows = [[author.say(column) for column in ("item", "quantity", "price", "amount")]]
        for count, price in self.lines:
            name = author.phrase() + (f" {author.day(-9)}" if author.chance(0.06) else "")
            rows.append([name, str(count), author.number(price), author.number(count * price)])
        return self.sheet.table(rows, self.left, y, [self.width * share for share in (0.46, 0.14, 0.2, 0.2)])

    def _sums(self, y: float) -> float:
        author, rng = self.author, self.rng
        net = sum(count * price for count, price in self.lines)
        sums = [(author.label("subtotal"), author.number(net))] if author.chance(0.15) else []
        for phrase, sign in ("shipping", 1), ("discount", -1):
            if author.chance(0.18):
                change = sign * round(net * rng.choice([0, 0.03, 0.1]), 2) + 0
                net += change
                sums.append((author.label(phrase), fact(phrase, author.number(change))))
        rate = rng.choice([0, 5, 7, 10, 19, 19, 20, 21])
        tax = round(net * rate / 100, 2)
        taxed = [
            (author.label("subtotal"), fact("subtotal", author.number(net))),
            (
                f"{author.say('tax')} {author.pick(f'|{rate}%|{rate} %|({rate}%)')}".strip(),
                fact("tax", author.number(tax)),
            ),
        ][: 2 if rate or author.chance(0.3) else 0]
        self.total = fact("total", author.number(net + tax))
        paid = rng.choice([0, 0, round((net + tax) * 0.3, 2), net + tax]) if author.chance(0.25) else None
        total = (author.label("payable" if paid is None and author.chance(0.2) else "total"), self.total)
        sums += [total, *taxed] if author.chance(0.13) else [*taxed, total]
        sums = [(label, fact("payable", value) if value == self.total and not paid else value) for label, value in sums]
        if paid is not None:
            sums.append((author.label("paid"), author.number(paid)))
            sums.append((author.label("payable"), fact("payable", author.number(net + tax - paid))))
        sums = [(label, author.money(value)) for label, value in sums]
        if author.chance(0.12):
            return self.sheet.pairs(sums, self.left, y, self.width, "header")
        width = self.width * rng.choice([0.45, 0.5, 0.6, 1])
        y = self.sheet.pairs(sums, self.left + self.width - width, y, width, author.pick("apart|apart|right"))
        if rate and author.chance(0.15):
            summary = [[author.say("tax"), author.say("subtotal"), author.say("tax")]]
            summary.append([f"{rate}%", author.number(net), author.number(tax)])
            y = self.sheet.table(summary, self.left, y + self.sheet.gap(), [80, 140, 100])
        return y

    def _terms(self, y: float) -> float:
        author, sheet = self.author, self.sheet
        if author.chance(0.5):
            y = sheet.write(self._filled("terms"), self.left, y, self.width)
        if author.chance(0.12):
            y = sheet.write(f"{author.say('closing')}\n{self.seller}", self.left, y + sheet.gap(), self.width)
        return y

    def _filled(self, phrase: str) -> str:
        author = self.author
        return author.say(phrase).format(
            due=self.due,
            total=author.money(self.total),
            number=self.number,
            early=author.day(self.rng.randint(-12, -2)),
            small=author.money(author.number(author.price(40))),
            person=author.person(),
            city=author.fake.city(),
            digits=author.code("%####|%#######"),
        )

    def _footer(self, y: float) -> float:
        author, sheet = self.author, self.sheet
        bank = f"{author.label('bank')} {author.fake.city()} {author.pick('Bank|Bank AG|Sparkasse|Credit Union')}"
        iban = f"IBAN {fact('iban', author.code('??## #### #### #### ##|??##????##########'))}"
        parts = [f"{self.seller}\n{self._seller_address(chr(10))}"]
        parts += [
            part for part in (self._filled("register"), f"{bank}\n{iban}", author.say("page")) if author.chance(0.45)
        ]
        if author.chance(0.5):
            return sheet.write(
                " | ".join(parts).replace("\n", author.pick(", | - | · ")), self.left, y, self.width, 0.5, 0.8
            )
        width = self.width / len(parts)
        return max(sheet.write(part, self.left + n * width, y, width - 15, scale=0.8) for n, part in enumerate(parts))
