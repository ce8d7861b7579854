"""Each typesetter turns source files into PDFs beside them."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from . import as_html, as_odf, as_tex, as_typst
from .tree import Source

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Typesetter(NamedTuple):
    suffix: str
    write: Callable[[Source], str]
    run: Callable[[list[Path]], None]


def _chromium(paths: list[Path]) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS).new_page()
        for path in paths:
            page.goto(path.resolve().as_uri())
            page.pdf(path=path.with_suffix(".pdf"), prefer_css_page_size=True, tagged=True, outline=True)


def _typst(paths: list[Path]) -> None:
    import typst

    fonts = typst.Fonts()
    for path in paths:
        typst.compile(str(path), output=str(path.with_suffix(".pdf")), font_paths=fonts)


def _tex(paths: list[Path]) -> None:
    for path in paths:
        subprocess.run(["pdflatex", "-interaction=batchmode", path.name], cwd=path.parent, capture_output=True)
        for suffix in (".aux", ".log"):
            os.remove(path.with_suffix(suffix))


def _libreoffice(paths: list[Path]) -> None:
    export = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
    with TemporaryDirectory() as profile:  # so that several can run at once
        command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", export]
        subprocess.run([*command, *(path.name for path in paths)], cwd=paths[0].parent, capture_output=True, check=True)


TYPESETTERS = {
    "chromium": Typesetter(".html", as_html.write, _chromium),
    "typst": Typesetter(".typ", as_typst.write, _typst),
    "libreoffice": Typesetter(".fodt", as_odf.write, _libreoffice),
    "tex": Typesetter(".tex", as_tex.write, _tex),
}
