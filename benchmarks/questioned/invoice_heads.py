"""Who bills whom, under which number: the top of an invoice, and the foot of its pages."""

from .pad import Pad
from .sheet import Pair, fact

_MANNERS = "inline|aligned|aligned|apart|right|above"


def write_head(pad: Pad) -> None:
    details, title = _details(pad)
    title_first = pad.author.chance(0.35)
    style = pad.rng.choices([_letter, _two_parties, _data_sheet], [38, 42, 20])[0]
    pad.chat(0.7)
    if title_first:
        pad.write(title, pad.rng.choice([0, 0, 0.5, 1]), pad.rng.uniform(1.1, 2))
        if pad.author.chance(0.5):
            cut = pad.rng.randint(1, 5)
            _write_details(pad, details[:cut])
            details = details[cut:]
    pad.chat(0.4)
    if pad.author.chance(0.1):  # the heading of a section, or a slogan, right above the first name
        pad.write(pad.author.pick(f"{pad.author.phrase(2)}|{pad.author.say('sections')}"), scale=1.1)
    details = style(pad, details)
    pad.chat(0.4)
    if not title_first:
        pad.write(title, scale=pad.rng.uniform(1, 1.8), gap=4)
    _write_details(pad, details)
    if pad.author.chance(0.25):
        pad.write(pad.filled("greeting"))
    pad.chat()


def _write_details(pad: Pad, details: list[Pair]) -> None:
    pad.make_room(len(details))
    manner = pad.author.pick("inline|aligned|aligned|aligned|header|header|two")
    pad.y = pad.sheet.pairs(details, pad.left, pad.y + pad.sheet.gap(), pad.width, manner)


def _columns(pad: Pad) -> tuple[list[float], float]:
    return [pad.left, pad.left + pad.width / 2 + pad.rng.uniform(10, 50)], pad.width / 2 - 25


def _letter(pad: Pad, details: list[Pair]) -> list[Pair]:
    """For a window envelope. Each style returns the details that it left for later."""
    author, sheet, (columns, half) = pad.author, pad.sheet, _columns(pad)
    sender = author.chance(0.55 if author.language == "de" else 0.2)
    if author.chance(0.6 if sender else 0.85):
        (x, width), align = pad.rng.choice(
            [((pad.left, pad.width), align) for align in (0, 0, 1, 0.5)] + [((columns[1], half), 0)]
        )
        top, pad.y = pad.y, sheet.write(pad.seller, x, pad.y, width, align, pad.rng.choice([1, 1, 1.3, 1.8]))
        if author.chance(0.15):  # a slogan across from the name
            sheet.write(author.phrase(3).title(), pad.left, top - sheet.gap(2), pad.width, x == pad.left and not align)
        lines = [author.phrase(4)] * author.chance(0.15) + [_seller_address(pad, author.pick("\n|\n|, "))]
        if author.chance(0.8):
            pad.y = sheet.write("\n".join(lines + _contacts(pad)), x, pad.y, width, align)
        if x == pad.left and not align and author.chance(0.4):
            pad.y, details = max(pad.y, sheet.pairs(details, columns[1], top, half, author.pick(_MANNERS))), []
        pad.y += sheet.gap(5)
    top, side = pad.y, author.chance(0.6 if author.language == "fr" else 0.15)
    if sender:
        dot = author.pick(" · | - |, | • | * |, ")
        pad.y = sheet.write(
            pad.seller.replace("\n", " ") + dot + _seller_address(pad, dot),
            columns[side],
            top,
            half + 30,
            scale=pad.rng.uniform(0.45, 0.8),
        )
    buyer = [pad.role("buyer")] * author.chance(0.25) + _buyer(pad)
    lines = author.pick("\n|\n|\n|\n|\n\n").join("\n".join(buyer).split("\n"))
    pad.y = sheet.write(lines, columns[side], pad.y + sheet.gap(1), half, scale=pad.rng.choice([1, 1, 1.2]))
    if author.chance(0.55):
        cut = pad.rng.choice([len(details), len(details), len(details) // 2])
        pad.y = max(pad.y, sheet.pairs(details[:cut], columns[not side], top, half, author.pick(_MANNERS)))
        return details[cut:]
    if author.chance(0.25):
        pad.y = max(pad.y, sheet.write("\n".join(_third_party(pad)), columns[not side], top, half))
    return details


def _two_parties(pad: Pad, details: list[Pair]) -> list[Pair]:
    author, sheet, (columns, half) = pad.author, pad.sheet, _columns(pad)
    seller = [pad.seller, *[pad.filled("attention")] * author.chance(0.25), _seller_address(pad, "\n"), *_contacts(pad)]
    buyer, coded = _buyer(pad), author.chance(0.45)
    for lines in seller, buyer:
        for _ in range(pad.rng.randint(0, 2) * coded):
            label = author.rng.choice([author.label("other_code"), author.say("numbered") or author.phrase(1) + ":"])
            lines.insert(pad.rng.choice([0, 0, len(lines)]), f"{label} {author.code()}")
    buyer.insert(0, pad.role("buyer") + "\n" * author.chance(0.15))
    if author.chance(0.72):
        seller.insert(0, pad.role("seller") + "\n" * author.chance(0.15))
        blocks = [seller, buyer] if author.chance(0.75) else [buyer, seller]
    else:
        top, side = pad.y + sheet.gap(), author.chance(0.3)
        pad.y = sheet.write("\n".join(seller), columns[side], top, half, side and author.chance(0.5))
        if author.chance(0.7):
            pad.y, details = max(pad.y, sheet.pairs(details, columns[not side], top, half, author.pick(_MANNERS))), []
        blocks = [buyer]
    blocks.insert(pad.rng.choice([len(blocks), len(blocks), 0]), _third_party(pad) * author.chance(0.4))
    blocks, top = list(filter(None, blocks)), pad.y + sheet.gap(3)
    if author.chance(0.2):
        blocks.append(_third_party(pad))
    step = pad.width / max(len(blocks), 2) * author.chance(0.6)
    for number, lines in enumerate(blocks):
        y = top if step else pad.y + sheet.gap()
        pad.y = max(pad.y, sheet.write("\n".join(lines), pad.left + number * step, y, (step or half) - 12))
    return details


def _data_sheet(pad: Pad, details: list[Pair]) -> list[Pair]:
    """A program's printout of the invoice's data, where everything has a label."""
    author, (columns, half) = pad.author, _columns(pad)
    named, beside = author.chance(0.55), author.chance(0.35)
    name, address, code, vat = (author.label(phrase) for phrase in ("name", "address", "other_code", "vat"))
    parties = [
        ("seller", pad.seller, _seller_address(pad, "\n"), "tax_id"),
        ("buyer", pad.buyer, fact("buyer_address", author.postal()), "other"),
    ][:: pad.rng.choice([1, 1, -1])]
    if author.chance(0.3):
        parties.append(("ship", author.company(), "\n".join(author.address()), "other"))
    top, manner = pad.y + pad.sheet.gap(), author.pick("aligned|aligned|inline")
    for number, (role, who, where, key) in enumerate(parties):
        pairs = [(name, who), (address, where)] if named else [(address, f"{who}\n{where}")]
        for pair in author.some((0.4, (code, author.code())), (0.3, (author.label("contact"), author.person()))):
            pairs.insert(pad.rng.choice([0, len(pairs), len(pairs)]), pair)
        pairs += author.some((0.5, (vat, fact(key, author.code("??%########")))))
        x, y = (columns[number], top) if beside and number < 2 else (pad.left, pad.y + pad.sheet.gap())
        y = pad.sheet.write(pad.role(role), x, y, half, scale=1.1)
        pad.y = max(pad.y, pad.sheet.pairs(pairs, x, y, half if beside else pad.width, manner))
    return details


def _seller_address(pad: Pad, separator: str) -> str:
    return fact("seller_address", separator.join(pad.address if separator == "\n" else filter(None, pad.address)))


def _buyer(pad: Pad) -> list[str]:
    author = pad.author
    lines = [author.say("salutation")] * author.chance(0.4 if pad.buyer_is_person else 0.06) + [pad.buyer]
    if not pad.buyer_is_person and author.chance(0.35):
        lines.append(pad.filled("attention"))
    lines.append(fact("buyer_address", author.postal()))
    lines += [f"{author.label('phone')} {author.fake.phone_number()}"] * author.chance(0.1)
    return lines + [f"{author.label('vat')} {author.code('??%########')}"] * author.chance(0.15)


def _third_party(pad: Pad) -> list[str]:
    author = pad.author
    return [
        author.label("ship" if author.chance(0.8) else "contact"),
        author.rng.choice([author.company(), author.person()]),
        *author.address(),
    ]


def _contacts(pad: Pad) -> list[str]:
    author = pad.author
    pairs = author.some(
        (0.35, (author.label("phone"), fact("phone", author.fake.phone_number()))),
        (0.1, ("Fax" + author.colon, author.fake.phone_number())),
        (0.2, (author.pick("E-Mail:|Email:|E|"), fact("email", author.fake.company_email()))),
        (0.12, ("", f"www.{author.fake.domain_name()}")),
        (0.25, (author.label("vat"), fact("tax_id", author.code("??%########|%##/###/#####")))),
    )
    return [" ".join(pair) for pair in pairs]


def _details(pad: Pad) -> tuple[list[Pair], str]:
    """The labelled values of the head, and the title, which may hold the number and the date instead."""
    author, rng, ledger = pad.author, pad.rng, pad.ledger
    title, in_title = author.say("credit" if ledger.is_credit else "title"), rng.choices([0, 1, 2], [55, 25, 20])[0]
    if author.chance(0.15):  # named after what it is for, or whom it is from
        what = author.pick(f"{author.say('goods')}|{author.say('trade')}|{author.phrase(2).title()}")
        title = what.split()[0] + title.lower() if author.language in ("de", "nl", "sv") else f"{what} {title}"
    if author.chance(0.1):
        title += author.pick(
            f" ({author.phrase(2)})| {author.say('item').lower()}| - {author.phrase(2)}| ({author.code('%##')})"
        )
    if in_title:
        title += f" {author.say('numbered')} {pad.number}"
    if in_title == 2:
        title += f" {author.say('dated')} {pad.date}"
    place = author.pick(f"{author.fake.city()},|{author.fake.city()},|")
    ordered, own_order = author.chance(0.35), author.code()
    order = pad.order + f" {author.say('dated')} {author.day(-12)}" * author.chance(0.25)
    details = author.some(
        (0.12 if in_title else 0.7 if pad.is_letter else 0.94, (author.label("number"), pad.number)),
        (0.12 if in_title == 2 else 0.98, (place if author.chance(0.12) else author.label("date"), pad.date)),
        (0.3, (author.label("due"), pad.due)),
        (0.35, (author.label("delivery"), fact("delivery_date", author.day(-rng.randint(0, 20))))),
        (0.25, (author.label("other_date"), author.day(rng.randint(-40, 40)))),
        (ordered, (author.label("order"), order)),
        (0.04 * (not ordered), (author.label("order"), "")),
        (0.12, (author.label("own_order"), own_order if ordered else fact("order_number", own_order))),
        (0.45, (author.label("customer"), fact("customer_number", author.code()))),
        (0.45, (author.label("other_code"), author.code())),
        (0.2, (author.label("other_code"), f"{author.code()} {author.say('dated')} {author.day(-5)}")),
        (0.15, (author.phrase(2) + author.colon, rng.choice([author.code(), author.day(9), author.phrase()]))),
        (0.15, (author.label("other_words"), author.phrase(2))),
        (pad.chatter / 2, (author.phrase(3) + author.colon, author.code("??:???:%####|%#|?%#-??|%#########"))),
        (pad.chatter / 2, (author.label("other_code"), author.code())),
        (pad.chatter / 3, (author.label("other_date"), author.day(-rng.randint(1, 30)))),
        (0.15, (author.label("contact"), author.person())),
        (0.12, (author.label("period"), f"{author.day(-35)} - {author.day(-4)}")),
        (0.1, (author.label("term"), pad.term())),
        (0.12, (author.label("currency"), author.currency)),
        (0.06 * (not ledger.paid), (author.label("payable"), pad.money(ledger.total, "total", "amount_due"))),
    )
    return rng.sample(details, len(details)) if author.chance(0.55) else details, title


def bank_details(pad: Pad) -> list[Pair]:
    author = pad.author
    bank = f"{author.fake.city()} {author.pick('Bank|Bank AG|Sparkasse|Credit Union|Volksbank eG|Bank plc')}"
    return author.some(
        (0.7, (author.label("bank"), bank)),
        (0.15, (author.label("holder"), pad.seller)),
        (0.25, (author.label("account"), author.code("%#######|%## ### ##|%#-##-##"))),
        (0.8, (author.pick("IBAN|IBAN:|IBAN:|IBAN-Nr.|IBAN :"), pad.iban)),
        (0.6, (author.pick("BIC|BIC:|SWIFT:|BIC/SWIFT"), fact("bic", author.code("????????|??????##XXX|????????###")))),
    )


def write_feet(pad: Pad) -> None:
    """The same foot on every page."""
    author = pad.author
    named = any(sheet.facts.get("seller") for sheet in pad.sheets)
    parts = [f"{pad.seller}\n{_seller_address(pad, chr(10))}"] * (not named or author.chance(0.45))
    parts += [author.prose(12)] * author.chance(0.15)
    bank = "\n".join(map(" ".join, bank_details(pad)))
    others = "\n".join(_contacts(pad)), pad.filled("register") + "\n" + pad.filled("register"), bank
    parts += [part for part in others if part and author.chance(0.4)]
    joined, dot, counter = author.chance(0.4), author.pick(", | - | · "), author.say("page") * author.chance(0.5)
    for number, sheet in enumerate(pad.sheets, 1):
        y = bottom = max([760, *(box.y1 + 15 for _, box in sheet.words)])
        if joined:
            bottom = sheet.write(" | ".join(parts).replace("\n", dot), pad.left, y, pad.width, 0.5, 0.8)
        for n, part in enumerate([] if joined else parts):
            width = pad.width / len(parts)
            bottom = max(bottom, sheet.write(part, pad.left + n * width, y, width - 15, scale=0.75))
        bottom = sheet.write(counter.format(page=number, pages=len(pad.sheets)), pad.left, bottom, pad.width, 1, 0.8)
        sheet.height = max(sheet.height, bottom + 20)
