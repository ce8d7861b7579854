"""A bill's line items. The reader tells what each number is, the parser's tables group them, and sums confirm them."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, product

from ernie_layout.parser.document import Word

from ..text import Text
from ..values import find_values
from .assignment import OPTIONS
from .candidates import Candidate
from .checks import CENT, HOLDS, Checks
from .tables import Cell, grids

COLUMNS = ("description", "quantity", "unit_price", "amount")
#: The amounts in doubt that may be taken or left so that the items add up, and how many of them at once.
IN_DOUBT, CHANGES = 12, 4
#: In lines: how far from its amount a part of an item may stand.
REACH = 6
Item = dict[str, Cell]


class Items:
    def __init__(self, text: Text, offered: Mapping[str, Sequence[Candidate]], checks: Checks) -> None:
        """`offered` has the places of each column, the likeliest first."""
        self.text, self.offered, self.checks = text, offered, checks
        rows = [(grid, number, row) for grid in grids(text) for number, row in enumerate(grid.cells)]
        #: For each word of a table: its row, and its cell.
        self._cells = {p: (n, cell) for n, (_, _, row) in enumerate(rows) for cell in row for p in cell}

    def find(self, sums: Sequence[Candidate]) -> tuple[list[Item], list[str]]:
        """The items and what is wrong with them. `sums` are the document's own, the likeliest target first."""
        taken = {own.words for own in sums if own.odds > 1}
        places = [own for own in self.offered["amount"] if own.words not in taken or own.odds > 1]
        amounts, add_up = self._adding_up(places, [own.quote for own in sums])
        amounts = sorted(amounts, key=lambda own: (self._word(own).page, self._word(own).box.y0))
        parts = {name: self._beside(amounts, name) for name in COLUMNS[:-1]}
        items = [self._item(own, {name: parts[name][n] for name in parts}, add_up) for n, own in enumerate(amounts)]
        doubts = [] if add_up or not items else [self._mismatch(amounts, sums)]
        for number, item in enumerate(items, 1):
            if item.keys() >= set(COLUMNS[1:]) and self._multiplies(item):
                item |= {
                    name: item[name]._replace(confidence=_confirmed(item[name].confidence)) for name in COLUMNS[1:3]
                }
            elif not self._multiplies(item):
                count, price, amount = (item[name].quote for name in COLUMNS[1:])
                doubts.append(f"Item {number}: {count} times {price} is not {amount}.")
        return items, doubts

    def _adding_up(self, places: Sequence[Candidate], sums: Sequence[str]) -> tuple[list[Candidate], bool]:
        """The likeliest amounts that come to one of the sums, or else the likeliest ones."""
        likely = {own for own in places if own.odds > 1}
        cost = {own: abs(math.log(own.odds)) for own in places}
        doubtful = sorted(places, key=cost.__getitem__)[:IN_DOUBT]
        changes = (own for count in range(CHANGES + 1) for own in combinations(doubtful, count))
        tries = [(sum(cost[own] for own in change), change, sums[:1]) for change in changes]
        # Every further sum and combination of charges makes it likelier that a changed list adds up by chance.
        for price, change, targets in sorted([*tries, (HOLDS / 2, (), sums[1:])], key=lambda own: own[0]):
            chosen = likely.symmetric_difference(change)
            if chosen and price < 2 * HOLDS and self._come_to(chosen, targets, adjust=price < HOLDS):
                return list(chosen), True
        return list(likely), False

    def _come_to(self, amounts: Collection[Candidate], sums: Sequence[str], adjust: bool) -> bool:
        checks = self.checks
        for point in checks.conventions.points:
            whole = abs(sum((checks.signed(own.quote, point) for own in amounts), Decimal(0)))
            targets = {checks.number(quote, point) for quote in sums}
            targets = {own for target in targets for own in checks.adjusted(target, point)} if adjust else targets
            if any(abs(whole - target) <= CENT for target in targets):
                return True
        return False

    def _beside(self, amounts: Sequence[Candidate], name: str) -> list[list[Candidate]]:
        """For each amount, the places of a column that are nearest to it."""
        groups: list[list[Candidate]] = [[] for _ in amounts]
        for place in self.offered[name] if amounts else ():
            distance, number = min((self._distance(place, amount), n) for n, amount in enumerate(amounts))
            if distance < REACH and place.words != amounts[number].words:
                groups[number].append(place._replace(odds=place.odds / (1 + distance)))
        return [sorted(group, key=lambda place: -place.odds)[:OPTIONS] for group in groups]

    def _distance(self, place: Candidate, amount: Candidate) -> float:
        """In lines. What stands above an amount is likelier to be its own than what stands below."""
        first, last, word = self._word(place), self.text.words[place.words[-1]], self._word(amount)
        if first.page != word.page:
            return math.inf
        height = word.box.y1 - word.box.y0 or 1
        lines = max(1.2 * (first.box.y0 - word.box.y0), word.box.y0 - last.box.y0, 0) / height
        rows = [self._cells[own.words[0]][0] for own in (place, amount) if own.words[0] in self._cells]
        return 0 if lines < 0.5 else lines / 10 if len(rows) == 2 and rows[0] == rows[1] else lines

    def _item(self, amount: Candidate, parts: Mapping[str, Sequence[Candidate]], add_up: bool) -> Item:
        def score(pair: tuple[Candidate | None, ...]) -> float:
            count, price = pair
            if count and price and count.words == price.words:
                return -math.inf
            quotes = {name: own.quote for name, own in zip(COLUMNS[1:], (*pair, amount), strict=True) if own}
            return sum(math.log(own.odds) for own in pair if own) + HOLDS * bool(self.checks.multiplying(quotes))

        pair = max(product([None, *parts["quantity"]], [None, *parts["unit_price"]]), key=score)
        item = {name: _cell(own) for name, own in zip(COLUMNS[1:], (*pair, amount), strict=True) if own}
        if add_up:
            item["amount"] = item["amount"]._replace(confidence=_confirmed(item["amount"].confidence))
        numbers = {position for cell in item.values() for position in cell.words}
        if best := next((own for own in parts["description"] if numbers.isdisjoint(own.words)), None):
            # The whole of its cell, unless the parser has put other columns or items in it.
            whole = self._cells.get(best.words[0], (0, []))[1]
            rivals = {own.words[0] for own in self.offered["amount"] if own.odds > 1 and own != amount}
            alone = all(self._cells.get(p, (None,))[0] != self._cells.get(best.words[0], (-1,))[0] for p in rivals)
            own = _cell(best)
            fits = alone and numbers.isdisjoint(whole) and set(whole) >= set(best.words)
            item = {"description": own._replace(quote=self.text.quote(whole), words=whole) if fits else own} | item
        return item

    def _multiplies(self, item: Item) -> bool:
        """The row may print a discount in percent or as an amount, or a price for ten or a hundred."""
        quotes = {name: cell.quote for name, cell in item.items()}
        if self.checks.multiplying(quotes) != []:
            return True
        own = {position for name in COLUMNS[1:] for position in item[name].words}
        row = " \t ".join(self.text.words[n].text for n in self._row(item["amount"].words[0]) if n not in own)
        for point in self.checks.conventions.points:
            count, price, amount = (self.checks.number(quotes[name], point) for name in COLUMNS[1:])
            for other in {self.checks.number(found.spelling, point) for found in find_values(row, "amount")}:
                whole = count * price
                results = [whole * (1 - other / 100), whole - other, whole + other, count * (price - other)]
                results += [whole / other] if re.fullmatch("10+", str(other)) else []
                if other and any(abs(result - amount) <= CENT for result in results):
                    return True
        return False

    def _row(self, position: int) -> Iterator[int]:
        """The words of the table's row, or else of the line."""
        word, row = self.text.words[position], self._cells.get(position, (None,))[0]
        for number, other in enumerate(self.text.words):
            level = other.page == word.page and word.box.y0 < (other.box.y0 + other.box.y1) / 2 < word.box.y1
            if level or (row is not None and self._cells.get(number, (None,))[0] == row):
                yield number

    def _mismatch(self, amounts: Iterable[Candidate], sums: Sequence[Candidate]) -> str:
        point = next(iter(self.checks.conventions.points))
        whole = sum((self.checks.signed(own.quote, point) for own in amounts), Decimal(0))
        printed = " or ".join(dict.fromkeys(own.quote for own in sums))
        return f"The items add up to {whole}, " + (f"and not to {printed}." if printed else "and no sum was found.")

    def _word(self, place: Candidate) -> Word:
        return self.text.words[place.words[0]]


def _cell(place: Candidate) -> Cell:
    return Cell(place.quote, place.words, place.odds / (1 + place.odds))


def _confirmed(confidence: float) -> float:
    """After a check that holds."""
    return confidence / (confidence + (1 - confidence) * math.exp(-HOLDS))
