"""What has rows and columns, and is not a table."""

import pytest
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.platypus import Preformatted, Table
from table_tools import BOLD_HEADER, HEADER_RULE, PROSE, STYLES, document, drawing, place, tables_in, text

TITLES = ["The outer harbour", "Tides", "Pilots and their boats", "Dues", "Lights and buoys", "Wrecks", "The future"]
TOP = ("VALIGN", (0, 0), (-1, -1), "TOP")
LISTING = """\
berths   = load(path)       # one for each quay
tide     = predict(today)   # in metres
vessels  = arrivals(today)  # by draught
plan     = assign(berths)   # greedy
total    = dues(plan)       # in pounds
"""


def cards(title_size, style):
    cells = [[text(f"<b>{title}</b>", fontSize=title_size, leading=18), text(PROSE[:70])] for title in TITLES]
    return Table([cells[:3], cells[3:6]], [150] * 3, style=[TOP, *style])


def authors():
    names = [["Ann Reed", "Tom Vale", "Ida Marsh"], ["Joe Strand", "Eve Brook", "Max Shore"]]
    rows = [row for three in names for row in (three, ["Harbour Institute"] * 3, ["Hull, England"] * 3)]
    return Table(rows, [140] * 3, style=[("FONTNAME", (0, n), (-1, n), "Helvetica-Bold") for n in (0, 3)])


LOOKALIKES = {
    "numbered clauses": lambda: Table([[f"1.{n}", text(PROSE[:160])] for n in range(5)], [35, 420], style=[TOP]),
    "short list": lambda: Table([[f"({letter})", title] for letter, title in zip("abcdefg", TITLES, strict=True)]),
    "contents": lambda: Table([[f"{n + 1}", title, 3 + 7 * n] for n, title in enumerate(TITLES)], [30, 380, 30]),
    "contents with headings": lambda: Table(
        [["Chapter", "Page"], *([title, 3 + 7 * n] for n, title in enumerate(TITLES))],
        [380, 40],
        style=[HEADER_RULE, BOLD_HEADER],
    ),
    "outline": lambda: Table(
        [[n, title, ""] if n % 3 == 1 else ["", f"{n}.1", title] for n, title in enumerate(TITLES * 2, 1)],
        [25, 35, 200],
    ),
    "form": lambda: Table([[f"{label}:", "Marigold", "Checked:", "Yes"] for label in ("Vessel", "Owner", "Flag")] * 2),
    "signatures": lambda: Table(
        [["THE COUNCIL", "THE OWNER"], *([f"{label}: ____________"] * 2 for label in ("By", "Name", "Title", "Date"))],
        [230, 230],
    ),
    "listing": lambda: Preformatted(LISTING, text("", fontName="Courier").style),
    "numbered listing": lambda: Table(
        [[n, *line.split("#")] for n, line in enumerate(LISTING.splitlines() * 2, 118)],
        style=[("FONTSIZE", (0, 0), (0, -1), 7), ("FONTNAME", (1, 0), (-1, -1), "Courier")],
    ),
    "index in two columns": lambda: Table(
        [[f"{title} . . . . . .", 90 - 11 * n, f"{title} again . . . . . .", 7 * n] for n, title in enumerate(TITLES)]
    ),
    "equations": lambda: Table([[f"x{n}", "=", f"{n}a + {n + 3}b", f"({n})"] for n in range(1, 6)], [30, 20, 200, 30]),
    "cards": lambda: cards(14, []),
    "ruled cards": lambda: cards(14, STYLES["grid"]),
    "authors": authors,
    "abstract beside keywords": lambda: Table(
        [["Keywords", "Abstract"], [text("<br/>".join(TITLES)), text(PROSE * 2)]],
        [130, 330],
        style=[TOP, *STYLES["booktabs"]],
    ),
}


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_lookalike(kind):
    assert tables_in(document(LOOKALIKES[kind]())) == []


@pytest.mark.parametrize("columns", [2, 3, 4])
def test_justified_columns_between_rules(columns):
    def draw(canvas):
        canvas.line(60, 725, 550, 725)
        canvas.line(60, 725 - 75 * columns, 550, 725 - 75 * columns)
        for n in range(columns):
            prose = text(PROSE[17 * n :] + PROSE, alignment=TA_JUSTIFY)
            place(canvas, prose, 60 + n * 500 / columns, 720, 500 / columns - 14)

    assert tables_in(drawing(draw)) == []


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("kind", ["bars", "stacked bars", "lying bars", "lines"])
def test_chart_with_a_label_on_each_value(kind, grid):
    chart = {"lying bars": HorizontalBarChart, "lines": HorizontalLineChart}.get(kind, VerticalBarChart)()
    chart.x, chart.y, chart.width, chart.height = 60, 25, 340, 130
    chart.data = [[52, 47, 61, 39, 55], [48, 53, 39, 61, 45]]
    chart.categoryAxis.categoryNames = ["Hull", "Leith", "Cork", "Brest", "Bergen"]
    chart.valueAxis.visibleGrid, chart.valueAxis.valueMin = grid, 0
    if kind == "lines":
        chart.lineLabelFormat = "%d"
    else:
        chart.barLabelFormat, chart.barLabels.nudge = "%d", 7
    if kind in ("stacked bars", "lying bars"):
        chart.categoryAxis.style, chart.barLabels.boxTarget, chart.barLabels.nudge = "stacked", "mid", 0
    assert tables_in(document(Drawing(430, 170, chart))) == []


def test_slide_with_a_sidebar():
    def draw(canvas):
        for grey, box in (0.9, (0, 80, 480, 712)), (0.7, (480, 80, 132, 712)), (0.8, (0, 0, 480, 80)):
            canvas.setFillGray(grey)
            canvas.rect(*box, stroke=0, fill=1)
        canvas.setFillGray(0)
        for x, y, words in (60, 500, "Tides"), (490, 500, "Part two"), (60, 40, "Harbour board"), (490, 40, "May"):
            canvas.drawString(x, y, words)

    assert tables_in(drawing(draw)) == []
