"""ppl.json, ppl.html and the closing table."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from ernie_layout.parser import ParseError
from ernie_layout.parser.drawing.marks import path_marks, pen_width
from ernie_layout.parser.drawing.svg import marks_svg

from ..viewer.pictures import data_url
from .comparing import Contest, ScoredPage
from .plot import SIDE, Axis
from .results import Comparison, Total

DPI = 96
#: The surprise, in nats, at which a token's shade is deepest.
FULL_SHADE = 14


def write_reports(folder: Path, comparison: Comparison, contest: Contest) -> None:
    (folder / "ppl.json").write_bytes(msgspec.json.format(msgspec.json.encode(comparison), indent=1) + b"\n")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["shade"] = lambda surprise: f"{min(surprise / FULL_SHADE, 1) ** 2:.2f}"
    environment.filters["interval"] = _interval
    template = environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    shown = (contest.featured, contest.baseline)
    html = template.render(
        comparison=comparison,
        shown=shown,
        side=SIDE,
        axis=Axis.around(comparison.pages, list(comparison.orders)),
        gained=[_example(page, shown) for page in contest.gained],
        lost=[_example(page, shown) for page in contest.lost],
    )
    (folder / "ppl.html").write_text(html, "utf-8", errors="replace")


def table(comparison: Comparison) -> str:
    width = max(len(name) for name in ["order", *comparison.orders])
    lines = [f"{'order':{width}}  perplexity  ratio  95% interval  better  worse"]
    for name, total in comparison.orders.items():
        line = f"{name:{width}}  {total.perplexity:10.2f}"
        if name != comparison.baseline:
            line += f"  {total.ratio:5.3f}  {_interval(total):>12}  {total.better:6.0%}  {total.worse:5.0%}"
        lines.append(line)
    return "\n".join(lines)


def _interval(total: Total) -> str:
    return "{:.3f}–{:.3f}".format(*total.interval) if total.interval else "–"


def _example(scored: ScoredPage, orders: tuple[str, str]) -> dict[str, Any]:
    page = scored.parsed.document.pages[0]
    try:
        [image] = map(data_url, scored.parsed.page_images(dpi=DPI))
    except ParseError:  # words can be had from a page that cannot be drawn
        image = None
    paths = {
        order: path_marks([word.box for word in scored.readings[order].words], pen_width(page)) for order in orders
    }
    return {
        "row": scored.row,
        "page": page,
        "image": image,
        "paths": {order: Markup(marks_svg(page, marks)) for order, marks in paths.items()},
        "tokens": {order: scored.readings[order].tokens for order in orders},
    }
