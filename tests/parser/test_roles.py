from page_tools import BOLD, HEIGHT, ITALIC, Pdf, paragraph, passages, with_role, wrap

TEXTS = [paragraph(n) for n in range(6)]


def test_headings_have_levels():
    pdf, y = Pdf().text(100, 90, "Keeping the northern lights", BOLD, 20), 130
    for text, heading in zip(
        TEXTS, [("1 Stores", BOLD, 13), ("1.1 Oil", ITALIC, 10), ("2 Boats", BOLD, 13)], strict=False
    ):
        y = pdf.text(100, y, *heading).prose(100, y + 18, [text], 400) + 18
    headings = [line for line in pdf.parse().to_markdown().splitlines() if line.startswith("#")]
    assert headings == ["# Keeping the northern lights", "## 1 Stores", "### 1.1 Oil", "## 2 Boats"]


def test_a_heading_may_differ_only_in_its_font():
    pdf = Pdf()
    y = pdf.prose(100, 100, TEXTS[:2], 400) + 12
    pdf.text(100, y, "Study area", "Helvetica", 9.4).prose(100, y + 12, TEXTS[2:4], 400)
    assert with_role(pdf.parse(), "heading") == ["Study area"]


def test_lists_and_code():
    pdf = Pdf()
    y = pdf.prose(100, 100, TEXTS[:2], 400) + 8
    y = pdf.lines(110, y, ["• Oil for the lamp", "• Coal for the stove", "1. Count them", "2. Count again"], pitch=15)
    pdf.lines(110, y + 10, ["total = oil + coal", "print(total)"], font="Courier")
    assert pdf.parse().to_markdown().split("\n\n")[2:] == [
        "- Oil for the lamp",
        "- Coal for the stove",
        "1. Count them",
        "2. Count again",
        "```\ntotal = oil + coal\nprint(total)\n```\n",
    ]


def test_a_contents_page_is_read_in_rows():
    entries = [("Stores", "3"), ("Boats and crews", "9"), ("The lamp", "14"), ("Winter", "21")]
    pdf = Pdf()
    for n, (title, page) in enumerate(entries):
        pdf.text(100, 150 + 20 * n, title).text(490 - 5 * len(page), 150 + 20 * n, page)
    assert with_role(pdf.parse(), "contents") == [" ".join(entry) for entry in entries]


def test_running_heads_and_page_numbers_stay_in_the_json_and_out_of_prose():
    pdf = Pdf()
    for n in range(3):
        pdf.page() if n else None
        pdf.text(100, 40, "Annual report of the keepers", size=8).text(295, 770, str(n + 11), size=8)
        pdf.prose(100, 100, TEXTS[2 * n : 2 * n + 2], 400)
    document = pdf.parse()
    assert with_role(document, "running_head") == ["Annual report of the keepers"] * 3
    assert with_role(document, "page_number") == ["11", "12", "13"]
    assert passages(document) == TEXTS


def test_position_alone_drops_nothing():
    pdf = Pdf().text(100, 20, "Minutes of the meeting")
    pdf.prose(100, 100, TEXTS[:1], 400)
    pdf.text(100, 790, "Signed by the keeper")
    assert passages(pdf.parse()) == ["Minutes of the meeting", TEXTS[0], "Signed by the keeper"]


def test_line_numbers_and_a_watermark_leave_the_paragraphs_whole():
    pdf = Pdf()
    lines = [line for text in TEXTS for line in wrap(text, 400)]
    pdf.lines(100, 300, lines, 400)
    pdf.lines(70, 300, [str(n + 1) for n in range(len(lines))], size=8)
    pdf.canvas.saveState()
    pdf.canvas.translate(200, HEIGHT - 520)
    pdf.canvas.rotate(40)
    pdf.canvas.setFont(BOLD, 70)
    pdf.canvas.drawString(0, 0, "DRAFT")
    pdf.canvas.restoreState()
    document = pdf.parse()
    assert passages(document) == TEXTS
    assert with_role(document, "watermark") == ["DRAFT"]
    assert with_role(document, "line_number") == [" ".join(str(n + 1) for n in range(len(lines)))]


def test_the_labels_of_a_drawing_belong_to_its_figure():
    pdf = Pdf()
    pdf.prose(100, 100, TEXTS[:2], 400)
    for x in 220, 300, 380:
        pdf.canvas.circle(x, HEIGHT - 280, 38)
        pdf.text(x - 10, 283, f"Tank{x}", size=7)
    pdf.text(200, 340, "Figure 2. Three tanks of oil.", size=9).prose(100, 380, TEXTS[2:4], 400)
    document = pdf.parse()
    assert with_role(document, "figure") == ["Tank220 Tank300 Tank380"]
    assert with_role(document, "caption") == ["Figure 2. Three tanks of oil."]
    assert with_role(document, "text") == TEXTS[:4]


def test_the_rows_of_a_long_table_are_not_running_heads():
    pdf = Pdf()
    for n in range(111):
        if n and n % 37 == 0:
            pdf.page()
        y = 40 + 20 * (n % 37)
        pdf.text(100, y, f"Hull {n}").text(250, y, str(37 * n % 900)).text(400, y, f"{n % 23}.50")
    document = pdf.parse()
    assert [block.role for block in document.blocks] == ["table"] * 3
    assert len(passages(document)) == 1
