"""ernie-layout ppl"""

import os
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..batch import parse_documents
from ..batch.store import STATE
from ..extras import require
from ..perplexity.cache import CacheError, ScoreCache
from ..perplexity.comparing import PageScores
from ..perplexity.orderings import OrderingError, PageOrder, is_built_in, load_order
from ..perplexity.pages import Candidate, sample, single_pages
from ..perplexity.results import Comparison, Skipped, encodable
from ..perplexity.totals import totals, totals_by_layout
from .options import COUNT, device_option, document_options, finish, inputs_argument, output_option

if TYPE_CHECKING:
    from ..perplexity.scoring import Scorer


def _text_folders(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, Path]:
    folders: dict[str, Path] = {}
    for value in values:
        if not (match := re.fullmatch(r"\s*([^=,:\s][^=,:]*?)\s*=(.+)", encodable(value))):
            raise click.BadParameter(f"{value!r} is not NAME=DIR, with no comma or colon in NAME")
        name, folder = match[1], os.path.expanduser(value.partition("=")[2])  # a shell leaves a ~ after "=" alone
        if name in folders or is_built_in(name):
            raise click.BadParameter(f"another order is already called {name!r}")
        if not os.path.isdir(folder):
            raise click.BadParameter(f"{folder} is not a folder")
        folders[name] = Path(folder)
    return folders


@click.command("ppl")
@inputs_argument
@output_option
@click.option(
    "--order",
    "orders",
    metavar="NAME",
    multiple=True,
    help="parser, raster, file, xycut, random or module:function. Repeat it, or use commas.  [default: parser]",
)
@click.option(
    "--text",
    "texts",
    metavar="NAME=DIR",
    multiple=True,
    callback=_text_folders,
    help="Also score another tool's output (a.md, a.pdf.md, a.txt or a.pdf.txt) as the order NAME. Repeatable.",
)
@click.option("--baseline", metavar="NAME", default="raster", show_default=True, help="The order to compare with.")
@click.option("--lm", default="openai-community/gpt2", show_default=True, help="A causal language model: id or folder.")
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16"]),
    default="auto",
    help="bf16 is twice as fast on a CPU that has it.  [default: bf16 on a GPU, fp32 on a CPU]",
)
@click.option("--sample", "sample_size", type=COUNT, metavar="N", help="Score only N pages, picked at random.")
@click.option("--cache", type=click.Path(dir_okay=False, path_type=Path), help="File of scores.  [default: in DIR]")
@device_option
@document_options
def command(
    inputs: tuple[str, ...],
    output: str,
    orders: tuple[str, ...],
    texts: dict[str, Path],
    baseline: str,
    lm: str,
    precision: str,
    sample_size: int | None,
    cache: Path | None,
    device: str | None,
    **options: Any,
) -> None:
    """Compare reading orders by a language model's perplexity.

    Every order gets the same words of each page: with --text, those that all texts have. DIR gets ppl.json, ppl.html
    and the pages that it leads to. A rerun scores only new text.
    """
    require("model")
    from tqdm import tqdm

    from ..perplexity.report import table, write_page, write_reports

    if "://" in output:
        raise click.BadParameter("ppl writes to a local folder", param_hint="--output")
    folder, arrangements = Path(output), _load_orders(orders, baseline, texts)
    # A text has no pages, so its words can be placed only among those of the whole file.
    numbers = options.pop("pages") if texts else None
    documents = parse_documents(inputs, **options)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(ScoreCache(cache or folder / STATE / "scores.sqlite")) as scores:
            scorer = _load_scorer(lm, scores, device, precision)
            page_scores = PageScores(arrangements, baseline, scorer)
            pages: Iterable[Candidate] = single_pages(documents, texts, numbers)
            pages = sample(pages, sample_size) if sample_size else pages
            for page in tqdm(pages, unit="page", leave=False, disable=None if options["progress"] else True):
                if scored := page_scores.add(page):
                    write_page(folder, scored)
        unread = [Skipped.of(record.file, None, record.error) for record in documents.summary.records if record.error]
        comparison = Comparison(
            model=lm,
            precision=scorer.precision,
            window=scorer.window,
            baseline=baseline,
            orders=totals(page_scores.rows, baseline),
            layouts=totals_by_layout(page_scores.rows, baseline),
            texts=page_scores.coverage,
            pages=page_scores.rows,
            skipped=unread + page_scores.failed + page_scores.unshared,
        )
        write_reports(folder, comparison, page_scores)
    except (OSError, CacheError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(table(comparison))
    click.echo(f"Open {folder / 'ppl.html'}")
    if failed := page_scores.failed:
        first = f"{failed[0].file}, page {failed[0].page}: {failed[0].reason}"
        click.echo(f"Pages left out because an ordering failed: {len(failed):,}. The first is {first}", err=True)
    finish(documents.summary)
    if page_scores.failed:
        sys.exit(1)


def _load_orders(values: tuple[str, ...], baseline: str, texts: Collection[str]) -> dict[str, PageOrder | None]:
    """By name as it is typed, with the baseline last. A text has no function."""
    asked = [name for value in values for name in map(str.strip, value.split(",")) if name != baseline]
    others = [name for name in dict.fromkeys([*(asked or ["parser"]), *texts]) if name != baseline]
    names = [*(others or ["raster" if baseline == "parser" else "parser"]), baseline]
    try:
        return {name: None if name in texts else load_order(name) for name in names}
    except OrderingError as error:
        raise click.UsageError(str(error)) from error


def _load_scorer(name: str, cache: ScoreCache, device: str | None, precision: str) -> "Scorer":
    from transformers.utils.logging import disable_progress_bar

    from ..perplexity.scoring import Scorer

    disable_progress_bar()
    try:
        return Scorer(name, cache, device=device, precision=precision)
    except (OSError, ValueError, RuntimeError) as error:
        raise click.ClickException(f"cannot load the language model {name}: {error}") from error
