"""Till receipts from several countries, and bank statements."""

import random

from .author import Author
from .sheet import Pair, Sheet, fact, facts

_SHOPS = (
    "Mart|Restaurant|Cafe|Bakery|Hardware|Stationery|Book Store|Pharmacy|Trading|Enterprise|Market|Kitchen|Supplies|"
    "Gift & Home|Motor|Electrical|Florist|Seafood|Mini Market|Cash & Carry|Marketing|Retail|Food Industries|"
    "Petrol Station|Restaurants|International|Holdings|Hardware & Electrical|Food & Beverage|Corporation|Stores|"
    "Machinery|Paper Products|Coffee|Confectionery|Services|Parking|Supermarket|Book Centre|Auto Parts|Group|Brothers"
)
_ASIAN_FORMS = "Sdn Bhd|Sdn. Bhd.|Sdn Bhd|(M) Sdn Bhd|S/B|Pte Ltd|Co. (M) Bhd||"
_ASIAN_TOWNS = "Kuala Lumpur|Petaling Jaya|Johor Bahru|Shah Alam|Klang|Ipoh|Kuching|Melaka|Kajang|Seremban|Singapore"
_ASIAN_STATES = "Selangor|Johor|Perak|Selangor Darul Ehsan|Pulau Pinang|Malaysia|Selangor, Malaysia|||"
_TOTALS = (
    "Total|Total|Total|Grand Total|Total Amount|Net Total|Total Sales (incl. tax)|Total incl. GST|Amount Due|"
    "Total Payable|Total Due|Nett Total|Balance Due|Amount to pay|Total Amt|Total (incl. GST)|Total RM|"
    "Total Incl. GST @6%|Net Amt|Total Gross|Amount|Total Amount Payable|Final Total|Total with GST|Take Away Total"
)
_TEXTS = ("item", "article", "times")
_THANKS = (
    "Thank you|Thank you. Please come again|Goods sold are not returnable|"
    "Keep this receipt for exchanges within 7 days|"
    "Customer copy|Have a nice day|Prices include tax"
)


def receipt(rng: random.Random) -> Sheet:
    language = rng.choices(["en", "de", "nl", "fr"], [78, 11, 5, 6])[0]
    author, sheet = Author(rng, language), Sheet(rng, rng.uniform(250, 330))
    asian = language == "en" and author.chance(0.55)
    if asian:
        author.currency, author.money_format = author.pick("RM|RM|$"), author.pick("{n}|{n}|{n}|{c}{n}|{c} {n}")
        author.point, author.group = ".", author.pick(",|")
        author.date_format = author.pick("dd/MM/yyyy|dd/MM/yyyy|dd-MM-yy|dd/MM/yy|dd-MM-yyyy|dd MMM yyyy|yyyy-MM-dd")
    sheet.capitals, sheet.size = author.chance(0.8), rng.uniform(7.5, 9)
    sheet.glues, sheet.colons_apart, x = author.chance(0.4), author.chance(0.3), rng.uniform(5, 25)
    width = sheet.width - 2 * x
    y = _shop(sheet, author, asian, x, rng.uniform(10, 70), width)
    details, at_end = _details(author), author.chance(0.25)
    if not at_end:
        y = sheet.pairs(details, x, y + sheet.gap(), width, author.pick("inline|aligned|aligned|two"))
    lines = [(rng.choice([1, 1, 1, 2, 3]), author.price(90)) for _ in range(rng.choice([1, 1, 2, 3, 5]))]
    y = _items(sheet, author, lines, x, y + sheet.gap(), width)
    y = _sums(sheet, author, lines, x, y + sheet.gap(), width)
    if at_end:
        y = sheet.pairs(details, x, y + sheet.gap(), width, author.pick("inline|two"))
    closing = [author.pick(_THANKS)] * (language == "en") + [author.lorem.sentence(8), author.fake.domain_name()]
    closing += [f"{author.pick('Points expire|Valid until|Exchange by|Offer ends')} {author.day(60)}", author.code()]
    closing += [author.prose(14), author.phrase(4), f"Thank you for shopping with {_syllables(author)}"]
    closing += [f"{author.pick('Powered by|Head office:|Printed by')} {author.company()}"]
    for line in rng.sample(closing, rng.randint(0, 5)):
        y = sheet.write(line, x, y + sheet.gap(1), width, 0.5)
    sheet.height = y * rng.uniform(1.02, 1.7)
    if author.chance(0.1):  # on the glass of a scanner
        sheet.width, sheet.height = sheet.width * 2, max(sheet.height, 800)
    sheet.scan()
    return sheet


def _items(sheet: Sheet, author: Author, lines: list[tuple[int, float]], x: float, y: float, width: float) -> float:
    """Each on one line, or with its name above or below its numbers."""
    layout = author.pick(
        "item quantity price amount|item quantity price amount|quantity item amount|item amount|item quantity amount|"
        "quantity item price amount|article quantity price amount|article price quantity line_discount amount|"
        "times amount|article times amount"
    ).split()
    layout += ["rate"] * author.chance(0.3)
    shares = [{"item": 3.5, "times": 3, "article": 2.2, "quantity": 0.9, "rate": 0.8}.get(name, 1.6) for name in layout]
    widths, aligns = [width * share / sum(shares) for share in shares], [name not in _TEXTS for name in layout]
    if author.chance(0.6):
        y = sheet.row([author.say(name.replace("times", "item")) for name in layout], x, y, widths, aligns)
    above, times, code = author.chance(0.6), author.pick("x|X|@|*|pc x"), author.pick("SR|S|A|T|ZRL|*|1")
    for count, price in lines:
        name = author.say("goods") if author.chance(0.3) else author.phrase(3)
        cells = {
            "item": fact("description", name + author.code(" %#0g| %L| ?%#|||||")),
            "quantity": fact("quantity", str(count)),
            "price": fact("unit_price", author.number(price)),
            "amount": author.money(fact("amount", author.number(count * price))).replace(" ", ""),
            "article": author.code("%###|%############|%#####"),
            "line_discount": author.number(0),
            "rate": code,
        }
        cells["times"] = f"{cells['quantity']} {times} {cells['price']}"
        rows = [[cells[name] for name in layout]]
        if "item" not in layout:
            rows.insert(not above, [cells["item"]])
        for row in rows:
            y = sheet.row(row, x, y, widths, aligns) if row[1:] else sheet.write(row[0], x, y, width)
    return y


def _shop(sheet: Sheet, author: Author, asian: bool, x: float, y: float, width: float) -> float:
    fake, align = author.fake, author.rng.choice([0.5, 0.5, 0.5, 0])
    stem = author.rng.choice(
        [fake.last_name(), author.phrase(2).title(), author.code("??|???|? ?|%#|?.?.?."), _syllables(author)]
    )
    stem += f" {_syllables(author)}" * author.chance(0.2)
    if asian:
        name, address = f"{stem} {author.pick(_SHOPS)} {author.pick(_ASIAN_FORMS)}", _asian_address(author)
        if author.chance(0.15):
            branch = f"({_syllables(author)}) {author.pick(_ASIAN_FORMS)}"
            name = f"{stem} {author.pick(_SHOPS)}" + author.pick(" |\n") + branch
        elif author.chance(0.2):
            trade = author.pick("Restoran|Kedai|Syarikat|Perniagaan|Pasaraya|Kedai Buku|Farmasi|Pasar Mini")
            name = f"{trade} {_syllables(author)} {author.pick(_ASIAN_FORMS + '||||')}"
    elif author.language == "en":
        name, address = f"{stem} {author.pick(_SHOPS)} {author.say('legal') * author.chance(0.4)}", author.address()
    else:
        name, address = author.company(), author.address()
    for _ in range(author.rng.choice([0, 0, 0, 1, 1, 2])):  # a logo, a stamp, or a note by hand
        above = [stem, _syllables(author), author.code(), author.pick("Welcome|Tax Invoice|Receipt|Copy|Posted")]
        above += [author.person(), author.number(author.price(90))]
        y = sheet.write(author.rng.choice(above), x, y, width, author.rng.random(), author.rng.uniform(1, 1.8))
        y += sheet.gap()
    registered = author.pick("({})|({})|Co. No. {}|Co Reg No: {}|(Company No: {})|{}")
    registered = (
        registered.format(author.code("%#####-?|%######-?|??0######-?")) if author.chance(0.2 + 0.55 * asian) else ""
    )
    if author.chance(0.15) and len(parts := name.split()) > 2:  # large type breaks the name anywhere
        cut = author.rng.randrange(1, len(parts))
        name = f"{' '.join(parts[:cut])}\n{' '.join(parts[cut:])}"
    beside = author.chance(0.25)
    head = f"{fact('seller', name.strip())} {registered * beside}"
    if author.chance(0.06):
        head = author.pick("Operated by|Owned by:|Managed by") + author.pick(" |\n") + head
    y = sheet.write(head, x, y, width, align, author.rng.choice([1, 1, 1.2]))
    tax = author.pick("GST ID|GST Reg No|GST No.|Tax ID|VAT No") + author.colon
    tax += f" {fact('tax_id', author.code('00##########'))}"
    below = [registered * (not beside), fact("seller_address", "\n".join(address)) * author.chance(0.95)]
    if author.chance(0.15):
        below.reverse()
    if author.chance(0.07):
        below.insert(0, f"{fact('date', author.day())} {fact('time', author.fake.time('%H:%M'))}")
    if author.chance(0.12):
        notes = f"(formerly known as {author.company()})|Licensee of {stem}|{author.phrase(4)}|({_syllables(author)})"
        below.insert(author.rng.randint(0, 1), author.pick(notes))
    if author.chance(0.6):
        phone = fact("phone", author.code("0%-#### ####|0%-#######|(%##) ###-####"))
        below.append(f"{author.label('phone')} {phone}" + f" Fax: {author.code('0%-#######')}" * author.chance(0.25))
    if author.chance(0.45):
        below.insert(author.rng.choice([1, len(below), len(below)]), tax)
    if author.chance(0.1):
        below.append(author.rng.choice([fake.domain_name(), f"({fake.city()} branch)"]))
    y = sheet.write("\n".join(filter(None, below)), x, y, width, align)
    title = author.pick("Tax Invoice|Receipt|Cash Bill|Simplified Tax Invoice|Invoice|Cash Sale")
    return sheet.write(title, x, y + sheet.gap(1), width, 0.5) if author.language == "en" and author.chance(0.6) else y


def _syllables(author: Author) -> str:
    def word() -> str:
        syllables = range(author.rng.randint(1, 3))
        return "".join(
            author.pick("b|ch|d|h|j|k|l|m|p|r|s|t|w") + author.pick("a|a|ang|e|i|in|o|ong|u|ah") for _ in syllables
        )

    return " ".join(word() for _ in range(author.rng.randint(1, 2))).title()


def _asian_address(author: Author) -> list[str]:
    parts = [
        author.code(
            "No. %#|No %# & %#|Lot %###|%#|%#-?|Lot ?-%#, Ground Floor|Level %, Unit %#|No.%#,|"
            "?%-%#|No: %#?|No: %#|%#|%#?|%rd Floor|Lot ?.?. %###|No %#-%#-%#?"
        ),
        f"{author.phrase(2).title()} {author.pick('Mall|Plaza|Shopping Centre|Tower|Square')}" * author.chance(0.22),
        f"{author.pick('Jalan|Jalan|Jln|Lorong|Persiaran')} {_syllables(author)} "
        f"{author.code('%/%|%#||?? %#/%#|?%#/?')}".strip(),
        f"{author.pick('Taman|Bandar|Kawasan Perindustrian|Seksyen|Kampung')} {_syllables(author)}"
        * author.chance(0.7),
        _syllables(author) * author.chance(0.3),
        f"{author.code('%###0|%###0|%###0,')} {author.pick(_ASIAN_TOWNS + '|' + _syllables(author))}",
        author.pick(_ASIAN_STATES),
    ]
    text = "".join(part + author.pick(", |, |,\n|,\n|\n| ") for part in parts if part)
    return (text.rstrip(", \n") + author.pick(".|")).split("\n")


def _details(author: Author) -> list[Pair]:
    time = fact("time", author.fake.time(author.pick("%H:%M|%H:%M:%S|%I:%M %p")))
    day = fact("date", author.day()) + f" {time}" * author.chance(0.65)
    pairs = author.some(
        (
            0.75,
            (
                author.pick("Receipt No|Invoice No|Doc No.|Bill #|Trans|Inv#") + author.colon,
                fact("number", author.code()),
            ),
        ),
        (0.97, (author.label("date") if author.chance(0.7) else author.code("T0#|%###|"), day)),
        (0.5, (author.pick("Cashier|Served by|Operator") + author.colon, fact("cashier", author.fake.first_name()))),
        (0.2, (author.pick("Table|Terminal|Counter|Pax") + author.colon, author.code("%|0%|%#"))),
    )
    if author.chance(0.12):
        pairs.append((author.label("buyer"), fact("buyer", author.company())))
    return author.rng.sample(pairs, len(pairs))


def _sums(sheet: Sheet, author: Author, lines: list[tuple[int, float]], x: float, y: float, width: float) -> float:
    english, rng = author.language == "en", author.rng

    def row(labels: str, keys: str, amount: float) -> Pair:
        return author.pick(labels) + author.colon, author.money(facts(keys, author.number(amount)))

    total = net = sum(count * price for count, price in lines)
    sums = author.some((0.25 * english, (author.pick("Total Qty|Total items|Item count"), str(len(lines)))))
    added, share = author.chance(0.45), rng.choice([0, 0, 0.1]) if author.chance(0.25) else None
    service = english and author.chance(0.1)
    if author.chance(0.55):
        labels = "Subtotal|Sub Total" + "|Total excl. GST|Total Sales (excl. tax)|Total Amount|Total" * added
        keys = "subtotal" + " net" * (added and not share and not service)
        sums.append(row(labels if english else author.say("subtotal"), keys, net))
    if share is not None:
        total -= (discount := round(net * share, 2))
        sums.append(row(author.say("discount"), "discount adjustment", discount))
    if service:
        total += (charge := round(net * 0.1, 2))
        sums.append(row("Service Charge|Service Chg 10%|Serv. Charge|Tip", "adjustment", charge))
    tax = round(total * rng.choice([0, 0.06, 0.06, 0.08, 0.2]), 2)
    if added:
        total += tax
        sums.append(row(author.say("tax") + author.pick("| 6%| @8%"), "tax", tax))
    totals = _TOTALS if english else author.say("total")
    if english and author.chance(0.4):
        if author.chance(0.7):
            sums.append(row(totals, "", total))
        sums.append(
            row(
                "Rounding|Rounding Adj|Round|Rounding Adjustment",
                "adjustment",
                round(round(total * 20) / 20 - total, 2) + 0,
            )
        )
        total, totals = round(total * 20) / 20, totals + "|Total Rounded|Rounded Total|Total After Adj"
    sums.append(row(totals, "total amount_due", total))
    if author.chance(0.75):
        note = rng.choice([1, 5, 10, 50, 100])
        cash = total if author.chance(0.15) else -(-total // note) * note
        sums.append(
            row(
                "Cash|Cash|Paid|Tendered|Cash Received|Payment|Total Paid" if english else author.say("paid"),
                "paid",
                cash,
            )
        )
        sums.append(row("Change|Change Due|Change" if english else "Retour|Rückgeld|Rendu", "change", cash - total))
    elif author.chance(0.6):
        sums.append(row("Visa|Mastercard|Card|Debit", "paid", total))
    if english and author.chance(0.15):
        sums.append(row("Total Savings|You saved|Points earned|Total Discount|Card balance", "", author.price(30)))
    if not added and english and author.chance(0.3):
        sums.append(row("GST included in total|Total includes tax|Total GST", "tax", tax))
    indent = rng.choice([0, 0, 0.2]) * width
    y = sheet.pairs(sums, x + indent, y, width - indent, author.pick("apart|apart|apart|right|right|inline"))
    if author.chance(0.45):
        split = author.chance(0.3)
        whole = [fact("net", author.number(total - tax)), fact("tax", author.number(tax)), author.number(total)]
        half = [author.number((total - tax) / 2), fact("tax_part", author.number(tax / 2)), author.number(total / 2)]
        head = [author.pick("GST Summary|Tax code"), "Amount", "Tax", "Total"]
        summary = [head if english else [author.say(name) for name in ("rate", "line_net", "tax", "line_gross")]]
        summary += [[author.pick("SR 6%|S|A|A 19%|B 7%"), *(half if split else whole)] for _ in range(1 + split)]
        summary += [["Total", *whole]] * author.chance(0.5)
        columns = rng.choice([3, 3, 4])
        y = sheet.table([cells[:columns] for cells in summary], x, y + sheet.gap(), [width / columns] * columns)
    return y


def statement(rng: random.Random) -> Sheet:
    author, sheet = Author(rng, "en"), Sheet(rng)
    bank = fact("seller", f"{author.fake.last_name()} {author.pick('Bank|Savings Bank|Credit Union|Building Society')}")
    y = sheet.write(bank, 50, rng.uniform(30, 70), 495, rng.choice([0, 1]), 1.6)
    y = top = sheet.write(author.pick("Account Statement|Statement of Account"), 50, y, 495, scale=1.2) + sheet.gap(3)
    y = sheet.write(f"{fact('holder', author.person())}\n" + "\n".join(author.address()), 50, y, 220)
    opening = balance = author.price(9000)
    rows = [["Date", "Description", "Amount", "Balance"]]
    for day in sorted(rng.sample(range(-30, 0), rng.randint(2, 4))):
        balance += (change := rng.choice([-1, -1, 1]) * author.price(400))
        rows.append([author.day(day), author.company(), author.number(change), author.number(balance)])
    details = [
        (
            author.pick("Account number|Account No.") + author.colon,
            fact("customer_number", author.code("%#######|%###-####-##")),
        ),
        (author.pick("Statement date|Date|Issued") + author.colon, fact("date", author.day())),
        (author.pick("Opening balance|Previous balance|Brought forward"), fact("opening", author.number(opening))),
        (author.pick("Closing balance|New balance|Ending balance"), fact("closing", author.number(balance))),
    ]
    cut = rng.choice([2, 4])
    y = max(y, sheet.pairs(details[:cut], 320, top, 225, author.pick("aligned|apart|above")))
    y = sheet.table(rows, 50, y + sheet.gap(4), [110, 205, 90, 90], left=2)
    sheet.pairs(details[cut:], 250, y + sheet.gap(), 295, author.pick("apart|header"))
    return sheet
