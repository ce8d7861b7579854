"""ppl.json, ppl.html with a file for each of its pages, and the closing table."""

import hashlib
from collections.abc import Sequence
from functools import cache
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
from .comparing import PageScores, ScoredPage
from .plot import SIDE, Axis
from .results import Comparison, PageRow, Total
from .verdict import verdict

DPI = 96
#: The surprise, in nats, at which a token's shade is deepest.
FULL_SHADE = 14
PAGES = "ppl-pages"
NAME_LENGTH = 16


def write_page(folder: Path, scored: ScoredPage) -> None:
    """Where the page's dots lead. One file for all pages would be too large to open."""
    (folder / PAGES).mkdir(exist_ok=True)
    _render("page.html", folder / _address(scored.row), item=_example(scored, list(scored.readings)))


def write_reports(folder: Path, comparison: Comparison, scores: PageScores) -> None:
    (folder / "ppl.json").write_bytes(msgspec.json.format(msgspec.json.encode(comparison), indent=1) + b"\n")
    shown = (scores.baseline, scores.featured)
    _render(
        "report.html",
        folder / "ppl.html",
        comparison=comparison,
        verdict=verdict(comparison),
        featured=scores.featured,
        side=SIDE,
        axis=Axis.around(comparison.pages, list(comparison.orders)),
        gained=[_example(page, shown) for page in scores.gained],
        lost=[_example(page, shown) for page in scores.lost],
    )
    current = {folder / _address(row) for row in comparison.pages}
    for earlier in set((folder / PAGES).glob("[0-9a-f]" * NAME_LENGTH + ".html")) - current:
        earlier.unlink()


def table(comparison: Comparison) -> str:
    width = max(len(name) for name in ["order", *comparison.orders])
    lines = [f"{'order':{width}}  perplexity  ratio  95% interval  better  worse"]
    for name, total in comparison.orders.items():
        line = f"{name:{width}}  {total.perplexity:10.2f}"
        if name != comparison.baseline:
            line += f"  {total.ratio:5.3f}  {_interval(total):>12}  {total.better:6.0%}  {total.worse:5.0%}"
        lines.append(line)
    dropped = [
        f"{name} dropped {own.dropped:,} of {own.words:,} words ({own.share_dropped:.1%}), "
        f"{own.dropped_furniture:,} of them furniture, and added {own.added:,}."
        for name, own in comparison.texts.items()
    ]
    return "\n".join([*(lines if comparison.pages else []), *dropped, verdict(comparison)])


def _interval(total: Total) -> str:
    return "{:.3f}–{:.3f}".format(*total.interval) if total.interval else "–"


def _address(row: PageRow) -> str:
    """Of the page's own file, from ppl.html. It is the same in every run."""
    return f"{PAGES}/{hashlib.sha256(f'{row.page} {row.file}'.encode()).hexdigest()[:NAME_LENGTH]}.html"


def _render(template: str, path: Path, **values: Any) -> None:
    path.write_text(_templates().get_template(template).render(values), "utf-8", errors="replace")


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FunctionLoader(lambda name: (files(__package__) / "templates" / name).read_text("utf-8"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["shade"] = lambda surprise: f"{min(surprise / FULL_SHADE, 1) ** 2:.2f}"
    environment.filters["interval"] = _interval
    environment.filters["address"] = _address
    return environment


def _example(scored: ScoredPage, orders: Sequence[str]) -> dict[str, Any]:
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
