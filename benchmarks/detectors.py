"""The detector table of docs/scans.md: quality and CPU time on one core, beside plain geometry on the same files."""

import argparse
from collections import defaultdict
from pathlib import Path

from scans import scan_of, score_files, short_table_files
from scans_speed import timed

from ernie_layout.parser.api import build
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

SETS = ("tables", "table-scans", "articles")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("layouts", nargs="+", metavar="LAYOUT", help="as for --layout")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    options = parser.parse_args()
    for name in options.sets:
        truth = options.data / ("articles" if name == "articles" else "tables")
        paths = sorted(truth.glob("*.pdf")) if name == "articles" else short_table_files(options.data)
        paths = paths[:: options.every]
        if name == "table-scans":
            paths = [scan_of(path, options.output / name) for path in paths]
        seconds: dict[str, float] = defaultdict(float)
        for layout in (None, *options.layouts):
            label = (layout or "geometry").partition(":")[0]
            settings = Settings(ocr="tesseract", layout=layout, threads=1)
            build(read_pages(Path(__file__).parents[1] / "examples/table.pdf", settings))  # loads the models
            with timed(seconds, label):
                contents = {path.name: list(read_pages(path, settings)) for path in paths}
                pages = sum(len(build(pages).pages) for pages in contents.values())
            scores = score_files(truth, contents, options.output / f"{name}-{label}")["mean"]
            row = [f"{metric} {value:.3f}" for metric, value in scores.items()]
            print(f"{name}, {pages} pages, {label}:", *row, f"{seconds[label] / pages:.3f} s a page", flush=True)


if __name__ == "__main__":
    main()
