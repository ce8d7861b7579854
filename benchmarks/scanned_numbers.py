"""How many numbers of SROIE's receipts are misread, and how many of those are reported.

python benchmarks/scanned_numbers.py DATA
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ernie_layout.parser import Box, parse
from ernie_layout.parser.geometry.boxes import holds

_AMOUNT = re.compile(r"\d[\d,]*\.\d\d")


def outcomes(image: Path, lines: Path, ocr: str) -> Iterator[tuple[bool, bool]]:
    """For each word with a digit at the place of a lone amount: whether it is right, and whether it is reported."""
    (page,) = parse(image, ocr=ocr).pages
    reported = [notice.box for notice in page.notices if notice.is_unread and notice.box]
    for *corners, text in (line.split(",", 8) for line in lines.read_text("utf-8").splitlines() if line):
        if _AMOUNT.fullmatch(text):
            area = Box(*map(float, corners[:2] + corners[4:6]))
            for word in page.words:
                middle = (word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2
                if holds(area, *middle) and any(map(str.isdigit, word.text)):
                    yield text in re.findall(r"\d.*\d", word.text), any(holds(box, *middle) for box in reported)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ocr", default="auto")
    parser.add_argument("--every", type=int, default=10, metavar="N", help="take every Nth receipt")
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    images = sorted((options.data / "sroie/img").iterdir())[options.first :: options.every]
    truths = [options.data / "sroie/box" / f"{image.stem}.csv" for image in images]
    counts = Counter(own for pair in zip(images, truths, strict=True) for own in outcomes(*pair, options.ocr))
    print(f"| Amounts on {len(images)} receipts | Not reported | Reported |\n|---|--:|--:|")
    for name, is_right in ("Right", True), ("Wrong", False):
        print(f"| {name} | {counts[is_right, False]} | {counts[is_right, True]} |")


if __name__ == "__main__":
    main()
