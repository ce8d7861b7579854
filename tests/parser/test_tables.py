"""Each kind of table, from a generated PDF through `parse`."""

import pytest
from page_tools import Pdf
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.utils import simpleSplit
from reportlab.platypus import Spacer, Table
from table_tools import HEADER_RULE, PROSE, STYLES, document, drawing, place, rows_of, spans_of, tables_in, text

from ernie_layout.parser import parse

PORTS = [
    ["Port", "Vessels", "Cargo", "Change", "Dues"],
    ["North Quay", "1,204", "35.2 kt", "+4.1%", "$12,400"],
    ["Old Basin", "87", "", "-0.6%", "$950"],
    ["Ferry Slip", "15 310", "2.5 kt", "n.a.", "(1,020)"],
    ["Fish Dock", "", "11.0 kt", "12.3 ± 0.4", "$7,115"],
    ["Total", "16,601", "48.7 kt", "+3.0%", "$19,445"],
]
DUTIES = [
    ["Officer", "Duty", "Reports to"],
    ["Harbour master and deputy", "Assigns a berth to each vessel and keeps the record of arrivals", "The council"],
    ["Pilot", "Boards at the outer buoy. Takes the vessel over the bar at high water.", "Master of the pilot cutter"],
    ["Keeper of the North Light", "Tends the lamp", "Trinity House"],
    ["Clerk", "Collects the dues and sends the receipts to the treasurer every week", "The treasurer"],
]
FLUSH_RIGHT = ("ALIGN", (1, 0), (-1, -1), "RIGHT")
TOP, MIDDLE = (("VALIGN", (0, 0), (-1, -1), align) for align in ("TOP", "MIDDLE"))
each_style = pytest.mark.parametrize("style", STYLES)


def wrapped(rows, **style):
    return [rows[0], *([text(cell, **style) for cell in row] for row in rows[1:])]


def only_table(*flowables):
    (table,) = tables_in(document(*flowables))
    return table


@each_style
def test_numbers_with_signs_units_and_blanks(style):
    table = only_table(Table(PORTS, style=[*STYLES[style], FLUSH_RIGHT]))
    assert (rows_of(table), table.header_rows) == (PORTS, 1)


@pytest.mark.parametrize("align", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("style", [style for style in STYLES if style != "borderless"])
def test_wrapped_cells(style, align):
    table = Table(wrapped(DUTIES), [95, 170, 95], style=[*STYLES[style], ("VALIGN", (0, 0), (-1, -1), align)])
    assert rows_of(only_table(table)) == DUTIES


@pytest.mark.parametrize("style", ["grid", "booktabs", "row rules"])
def test_justified_cells_make_no_columns(style):
    cells = wrapped(DUTIES, alignment=TA_JUSTIFY)
    table = Table(cells, [85, 110, 95], style=[*STYLES[style], TOP])
    assert rows_of(only_table(table)) == DUTIES


def test_long_cells_in_every_column():
    rows = [["Claim", "Finding"], *([f"Item {n} says that {PROSE[4:150]}.", PROSE[:-1]] for n in "ABC")]
    table = Table(wrapped(rows), [220, 240], style=[*STYLES["booktabs"], TOP])
    assert rows_of(only_table(text("Table 4. Claims and findings"), Spacer(0, 6), table)) == rows


GROUPED = [
    ["Port", "Arrivals", "", "Departures", ""],
    ["", "Summer", "Winter", "Summer", "Winter"],
    ["North Quay", "120", "45", "118", "47"],
    ["Old Basin", "33", "12", "30", "15"],
    ["Fish Dock", "410", "388", "402", "391"],
]
GROUPS = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
CENTRED = ("ALIGN", (1, 0), (-1, -1), "CENTER")


@pytest.mark.parametrize(
    "rules",
    [
        STYLES["grid"],
        [*STYLES["booktabs"][::2], ("LINEBELOW", (0, 1), (-1, 1), 0.5, "black")],
        [("FONTNAME", (0, 0), (-1, 1), "Helvetica-Bold")],
    ],
    ids=["grid", "booktabs", "borderless"],
)
def test_headings_over_groups_of_columns(rules):
    table = only_table(Table(GROUPED, style=[*rules, *GROUPS, CENTRED]))
    assert (rows_of(table), table.header_rows) == (GROUPED, 2)
    assert spans_of(table) == {"Port": (2, 1), "Arrivals": (1, 2), "Departures": (1, 2)}


@pytest.mark.parametrize("style", ["grid", "row rules"])
def test_stubs_over_groups_of_rows(style):
    rows = [["Year", "Season", "In", "Out"]]
    for year in range(2020, 2015, -1):  # falls evenly, like the scale of a chart
        rows += [[str(year), "Summer", str(year % 70), "31"], ["", "Winter", "14", str(year % 9)]]
    merges = [("SPAN", (0, row), (0, row + 1)) for row in range(1, len(rows), 2)]
    table = only_table(Table(rows, style=[*STYLES[style], *merges, MIDDLE]))
    assert rows_of(table) == rows
    assert spans_of(table) == {str(year): (2, 1) for year in range(2016, 2021)}


def test_accounts_with_currency_signs_leaders_and_sections():
    entries = [("Income:",), ("Berthing", "12,400", "11,950"), ("Pilotage", "3,115", "(240)"), ("Costs:",)]
    entries += [("Dredging", "9,020", "8,400"), ("Wages", "4,310", "4,275")]

    def draw(canvas):
        for x, year in (400, "2021"), (490, "2020"):
            canvas.drawRightString(x, 700, year)
            canvas.line(x - 60, 696, x, 696)
        for n, (label, *values) in enumerate(entries):
            y = 682 - 13 * n
            canvas.drawString(110 if values else 100, y, label + " ." * 25 * bool(values))
            for x, value in zip((400, 490), values, strict=False):
                canvas.drawString(x - 50, y, "$")
                canvas.drawRightString(x, y, value)

    (table,) = tables_in(drawing(draw))
    assert [[cell.strip("$. ") for cell in row if cell] for row in rows_of(table)] == [
        ["2021", "2020"],
        *map(list, entries),
    ]


def test_typewritten_table():
    rows = [["Berth", "Depth", "Length"], ["One", "7.5", "120"], ["Two", "11.0", "245"], ["Three", "4.2", "60"]]
    lines = [f"{a:<10}{b:>8}{c:>9}" for a, b, c in rows]

    def draw(canvas):
        canvas.setFont("Courier", 10)
        for n, line in enumerate([lines[0], "-" * 27, *lines[1:]]):
            canvas.drawString(100, 700 - 12 * n, line)

    assert [rows_of(table) for table in tables_in(drawing(draw))] == [rows]


def test_a_typed_frame_is_no_text():
    rows = [["Berth", "Depth", "Length"], ["One", "7.5", "120"], ["Two", "11.0", "245"], ["Three", "4.2", "60"]]
    rule, (header, *body) = "+-------+-------+--------+", [f"| {a:<5} | {b:>5} | {c:>6} |" for a, b, c in rows]

    def draw(canvas):
        canvas.setFont("Courier", 10)
        for n, line in enumerate([rule, header, rule, *body, rule]):
            canvas.drawString(100, 700 - 12 * n, line)

    lines = parse(drawing(draw), ocr="off").to_markdown().splitlines()
    assert lines == [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * 3, *rows[1:]]]


def test_table_that_is_drawn_column_by_column():
    rows = [["Berth", "Keeper", "Use"], *([f"Quay {n}", f"Mr {n}ames", "Timber"] for n in "BDGHJ")]

    def draw(canvas):
        canvas.line(95, 696, 330, 696)
        for column in range(3):
            for n, row in enumerate(rows):
                canvas.drawString(100 + 90 * column, 700 - 14 * n, row[column])

    assert [rows_of(table) for table in tables_in(drawing(draw))] == [rows]


def test_ruled_lists_side_by_side_stay_in_their_cells():
    lists = [["Deep at all tides", "Close to the railway", "Lit"], ["Exposed to the east wind", "No crane", "Costly"]]
    cells = [text("<br/>".join(f"• {item}" for item in items)) for items in lists]
    table = only_table(Table([["For", "Against"], cells], [160, 160], style=STYLES["grid"]))
    assert (table.rows, table.columns) == (2, 2)


def test_caption_and_source_within_the_frame_are_left_out():
    rows = [["Table 2. Traffic by port"], *PORTS, ["Source: the harbour master's record."]]
    merges = [("SPAN", (0, row), (-1, row)) for row in (0, len(rows) - 1)]
    assert rows_of(only_table(Table(rows, style=[*STYLES["grid"], *merges]))) == PORTS


@pytest.mark.parametrize("style", ["grid", "booktabs"])
def test_tables_side_by_side_and_one_below_another(style):
    left, right = [row[:2] for row in PORTS], [[row[0], row[4]] for row in PORTS]

    def draw(canvas):
        for rows, x, top in (left, 100, 700), (right, 300, 700), (PORTS, 100, 550):
            place(canvas, Table(rows, style=STYLES[style]), x, top)

    assert sorted(map(rows_of, tables_in(drawing(draw)))) == sorted([left, right, PORTS])


@each_style
def test_table_in_one_column_of_the_page(style):
    rows = [[row[0], row[1], row[4]] for row in PORTS]

    def draw(canvas):
        place(canvas, text(PROSE), 60, 720, 235)
        place(canvas, Table(rows, style=[*STYLES[style], FLUSH_RIGHT]), 80, 625)
        place(canvas, text(PROSE), 60, 500, 235)
        place(canvas, text(PROSE * 4), 315, 720, 235)

    assert [rows_of(table) for table in tables_in(drawing(draw))] == [rows]


@pytest.mark.parametrize("angle", [90, 270])
@pytest.mark.parametrize("style", ["grid", "booktabs", "borderless"])
def test_sideways_table_on_an_upright_page(style, angle):
    def draw(canvas):
        place(canvas, text(PROSE * 2), 70, 740)
        canvas.translate(300, 350)
        canvas.rotate(angle)
        place(canvas, Table(PORTS, style=STYLES[style]), -150, 50)

    assert [rows_of(table) for table in tables_in(drawing(draw))] == [PORTS]


@pytest.mark.parametrize(("style", "repeated"), [("grid", 0), ("borderless", 0), *((style, 1) for style in STYLES)])
def test_table_over_three_pages_is_one_in_markdown(style, repeated):
    rows = [["Vessel", "Tons", "Dues"], *([f"Hull {n}", str(n * 37 % 900), f"{n * 7 % 50}.50"] for n in range(110))]
    parsed = parse(
        document(Table(rows, [90, 60, 60], 14, style=[*STYLES[style], MIDDLE], repeatRows=repeated)), ocr="off"
    )
    assert [len(page.tables) for page in parsed.pages] == [1, 1, 1]
    lines = [line for line in parsed.to_markdown().splitlines() if line.startswith("|")]
    assert lines == [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * 3, *rows[1:]]]


def test_markdown_is_html_where_cells_span():
    markdown = parse(document(Table(GROUPED, style=[*STYLES["grid"], *GROUPS])), ocr="off").to_markdown()
    assert '<tr><th rowspan="2">Port</th><th colspan="2">Arrivals</th><th colspan="2">Departures</th></tr>' in markdown
    assert "<tr><td>Old Basin</td><td>33</td><td>12</td><td>30</td><td>15</td></tr>" in markdown


def test_rising_numbers_under_a_heading_are_not_page_numbers():
    rows = [["Port", "Vessels"], ["Old Basin", "12"], ["Fish Dock", "48"], ["North Quay", "120"], ["Ferry Slip", "310"]]
    assert rows_of(only_table(Table(rows, style=[HEADER_RULE]))) == rows


def test_figure_3_of_the_paper(data):
    (table,) = tables_in(data / "cases" / "wrapped-cells.pdf")
    chairs = [f"Session Chair: {name}" for name in ("Anna Lindqvist", "Marco Ferretti", "Joy Okafor")]
    assert rows_of(table) == [["Track 1", "Track 2", "Track 3"], ["Room 401", "Room 501", "Room 601"], chairs]


def test_blank_lines_part_the_rows_between_two_rules():
    groups = [DUTIES[1:3], DUTIES[3:]]
    pdf = Pdf().text(105, 113, "Officer").text(215, 113, "Duty").text(385, 113, "Reports to")
    for top, group in zip((120, 230), groups, strict=True):
        for y, row in zip((top + 14, top + 68), group, strict=True):
            for x, width, cell in zip((105, 215, 385), (90, 150, 100), row, strict=True):
                pdf.lines(x, y, simpleSplit(cell, "Times-Roman", 10, width))
    for y in 100, 120, 230, 340:
        pdf.rule(100, y, 500, y)
    for x in 100, 210, 380, 500:
        pdf.rule(x, 100, x, 340)
    (table,) = pdf.parse().pages[0].tables
    assert rows_of(table) == DUTIES
