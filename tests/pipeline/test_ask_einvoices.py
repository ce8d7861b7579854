"""The XML of Factur-X, ZUGFeRD and XRechnung files, beside what their pages show."""

import pytest
from invoice_tools import drawn, item_values, read_as, values

from ernie_layout.pipeline.tasks.einvoice import attached_invoice

PAGE = """Alder Tools Ltd
Invoice A-17 of 03/04/2024
Hammer\t2\t50.00\t100.00
Net\t\t\t100.00
VAT\t\t\t20.00
Total\t\t\tEUR 120.00
IBAN GB82 WEST 1234 5698 7654 32"""
CII = """<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
xmlns="urn:ram">
<rsm:ExchangedDocument><ID>A-17</ID>
 <IssueDateTime><DateTimeString format="102">20240403</DateTimeString></IssueDateTime></rsm:ExchangedDocument>
<rsm:SupplyChainTradeTransaction>
 <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Hammer</Name></SpecifiedTradeProduct>
  <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>50.0000</ChargeAmount>
  </NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
  <SpecifiedLineTradeDelivery><BilledQuantity>2.0000</BilledQuantity></SpecifiedLineTradeDelivery>
  <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>100.00</LineTotalAmount>
  </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>
 <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Alder Tools Ltd</Name></SellerTradeParty>
  <BuyerOrderReferencedDocument><IssuerAssignedID>PO-9</IssuerAssignedID></BuyerOrderReferencedDocument>
 </ApplicableHeaderTradeAgreement>
 <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
  <SpecifiedTradeSettlementPaymentMeans><PayeePartyCreditorFinancialAccount><IBANID>GB82WEST12345698765432</IBANID>
  </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
  <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
   <TaxTotalAmount currencyID="GBP">17.00</TaxTotalAmount><TaxTotalAmount currencyID="EUR">20.00</TaxTotalAmount>
   <GrandTotalAmount>120.00</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
 </ApplicableHeaderTradeSettlement></rsm:SupplyChainTradeTransaction></rsm:CrossIndustryInvoice>"""
ZUGFERD_1 = CII
for new, old in {
    "rsm:CrossIndustryInvoice": "rsm:CrossIndustryDocument",
    "rsm:ExchangedDocument": "rsm:HeaderExchangedDocument",
    "rsm:SupplyChainTradeTransaction": "rsm:SpecifiedSupplyChainTradeTransaction",
    "ApplicableHeader": "ApplicableSupplyChain",
    "SpecifiedLine": "SpecifiedSupplyChain",
    "SettlementHeaderMonetary": "SettlementMonetary",
    "SettlementLineMonetary": "SettlementMonetary",
    "IssuerAssignedID": "ID",
}.items():
    ZUGFERD_1 = ZUGFERD_1.replace(new, old)
UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>A-17</ID><IssueDate>2024-04-03</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<OrderReference><ID>PO-9</ID></OrderReference>
<AccountingSupplierParty><Party><PartyLegalEntity><RegistrationName>Alder Tools Ltd</RegistrationName>
</PartyLegalEntity></Party></AccountingSupplierParty>
<PaymentMeans><PayeeFinancialAccount><ID>GB82WEST12345698765432</ID></PayeeFinancialAccount></PaymentMeans>
<TaxTotal><TaxAmount currencyID="EUR">20.00</TaxAmount></TaxTotal>
<LegalMonetaryTotal><TaxExclusiveAmount>100.00</TaxExclusiveAmount><TaxInclusiveAmount>120.00</TaxInclusiveAmount>
</LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity>2</InvoicedQuantity><LineExtensionAmount>100.00</LineExtensionAmount>
<Item><Name>Hammer</Name></Item><Price><PriceAmount>50</PriceAmount></Price></InvoiceLine></Invoice>"""


@pytest.mark.parametrize("xml", [CII, ZUGFERD_1, UBL], ids=["Factur-X", "ZUGFeRD 1", "UBL"])
def test_the_xml_gives_the_values_and_the_page_their_places(xml):
    result = read_as(drawn(PAGE, xml=xml), {})
    assert values(result) == {
        "number": "A-17",
        "date": "2024-04-03",
        "seller": "Alder Tools Ltd",
        "net": "100.00",
        "tax": "20.00",
        "total": "120.00",
        "currency": "EUR",
        "iban": "GB82WEST12345698765432",
        "order_number": "PO-9",
    }
    assert [span.label for span in result.spans if not span.boxes] == ["order_number"]
    assert (item_values(result.items), result.review) == ([["Hammer", "2", "50.00", "100.00"]], ())
    assert len({span.boxes[0].y0 for span in result.items[0].values()}) == 1


def test_where_the_two_disagree_the_page_is_given_and_the_file_goes_to_review():
    other = "DE89370400440532013000"
    result = read_as(drawn(PAGE, xml=CII.replace("GB82WEST12345698765432", other)), {"iban": {"GB82": 6}})
    assert values(result)["iban"] == "GB82WEST12345698765432"
    assert result.review == (f"iban: the page says “GB82 WEST 1234 5698 7654 32”, and the XML “{other}”.",)


@pytest.mark.parametrize(
    ("old", "new", "found", "reason"),
    [
        (">120.00<", ">100.00<", {"total": {"120.00": 6}}, "total: the page says “120.00”, and the XML “100.00”."),
        (">A-17<", ">A-18<", {}, "number: the XML says “A-18”, which the page does not show."),
        ("LineTotalAmount>100", "LineTotalAmount>90", {"amount": {"100.00": 6}}, "Item 1: the page says “100.00”"),
    ],
)
def test_other_disagreements(old, new, found, reason):
    assert any(reason in given for given in read_as(drawn(PAGE, xml=CII.replace(old, new)), found).review)


def test_entities_are_not_resolved(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    entity = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    result = read_as(drawn(PAGE, xml=entity + CII.replace("A-17", "&e;")), {"total": {"120.00": 6}})
    assert "hunter2" not in repr(result) and values(result)["total"] == "120.00"
    assert "The attached factur-x.xml was not used: it declares a document type or entities." in result.review


@pytest.mark.parametrize("xml", [CII[:300], CII.replace("120.00", "NaN"), CII.replace("20240403", "20241303"), "<a/>"])
def test_a_broken_invoice_is_named(xml):
    assert attached_invoice(drawn(PAGE, xml=xml)).error.startswith("The attached factur-x.xml was not used: ")


def test_other_attachments_and_other_files_are_no_invoices():
    assert attached_invoice(drawn(PAGE, xml="<notes/>", name="notes.xml")) is None
    assert attached_invoice(b"\x89PNG") is None
