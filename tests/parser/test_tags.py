"""What a file says of itself counts as evidence, and is checked against the page."""

import io

import pikepdf
import typst
from page_tools import BOLD, Pdf, paragraph, passages, with_role

from ernie_layout.parser import parse

PLAIN_HEADINGS = '#show heading: set text(size: 11pt, weight: "regular")\n'


def typeset(source):
    return parse(typst.compile(source.encode()), ocr="off")


def untagged(source):
    with pikepdf.open(io.BytesIO(typst.compile(source.encode()))) as pdf:
        for key in ("/StructTreeRoot", "/MarkInfo", "/Outlines"):
            if key in pdf.Root:
                del pdf.Root[key]
        pdf.save(saved := io.BytesIO())
    return parse(saved.getvalue(), ocr="off")


def levels(document):
    return [(block.text, block.level) for block in document.blocks if block.role == "heading"]


def test_tagged_headings_in_body_type_come_out_with_their_levels():
    titles = [("Winter stores", 1), ("Lamp oil", 2), ("Wicks and glasses", 3), ("Summer stores", 1)]
    body = "".join(f"#heading(level: {n}, bookmarked: false)[{t}]\n{paragraph(t)}\n\n" for t, n in titles)
    assert levels(typeset(PLAIN_HEADINGS + body)) == titles
    assert levels(untagged(PLAIN_HEADINGS + body)) != titles


def test_a_paragraph_that_is_tagged_as_a_heading_stays_a_paragraph():
    false = paragraph(1, 30)
    document = typeset(f"{PLAIN_HEADINGS}= Winter stores\n{paragraph(0)}\n= {false}\n{paragraph(2)}")
    assert with_role(document, "heading") == ["Winter stores"]
    assert false in passages(document)


def test_a_large_title_that_is_tagged_as_a_paragraph_is_a_heading():
    source = f'#text(20pt, weight: "bold")[Harbour report]\n\n{paragraph(0)}\n= Winter stores\n{paragraph(1)}'
    assert with_role(typeset(source), "heading") == ["Harbour report", "Winter stores"]


def test_tags_part_paragraphs_that_nothing_on_the_page_parts():
    texts = [f"Lamp oil and spare wicks for light {n} on the rock go out with the Gull" for n in range(5)]
    source = "#set par(spacing: 0.65em)\n" + "\n\n".join(texts)
    assert passages(typeset(source)) == texts
    assert passages(untagged(source)) != texts


def test_tagged_items_need_no_marker():
    source = f"{paragraph(0)}\n#list(marker: none, spacing: 1em)[Lamp oil][Spare wicks][Two ropes]"
    assert with_role(typeset(source), "list_item") == ["Lamp oil", "Spare wicks", "Two ropes"]


def test_a_tagged_table_needs_no_rules_header_or_numbers():
    source = (
        f"{paragraph(0)}\n#table(columns: 2, stroke: none)[Harbour fees][paid monthly][Island tickets][sold aboard]"
    )
    (table,) = typeset(source).pages[0].tables
    assert [cell.text for cell in table.cells] == ["Harbour fees", "paid monthly", "Island tickets", "sold aboard"]
    assert not untagged(source).pages[0].tables


def test_a_tagged_table_keeps_its_spans_and_header():
    source = "#table(columns: 3, stroke: none, table.header(table.cell(colspan: 2)[Stores], [Kept]), [a], [b], [c])"
    (table,) = typeset(source).pages[0].tables
    assert (table.header_rows, [cell.column_span for cell in table.cells]) == (1, [2, 1, 1, 1, 1])


def test_a_table_that_only_lays_out_columns_of_text_is_no_table():
    cells = "".join(f"[{paragraph(n, 90)}]" for n in range(4))
    document = typeset(f"#table(columns: 2, stroke: none, inset: 9pt){cells}")
    assert not document.pages[0].tables
    assert sorted(passages(document)) == sorted(paragraph(n, 90) for n in range(4))


def test_a_table_whose_cells_do_not_lie_as_tagged_is_not_believed():
    moved = "[#move(dx: 200pt)[Harbour fees]][paid monthly][Island tickets][sold aboard]"
    assert not typeset(f"#table(columns: 2, stroke: none){moved}").pages[0].tables


def test_a_head_that_is_marked_as_an_artifact_is_furniture_on_one_page_of_many():
    head = "#set page(header: context if here().page() == 2 [Winter stores of the northern light])\n"
    source = head + "\n#pagebreak()\n".join(paragraph(n, 200) for n in range(4))
    assert with_role(typeset(source), "running_head") == ["Winter stores of the northern light"]


def test_body_text_that_is_marked_as_an_artifact_is_kept():
    texts = [paragraph(n) for n in range(3)]
    assert passages(typeset("\n\n".join(f"#pdf.artifact[#block[{text}]]" for text in texts))) == texts


def test_the_outline_names_headings_in_body_type():
    pdf = Pdf()
    for n, title in enumerate(["Winter stores", "Lamp oil"]):
        pdf.text(60, 150 + 100 * n, title).prose(60, 165 + 100 * n, [paragraph(n)], 480)
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level=n)
    assert levels(pdf.parse()) == [("Winter stores", 1), ("Lamp oil", 2)]


def test_an_outline_of_whole_clauses_makes_no_headings():
    pdf, clauses = Pdf(), [f"{n} {paragraph(n, 12)}" for n in (1, 2, 3)]
    pdf.text(60, 120, "Terms", BOLD, 14)
    for n, clause in enumerate(clauses):
        pdf.text(60, 150 + 30 * n, clause)
        pdf.canvas.bookmarkPage(clause)
        pdf.canvas.addOutlineEntry(clause, clause)
    assert with_role(pdf.parse(), "heading") == ["Terms"]
