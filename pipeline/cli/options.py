"""Options that several commands share. Each arrives under the name that `run_batch` and `parse_documents` take."""

import sys
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar, get_args

import click

from ernie_layout.parser.api import ORDERS
from ernie_layout.parser.document import TableStyle
from ernie_layout.parser.settings import OCR_CHOICES, Limits

from ..batch import Summary
from ..batch.job import DEFAULT_FORMATS, FIGURE_CHOICES, FORMATS, MEGABYTE, PAGE_TIMEOUT, page_numbers

F = TypeVar("F", bound=Callable[..., Any])
COUNT = click.IntRange(min=1)
#: Under this key, the context has the formats that the user named.
NAMED_FORMATS = "ernie_layout.formats"
SECONDS = click.FloatRange(min=0, min_open=True)


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _page_numbers(ctx: click.Context, param: click.Parameter, text: str | None) -> Collection[int] | None:
    try:
        return None if text is None else page_numbers(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _format_names(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    names = [name.strip() for value in values for name in value.split(",")]
    choice = click.Choice(FORMATS, case_sensitive=False)
    named = ctx.meta[NAMED_FORMATS] = [choice.convert(name, param, ctx) for name in names]
    return tuple(dict.fromkeys([*DEFAULT_FORMATS, *named]))


def _limit(flag: str, field: str, text: str, unit: int = 1) -> Callable[[F], F]:
    """An option that sets one field of the `limits` argument."""

    def store(ctx: click.Context, param: click.Parameter, value: int) -> None:
        ctx.params["limits"] = replace(ctx.params.get("limits", Limits()), **{field: value * unit})

    default = getattr(Limits(), field) // unit
    return click.option(
        flag, type=COUNT, metavar="N", default=default, show_default=True, callback=store, expose_value=False, help=text
    )


inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
output_option = click.option("-o", "--output", metavar="DIR", required=True, help="Folder for the results.")
device_option = click.option(
    "--device", help="A torch device, such as cpu or cuda:1.  [default: a GPU if there is one]"
)
order_option = click.option(
    "--order", type=click.Choice(ORDERS), default="parser", show_default=True, help="Reading order."
)
format_option = click.option(
    "--format",
    "formats",
    metavar="NAME",
    multiple=True,
    callback=_format_names,
    help=f"Also write this format: {', '.join(name for name in FORMATS if name not in DEFAULT_FORMATS)}.",
)

markdown_options = _together(
    click.option("--page-markers", is_flag=True, help="Open each page of the Markdown with <!-- page N -->."),
    click.option("--split-pages", is_flag=True, help="Also write each page's Markdown, as a.pdf.page-N.md."),
    click.option(
        "--figures",
        type=click.Choice(FIGURE_CHOICES),
        help="Save figures in a.pdf.figures/ and link them, or embed them.  [default: leave them out]",
    ),
    click.option("--furniture", is_flag=True, help="Keep running heads, page numbers and the like in the Markdown."),
    click.option(
        "--tables",
        type=click.Choice(get_args(TableStyle)),
        default="auto",
        show_default=True,
        help="Tables in the Markdown; auto is pipes, or HTML where cells span.",
    ),
)

_any_file_options = _together(
    click.option("--password", envvar="ERNIE_LAYOUT_PASSWORD", show_envvar=True, help="Password of encrypted files."),
    click.option("--ocr", type=click.Choice(OCR_CHOICES), default="auto", show_default=True, help="OCR engine."),
    click.option("--force-ocr", is_flag=True, help="Use OCR even where there is a text layer."),
    click.option("--lang", default="en", show_default=True, help="Languages for OCR, as in fr or de+en."),
    click.option("--ocr-models", type=click.Path(exists=True, file_okay=False), help="Folder of PaddleOCR models."),
    click.option("--layout", metavar="NAME[:DIR]", help="A layout or table detection model.  [default: none]"),
    click.option(
        "--hidden-text", is_flag=True, help="Keep the words that a page does not show, in the JSON and viewer."
    ),
    _limit("--max-file-mb", "file_bytes", "Refuse larger files.", MEGABYTE),
    _limit("--max-pages", "pages", "Refuse files with more pages."),
    _limit("--max-pixels", "pixels", "Refuse images with more pixels on a page."),
    _limit("--max-words", "words", "Refuse pages with more words."),
)

#: The keyword arguments of `parse`, except `order`.
reading_options = _together(
    click.option("--pages", metavar="LIST", callback=_page_numbers, help="Pages to read, from 1, as in 1,3-5,9-."),
    _any_file_options,
)

_worker_options = _together(
    click.option("--workers", type=COUNT, metavar="N", help="Parsing processes.  [default: one for each core]"),
    click.option("--timeout", type=SECONDS, metavar="SECONDS", help="Give up on a file after this long."),
    click.option(
        "--page-timeout",
        type=SECONDS,
        metavar="SECONDS",
        default=PAGE_TIMEOUT,
        show_default=True,
        help="Give up on a page after this long.",
    ),
    click.option(
        "--max-memory-mb",
        type=COUNT,
        metavar="N",
        help="Memory for each parsing process.  [default: half the machine's]",
    ),
    click.option("--strict", is_flag=True, help="Count what --ocr off leaves unread as a failure too."),
)

#: All that `parse_documents` takes, except `order`.
document_options = _together(
    reading_options,
    _worker_options,
    click.option("--progress/--no-progress", default=True, help="Show a progress bar on a terminal."),
)

#: For a command whose callers bring the files.
serving_options = _together(_any_file_options, _worker_options)

run_options = _together(
    click.option("--force", is_flag=True, help="Redo files that are already finished."),
    click.option(
        "--executor", type=click.Choice(["local", "ray"]), default="local", show_default=True, help="Where to run."
    ),
    click.option("--ray-address", metavar="ADDRESS", help="A running Ray cluster.  [default: start a local one]"),
)

#: All that `run_batch` takes, except the stage.
batch_options = _together(format_option, order_option, document_options, run_options)


def finish(summary: Summary) -> None:
    """Print the summary, and exit with status 1 if some file or page failed."""
    click.echo(str(summary), err=True)
    if not summary.ok:
        sys.exit(1)
