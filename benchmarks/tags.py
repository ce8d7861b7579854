"""Scores on generated documents that nothing was fitted on: without their tags, with them, and with some false.

python benchmarks/tags.py --count 220
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from generate import COUNT, generate
from generated.labelled import NO_STRUCTURE
from quality import mean_scores
from score import Scores, read_markdown, score_prose

from ernie_layout.parser.api import build
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

FALSE_SHARE = 0.15
METRICS = ("unbroken", "order", "paragraphs", "headings", "cells")


def scores_in(folder: Path, has_tags: bool) -> Scores:
    """pdfTeX writes no tags, so its files are left out."""
    scores = []
    for path in sorted(folder.glob("*/*.pdf")):
        truth = json.loads(path.with_suffix(".truth.json").read_bytes())
        if truth["typesetter"] != "tex" and len(truth["paragraphs"]) > 1:
            pages = [
                page if has_tags else replace(page, **NO_STRUCTURE) for page in read_pages(path, Settings(ocr="off"))
            ]
            path.with_suffix(".md").write_text(build(pages).to_markdown(), encoding="utf-8")
            scores.append(score_prose(truth, read_markdown(path.with_suffix(".md"))))
    return mean_scores(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=220)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the documents for the next run")
    options = parser.parse_args()
    print("| Tags |", " | ".join(METRICS), "|\n|---|" + "--:|" * len(METRICS))
    with TemporaryDirectory() as scratch:
        for name, share in {"removed": 0.0, "true": 0.0, f"{FALSE_SHARE:.0%} false": FALSE_SHARE}.items():
            if not (folder := (options.keep or Path(scratch)) / str(share)).exists():
                generate(folder, range(COUNT, COUNT + options.count), share)
            scores = scores_in(folder, name != "removed")
            print(f"| {name} |", " | ".join(f"{scores[metric]:.3f}" for metric in METRICS), "|")


if __name__ == "__main__":
    main()
