"""A chart's printed values come out under their categories and series, and no others do."""

import io

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from page_tools import paragraph, wrap
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from table_tools import document, rows_of

from ernie_layout.parser import Document, parse
from ernie_layout.parser.interop import chunks

PORTS = ["Hull", "Leith", "Cork", "North Quay"]
YEARS = {"Arrivals": [41.7, 86.2, 23.4, 64.9], "Departures": [52.3, 30.5, 71.8, 18.6]}
ONE = [[port, str(value)] for port, value in zip(PORTS, YEARS["Arrivals"], strict=True)]
BOTH = [["", *YEARS], *([port, *map(str, own)] for port, *own in zip(PORTS, *YEARS.values(), strict=True))]
SHARES = [["Hull", "40%"], ["Leith", "25%"], ["Cork", "20%"], ["North Quay", "15%"]]


def page_with(draw):
    with rc_context({"pdf.fonttype": 42, "font.size": 9}):
        figure, file = Figure((8.3, 11.7)), io.BytesIO()
        for top in 0.9, 0.42:
            figure.text(0.12, top, "\n".join(wrap(paragraph(top, 60), 400)), va="top", size=10)
        figure.text(0.3, 0.47, "Figure 1: Vessels at each port.", size=10)
        draw(figure.add_axes((0.25, 0.55, 0.5, 0.25)))
        figure.savefig(file, format="pdf")
    return parse(file.getvalue(), ocr="off")


def bars(axes, names=PORTS, values=YEARS["Arrivals"], **options):
    axes.bar_label(axes.bar(names, values, **options))


def grouped(axes, is_lying=False):
    for n, (name, values) in enumerate(YEARS.items()):
        axes.bar_label((axes.barh if is_lying else axes.bar)(np.arange(4) + 0.4 * n, values, 0.4, label=name))
    (axes.set_yticks if is_lying else axes.set_xticks)(np.arange(4) + 0.2, PORTS)
    axes.invert_yaxis() if is_lying else None
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def stacked(axes):
    for bottom, (name, values) in zip([0, YEARS["Arrivals"]], YEARS.items(), strict=True):
        axes.bar_label(axes.bar(PORTS, values, bottom=bottom, label=name), label_type="center")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def lines(axes, count=2):
    for name, values in list(YEARS.items())[:count]:
        axes.plot(PORTS, values, marker="o", label=name)
        for n, value in enumerate(values):
            axes.annotate(value, (n, value), (0, 5), textcoords="offset points", ha="center")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1)) if count > 1 else None


def pie(axes, has_legend=False, **options):
    names = None if has_legend else PORTS
    slices = axes.pie([40, 25, 20, 15], labels=names, autopct="%d%%", startangle=90, counterclock=False, **options)[0]
    axes.legend(slices, PORTS, loc="center left", bbox_to_anchor=(1, 0.5)) if has_legend else None


CHARTS = {
    "bars": (bars, ONE),
    "bars in many colours": (lambda axes: bars(axes, color=["red", "green", "blue", "orange"]), ONE),
    "bars over years": (
        lambda axes: bars(axes, ["2020", "2021", "2022"], [12, -7, 30]),
        [["2020", "12"], ["2021", "-7"], ["2022", "30"]],
    ),
    "grouped bars": (grouped, BOTH),
    "lying bars": (lambda axes: grouped(axes, True), BOTH),
    "stacked bars": (stacked, BOTH),
    "a line": (lambda axes: lines(axes, 1), ONE),
    "lines that cross": (lines, BOTH),
    "a pie": (pie, SHARES),
    "a pie with a legend": (lambda axes: pie(axes, True), SHARES),
    "a ring": (lambda axes: pie(axes, wedgeprops={"width": 0.5}, pctdistance=0.75), SHARES),
}


def charts_in(parsed):
    return [rows_of(block.chart) for block in parsed.blocks if block.chart]


@pytest.mark.parametrize("kind", CHARTS)
def test_each_value_has_its_category_and_series(kind):
    draw, rows = CHARTS[kind]
    parsed = page_with(draw)
    assert charts_in(parsed) == [rows]
    assert not parsed.pages[0].tables
    assert sorted(word.index for word in parsed.pages[0].words) == list(range(len(parsed.pages[0].words)))


def test_a_chart_of_another_program():
    chart = VerticalBarChart()
    chart.x, chart.y, chart.width, chart.height, chart.data = 60, 25, 340, 130, [YEARS["Arrivals"]]
    chart.categoryAxis.categoryNames, chart.barLabelFormat, chart.barLabels.nudge = PORTS, "%.1f", 7
    assert charts_in(parse(document(Drawing(430, 170, chart)), ocr="off")) == [ONE]


def test_a_value_that_is_not_printed_is_not_estimated():
    assert charts_in(page_with(lambda axes: axes.bar(PORTS, YEARS["Arrivals"]))) == []
    some = page_with(lambda axes: axes.bar_label(axes.bar(PORTS, YEARS["Arrivals"]), ["41.7", "", "23.4", "64.9"]))
    assert charts_in(some) == [[ONE[0], ["Leith", ""], *ONE[2:]]]


def test_numbers_that_do_not_fit_their_bars_make_no_table():
    parsed = page_with(lambda axes: axes.bar_label(axes.bar(PORTS, YEARS["Arrivals"]), ["3", "1", "4", "2"]))
    assert charts_in(parsed) == []


def test_every_output_has_the_table():
    parsed = page_with(grouped)
    assert "|  | Arrivals | Departures |\n| --- | --- | --- |\n| Hull | 41.7 | 52.3 |" in parsed.to_markdown()
    assert "\nLeith\t86.2\t30.5\n" in parsed.to_text()
    assert any("Cork | 23.4 | 71.8" in chunk.text for chunk in chunks(parsed))
    assert Document.from_json(parsed.to_json()) == parsed
