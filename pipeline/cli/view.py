"""ernie-layout view"""

from pathlib import Path
from typing import Any

import click
import msgspec

from ..batch import Parsed, parse_documents
from ..files import replacing
from ..tasks import prediction as prediction_file
from ..viewer.html import viewer_html
from ..viewer.pictures import page_picture
from ..viewer.predictions import Finding, place
from .options import finish, order_option, reading_options

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("view")
@click.argument("source", metavar="INPUT", type=FILE)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help=".html or .png")
@click.option("--prediction", type=FILE, help="A .prediction.json of `predict` or `ask`, to show on the pages.")
@click.option("--dpi", type=click.IntRange(20, 600), default=110, show_default=True, help="Resolution of the pages.")
@order_option
@reading_options
def command(source: Path, output: Path, prediction: Path | None, dpi: int, order: str, **options: Any) -> None:
    """Draw a document's blocks, tables, reading order and graph, and say why each block is what it is.

    FILE.html is one file that needs no other. FILE.png is a picture, or FILE-1.png and so on for several pages.
    """
    kind = output.suffix.lower()
    if kind not in (".html", ".htm", ".png"):
        raise click.BadParameter("the name must end in .html or .png", param_hint="--output")
    if output.exists() and output.samefile(source):
        raise click.BadParameter("that would overwrite the input", param_hint="--output")
    predicted = _read_prediction(prediction) if prediction else None
    documents = parse_documents(source, explain=True, **options)
    for parsed in documents:
        findings = place(predicted, parsed.document) if predicted else []
        try:
            if kind == ".png":
                _write_pictures(parsed, output, dpi, findings, order == "raster")
            else:
                _write_html(parsed, output, dpi, findings, order == "raster", predicted.review if predicted else ())
        except OSError as error:
            raise click.ClickException(f"cannot write {output}: {error.strerror or error}") from error
    finish(documents.summary)


def _read_prediction(path: Path) -> prediction_file.Prediction:
    try:
        return prediction_file.load(path.read_bytes())
    except msgspec.DecodeError as error:
        raise click.BadParameter(f"{path} is not a prediction file: {error}", param_hint="--prediction") from error


def _write_html(
    parsed: Parsed, output: Path, dpi: int, findings: list[Finding], raster: bool, review: tuple[str, ...]
) -> None:
    pieces = viewer_html(parsed.name, parsed.document, parsed.page_images(dpi=dpi), findings, raster, review)
    with replacing(output) as unfinished, unfinished.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(pieces)
    click.echo(output)


def _write_pictures(parsed: Parsed, output: Path, dpi: int, findings: list[Finding], raster: bool) -> None:
    document = parsed.document
    for page, image in zip(document.pages, parsed.page_images(dpi=dpi), strict=True):
        path = output if len(document.pages) == 1 else output.with_stem(f"{output.stem}-{page.number}")
        with replacing(path) as unfinished:
            page_picture(page, image, document.edges, findings, raster).save(unfinished)
        click.echo(path)
