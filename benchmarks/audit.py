"""Compares the parser's words with the picture of each page, both ways. It needs no labels.

A line is lost if Tesseract sees it and the output has no words there, or other ones, and the page has no warning of
unread content. A word is a phantom if it is in the output and has no ink under it.

python benchmarks/audit.py FOLDER... --cache DIR
"""

import argparse
import hashlib
import json
import logging
import unicodedata
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2
from PIL import Image
from quality import held_out_of_wide
from rapidfuzz import fuzz

from ernie_layout.parser import Page, ParseError, parse
from ernie_layout.parser.document import FURNITURE, Block
from ernie_layout.parser.ocr.tesseract import Tesseract

DPI, MOST_PIXELS = 200, 12_000_000
SURE, FEWEST_WORDS = 0.8, 3  # a line of body text has so many words that Tesseract is so sure of
MARGIN, LONGEST_HEAD = 0.1, 12  # a share of the page, and words
ALIKE = 60  # of 100, between what Tesseract reads and what the output has in that place
INK = 24  # levels of 255 between the extremes under a word

#: Text, and a box in points.
Seen = tuple[str, list[float]]


class Finding(NamedTuple):
    page: int
    lost: list[str]
    phantoms: list[str]
    is_warned: bool


def seen_lines(image: Image.Image, scale: float, stored: Path) -> list[list[Seen]]:
    if not stored.exists():
        lines = [
            [(word.text, [side / scale for side in word.box]) for word in line if word.confidence > SURE]
            for line in Tesseract("en").read(image.convert("L"))
        ]
        stored.write_text(json.dumps(lines))
    lines = [[word for word in line if len(_letters(word[0])) > 1] for line in json.loads(stored.read_text())]
    return [line for line in lines if len(line) >= FEWEST_WORDS]


def body_lines(pages: list[list[list[Seen]]]) -> list[list[list[Seen]]]:
    """Without the lines that most pages have word for word."""
    counts = Counter(text for lines in pages for text in set(map(_text, lines)))
    return [[line for line in lines if counts[_text(line)] <= max(len(pages) / 2, 1)] for lines in pages]


def lost_lines(page: Page, lines: list[list[Seen]]) -> list[str]:
    words = [word for block in page.blocks if not _is_left_out(block, page) for word in block.words]
    x0, y0, x1, y1 = np.array([word.box for word in words]).reshape(-1, 4).T
    lost = []
    for line in lines:
        missing = 0
        for text, (left, top, right, bottom) in line:
            near = ((x0 < right) & (x1 > left) & (y0 < bottom) & (y1 > top)).nonzero()[0]
            there = _letters("".join(words[n].text for n in sorted(near, key=x0.__getitem__)))
            is_other_script = max(there, default="") >= "\u0370"  # which this Tesseract does not read
            missing += not is_other_script and fuzz.partial_ratio(_letters(text), there) < ALIKE
        if 2 * missing > len(line):
            lost.append(_text(line))
    return lost


def phantom_words(page: Page, image: Image.Image, scale: float) -> list[str]:
    pixels, found = np.asarray(image), []
    for word in [word for block in page.blocks if block.role not in FURNITURE for word in block.words]:
        x0, y0, x1, y1 = (max(round(side * scale), 0) for side in word.box)
        under = pixels[y0 : y1 + 1, x0 : x1 + 1].reshape(-1, 3)
        if _letters(word.text) and (not len(under) or np.ptp(under, axis=0).max() < INK):
            found.append(word.text)
    return found


def _is_left_out(block: Block, page: Page) -> bool:
    """A running head counts as lost too, unless it is short and in the margin."""
    x, y = (block.box.x0 + block.box.x1) / 2 / page.width, (block.box.y0 + block.box.y1) / 2 / page.height
    is_like_a_head = min(x, y, 1 - x, 1 - y) < MARGIN and len(block.words) <= LONGEST_HEAD
    return block.role == "hidden" or (block.role == "running_head" and not is_like_a_head)


def _text(line: list[Seen]) -> str:
    return " ".join(text for text, _ in line)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


def audit_file(path: Path, cache: Path, ocr: str, most_pages: int) -> list[Finding]:
    logging.disable(logging.WARNING)
    name = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    pdf = pypdfium2.PdfDocument(path)
    pdf.init_forms()
    chosen = list(range(1, len(pdf) + 1))[max(len(pdf) - most_pages, 0) // 2 :][:most_pages]
    try:
        pages = parse(path, ocr=ocr, pages=chosen).pages
    except ParseError:
        return [Finding(number, [], [], True) for number in chosen]
    seen, phantoms = [], []
    for page in pages:
        scale = min(DPI / 72, (MOST_PIXELS / (page.width * page.height)) ** 0.5)
        image = pdf[page.number - 1].render(scale=scale).to_pil().convert("RGB")
        seen.append(seen_lines(image, scale, cache / f"{name}-{page.number}.json"))
        phantoms.append(phantom_words(page, image, scale))
    return [
        Finding(page.number, lost_lines(page, lines), own, bool(page.warnings or page.error))
        for page, lines, own in zip(pages, body_lines(seen), phantoms, strict=True)
    ]


def report(folder: Path, findings: dict[Path, list[Finding]], worst: int) -> str:
    """Prints the worst pages, and returns the folder's row of the table."""
    held = held_out_of_wide(folder.parent) if folder.name == "wide" else []
    pages = [(path, own) for path, found in findings.items() for own in found]
    losing = [(path, own) for path, own in pages if own.lost and not own.is_warned]
    haunted = [(path, own) for path, own in pages if own.phantoms]
    for kind, found in ("lost", losing), ("phantoms", haunted):
        for path, own in sorted(found, key=lambda pair: -len(getattr(pair[1], kind)))[:worst]:
            texts = getattr(own, kind)
            shown = "held out, so not shown" if path.stem in held else " / ".join(texts)[:160]
            print(f"{path.name}, page {own.page}: {len(texts)} {kind}: {shown}")
    warned = sum(bool(own.lost) and own.is_warned for _, own in pages)
    return f"| {folder.name} | {len(pages)} | {len(losing)} | {warned} | {len(haunted)} |"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True, help="keeps what Tesseract saw, outside the checkout")
    parser.add_argument("--ocr", default="auto", help="the parser's own engine")
    parser.add_argument("--pages", type=int, default=6, help="the most of each file, from its middle")
    parser.add_argument("--files", type=int, default=100, help="about the most of each folder, evenly spread")
    parser.add_argument("--worst", type=int, default=10, help="how many pages of each folder to show")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args(arguments)
    options.cache.mkdir(parents=True, exist_ok=True)
    audit, rows = partial(audit_file, cache=options.cache, ocr=options.ocr, most_pages=options.pages), []
    with ProcessPoolExecutor(options.workers) as pool:
        for folder in options.folders:
            paths = sorted(folder.rglob("*.pdf"))
            paths = paths[:: max(round(len(paths) / options.files), 1)]
            rows.append(report(folder, dict(zip(paths, pool.map(audit, paths), strict=True)), options.worst))
    print(
        "\n| Set | Pages | Lose a line with no warning | With a warning | Have phantom words |\n|---|--:|--:|--:|--:|"
    )
    print("\n".join(rows))


if __name__ == "__main__":
    main()
