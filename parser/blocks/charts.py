"""A figure that is a chart gets its printed values as a table."""

from ..charts.axes import read_bars, read_lines
from ..charts.labels import Label, Reading, number_in, parted
from ..charts.pies import read_slices
from ..geometry.boxes import is_near, union
from ..geometry.rows import from_the_top, group_rows
from ..lines.spans import without_words
from ..tables.table import LayoutCell, LayoutTable
from .block import LayoutBlock

MOST_LABELS = 400


def with_chart(figure: LayoutBlock) -> LayoutBlock:
    """Its other labels come first, and then those of the table, row by row."""
    page = figure.upright.content
    if figure.upright.to_page is not None or not page.plots or len(figure.lines) > MOST_LABELS:
        return figure
    spans, plots = parted(figure.lines, page), [plot for plot in page.plots if is_near(plot, figure, 0.1)]
    if sum(number_in(span) is not None for span in spans) < 2:
        return figure
    reading = next(filter(None, (read(plots, spans, page) for read in (read_bars, read_lines, read_slices))), None)
    if reading is None:
        return figure
    rows = _rows(reading)
    lines = [line for row in rows for label in row for line in label]
    rest = without_words(figure.lines, {word for line in lines for word in line.words}, page)
    cells = [
        LayoutCell(row, column, 1, 1, union(label or [figure]), [line.words for line in label])
        for row, labels in enumerate(rows)
        for column, label in enumerate(labels)
    ]
    chart = LayoutTable(figure.box, len(rows), len(rows[0]), len(rows) - len(reading.categories), cells)
    lines = [line for row in group_rows(from_the_top(rest)) for line in row] + lines
    return figure.noting("chart: its values are in proportion to their marks", lines=lines, chart=chart)


def _rows(reading: Reading) -> list[list[Label]]:
    categories, series, values = reading
    body = [
        [category, *([values[n, m]] if (n, m) in values else [] for m in range(len(series)))]
        for n, category in enumerate(categories)
    ]
    return [[[], *series], *body] if any(series) else body
