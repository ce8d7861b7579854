"""ernie-layout ppl"""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..batch import Parsed, parse_documents
from ..batch.store import STATE
from ..extras import require
from ..perplexity.cache import CacheError, ScoreCache
from ..perplexity.comparing import Contest, sample, single_pages
from ..perplexity.orderings import OrderingError, PageOrder, load_order
from ..perplexity.results import Comparison, Skipped
from ..perplexity.totals import totals, totals_by_layout
from .options import COUNT, device_option, document_options, finish, inputs_argument, output_option

if TYPE_CHECKING:
    from ..perplexity.scoring import Scorer


@click.command("ppl")
@inputs_argument
@output_option
@click.option(
    "--order",
    "orders",
    metavar="NAME",
    multiple=True,
    help="parser, raster, drawing, xycut, random or module:function. Repeat it, or use commas.  [default: parser]",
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
    baseline: str,
    lm: str,
    precision: str,
    sample_size: int | None,
    cache: Path | None,
    device: str | None,
    **options: Any,
) -> None:
    """Compare reading orders by a language model's perplexity.

    Every order gets the same words of each page. DIR gets ppl.json and ppl.html. A rerun scores only new text.
    """
    require("model")
    from tqdm import tqdm

    from ..perplexity.report import table, write_reports

    if "://" in output:
        raise click.BadParameter("ppl writes to a local folder", param_hint="--output")
    folder, arrangements = Path(output), _load_orders(orders, baseline)
    documents = parse_documents(inputs, **options)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(ScoreCache(cache or folder / STATE / "scores.sqlite")) as scores:
            scorer = _load_scorer(lm, scores, device, precision)
            contest = Contest(arrangements, baseline, scorer)
            pages: Iterable[Parsed] = single_pages(documents)
            pages = sample(pages, sample_size) if sample_size else pages
            for page in tqdm(pages, unit="page", leave=False, disable=None if options["progress"] else True):
                contest.add(page)
        unread = [Skipped.of(record.file, None, record.error) for record in documents.summary.records if record.error]
        comparison = Comparison(
            model=lm,
            precision=scorer.precision,
            window=scorer.window,
            baseline=baseline,
            orders=totals(contest.rows, baseline),
            layouts=totals_by_layout(contest.rows, baseline),
            pages=contest.rows,
            skipped=unread + contest.skipped,
        )
        write_reports(folder, comparison, contest)
    except (OSError, CacheError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(table(comparison) if contest.rows else "No page was scored.")
    click.echo(f"Open {folder / 'ppl.html'}")
    if failed := contest.skipped:
        first = f"{failed[0].file}, page {failed[0].page}: {failed[0].reason}"
        click.echo(f"Pages left out because an ordering failed: {len(failed):,}. The first is {first}", err=True)
    finish(documents.summary)
    if contest.skipped:
        sys.exit(1)


def _load_orders(values: tuple[str, ...], baseline: str) -> dict[str, PageOrder]:
    """By name, with the baseline last."""
    names = [name for value in values for name in map(str.strip, value.split(",")) if name != baseline]
    default = "raster" if baseline == "parser" else "parser"
    try:
        return {name: load_order(name) for name in [*(names or [default]), baseline]}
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
