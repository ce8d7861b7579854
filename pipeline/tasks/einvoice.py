"""The XML that a Factur-X, ZUGFeRD or XRechnung PDF carries: Cross Industry Invoice, ZUGFeRD 1, or UBL."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

_AMOUNTS = ("net", "tax", "total", "amount_due", "quantity", "unit_price", "amount")
MAX_BYTES = 20 * 2**20
_USUAL_NAMES = re.compile(r"factur-?x|zugferd|xrechnung", re.IGNORECASE)
#: Each fact's path, with the version's words taken out of the tags: see `_tag`.
_CII = {
    "number": "ExchangedDocument/ID",
    "date": "ExchangedDocument/IssueDateTime/DateTimeString",
    "due_date": "*/TradeSettlement/TradePaymentTerms/DueDateDateTime/DateTimeString",
    "delivery_date": "*/TradeDelivery/ActualDeliveryEvent/OccurrenceDateTime/DateTimeString",
    "seller": "*/TradeAgreement/SellerTradeParty/Name",
    "buyer": "*/TradeAgreement/BuyerTradeParty/Name",
    "order_number": "*/TradeAgreement/BuyerOrderReferencedDocument/ID",
    "currency": "*/TradeSettlement/InvoiceCurrencyCode",
    "iban": "*/TradeSettlement/TradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
    "net": "*/TradeSettlement/TradeSettlementMonetarySummation/TaxBasisTotalAmount",
    "tax": "*/TradeSettlement/TradeSettlementMonetarySummation/TaxTotalAmount",
    "total": "*/TradeSettlement/TradeSettlementMonetarySummation/GrandTotalAmount",
    "amount_due": "*/TradeSettlement/TradeSettlementMonetarySummation/DuePayableAmount",
}
_CII_ITEM = {
    "description": "TradeProduct/Name",
    "quantity": "TradeDelivery/BilledQuantity",
    "unit_price": "TradeAgreement/NetPriceProductTradePrice/ChargeAmount",
    "amount": "TradeSettlement/TradeSettlementMonetarySummation/TotalAmount",
}
_UBL = {
    "number": "ID",
    "date": "IssueDate",
    "due_date": "DueDate|PaymentMeans/PaymentDueDate",
    "delivery_date": "Delivery/ActualDeliveryDate",
    "seller": "AccountingSupplierParty/*/PartyLegalEntity/RegistrationName|AccountingSupplierParty/*/PartyName/Name",
    "buyer": "AccountingCustomerParty/*/PartyLegalEntity/RegistrationName|AccountingCustomerParty/*/PartyName/Name",
    "order_number": "OrderReference/ID",
    "currency": "DocumentCurrencyCode",
    "iban": "PaymentMeans/PayeeFinancialAccount/ID",
    "net": "LegalMonetaryTotal/TaxExclusiveAmount",
    "tax": "TaxTotal/TaxAmount",
    "total": "LegalMonetaryTotal/TaxInclusiveAmount",
    "amount_due": "LegalMonetaryTotal/PayableAmount",
}
_UBL_ITEM = {
    "description": "Item/Name",
    "quantity": "InvoicedQuantity|CreditedQuantity",
    "unit_price": "Price/PriceAmount",
    "amount": "ExtensionAmount",
}
#: By the root's tag: the facts, the items, and an item's columns.
_SYNTAXES = {
    "CrossIndustryInvoice": (_CII, "*/IncludedTradeItem", _CII_ITEM),
    "CrossIndustryDocument": (_CII, "*/IncludedTradeItem", _CII_ITEM),
    "Invoice": (_UBL, "Invoice", _UBL_ITEM),
    "CreditNote": (_UBL, "CreditNote", _UBL_ITEM),
}


class EInvoice(NamedTuple):
    #: Amounts as decimals and dates as 2024-03-04.
    facts: Mapping[str, str] = {}
    items: Sequence[Mapping[str, str]] = ()
    #: Why an attached invoice could not be used.
    error: str | None = None


def attached_invoice(source: Path | bytes, password: str | None = None) -> EInvoice | None:
    """None for a file that has none. XML with a document type is refused, so no entity is ever resolved."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    failed = None
    for name, content in _xml_attachments(source, password):
        try:
            if isinstance(content, str):
                raise ValueError(content)
            if invoice := _invoice(fromstring(content, forbid_dtd=True)):
                return invoice
            cause = "it is no invoice of a known kind"
        except DefusedXmlException:
            cause = "it declares a document type or entities"
        except (ParseError, ValueError, LookupError) as error:
            cause = str(error)
        if _USUAL_NAMES.search(name) or (isinstance(content, bytes) and b"Invoice" in content[:2000]):
            failed = EInvoice(error=f"The attached {name} was not used: {cause}.")
    return failed


def _xml_attachments(source: Path | bytes, password: str | None) -> Iterator[tuple[str, bytes | str]]:
    """Each one's name with its content, or with why that cannot be had. The usual names come first."""
    import pikepdf

    try:
        pdf = pikepdf.open(source if isinstance(source, Path) else io.BytesIO(source), password=password or "")
    except (pikepdf.PdfError, pikepdf.PasswordError):  # a picture, or a file that the parser has reported
        return
    with pdf:
        for key in sorted(pdf.attachments, key=lambda key: not _USUAL_NAMES.search(key)):
            name = key
            try:
                if (name := pdf.attachments[key].filename or key).lower().endswith(".xml"):
                    content = pdf.attachments[key].get_file().read_bytes()
                    yield name, content if len(content) <= MAX_BYTES else "it is too large"
            except (pikepdf.PdfError, RuntimeError, TypeError, ValueError):
                yield name, "it is damaged"


def _invoice(root: Element) -> EInvoice | None:
    for element in root.iter():
        element.tag = _tag(element.tag)
    if root.tag not in _SYNTAXES:
        return None
    paths, lines, columns = _SYNTAXES[root.tag]
    currency = _facts(root, {"currency": paths["currency"]}, None).get("currency")
    items = (_facts(line, columns, currency) for line in root.iterfind(lines))
    return EInvoice(_facts(root, paths, currency), [item for item in items if "amount" in item])


def _tag(tag: str) -> str:
    """Without its namespace, and without the words in which ZUGFeRD 1 and 2 differ."""
    return re.sub("^.*}|Specified|Applicable|Header|SupplyChain|Line|IssuerAssigned", "", tag)


def _facts(element: Element, paths: Mapping[str, str], currency: str | None) -> dict[str, str]:
    facts = {}
    for name, choices in paths.items():
        # The tax may also be given in the currency of the accounts.
        found = [own for path in choices.split("|") for own in element.iterfind(path) if (own.text or "").strip()]
        if found := [own for own in found if currency is None or own.get("currencyID", currency) == currency]:
            text = " ".join((found[0].text or "").split())
            if name in _AMOUNTS and not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", text):
                raise ValueError(f"its {name}, {text!r}, is no number")
            facts[name] = str(date.fromisoformat(text[:10])) if name.endswith("date") else text
    return facts
