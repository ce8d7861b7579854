"""The quality table of docs/scans.md, for one OCR engine."""

import argparse
import json
import pickle
import random
from collections import Counter
from pathlib import Path

from PIL import Image, ImageFilter
from score import score_folder, words

from ernie_layout.parser.api import build
from ernie_layout.parser.content import PageContent
from ernie_layout.parser.read.pdf.file import PdfFile
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

SETS = ("scans", "tables", "cases", "funsd")
LONGEST_TABLE_FILE = 3  # pages; the sample of data/tables is the files no longer than this


def scan_of(pdf: Path, folder: Path) -> Path:
    """The file as data/scans has its articles: at 200 dpi, skewed, a little blurred, and JPEG-compressed."""
    target = folder / pdf.name
    if not target.exists():
        chance = random.Random(pdf.name)
        with PdfFile(pdf) as file:
            pages = [file.render(number + 1, 200, grey=True) for number in range(len(file))]
        pages = [page.rotate(chance.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=255) for page in pages]
        first, *others = [page.filter(ImageFilter.GaussianBlur(0.6)) for page in pages]
        folder.mkdir(parents=True, exist_ok=True)
        first.save(target, save_all=True, append_images=others, resolution=200, quality=55)
    return target


def short_table_files(data: Path) -> list[Path]:
    def pages(path: Path) -> int:
        with PdfFile(path) as file:
            return len(file)

    return [path for path in sorted((data / "tables").glob("*.pdf")) if pages(path) <= LONGEST_TABLE_FILE]


def read(path: Path, settings: Settings, folder: Path, reuse: bool) -> list[PageContent]:
    kept = folder / f"{path.name}.pkl"
    if not (reuse and kept.exists()):
        folder.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(list(read_pages(path, settings))))
    return pickle.loads(kept.read_bytes())


def score_files(truth: Path, contents: dict[str, list[PageContent]], folder: Path) -> dict[str, dict[str, float]]:
    """The scores of these files alone."""
    sample = folder / "truth"
    sample.mkdir(parents=True, exist_ok=True)
    for old in sample.iterdir():
        old.unlink()
    for name, pages in contents.items():
        (folder / f"{name}.md").write_text(build(pages).to_markdown(), encoding="utf-8")
        label = f"{Path(name).stem}.truth.json"
        (sample / label).write_bytes((truth / label).read_bytes())
    return score_folder(sample, folder)


def word_counts(image: Path, texts: list[str]) -> tuple[int, int, int]:
    """For a FUNSD form: the words that were read right, that were read, and that are there, wherever they stand."""
    form = json.loads((image.parent.parent / "annotations" / f"{image.stem}.json").read_bytes())["form"]
    truth = Counter(words(" ".join(word["text"] for entity in form for word in entity["words"])))
    found = Counter(words(" ".join(texts)))
    return (truth & found).total(), found.total(), truth.total()


def word_f1(counts: list[tuple[int, int, int]]) -> float:
    right, found, wanted = map(sum, zip(*counts, strict=True))
    return 2 * right / (found + wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--ocr", choices=("paddleocr", "tesseract"), required=True)
    parser.add_argument("--ocr-models", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    parser.add_argument("--reuse", action="store_true", help="lay out the words of an earlier run again")
    options = parser.parse_args()
    data, settings = options.data, Settings(ocr=options.ocr, ocr_models=options.ocr_models, threads=1)
    for name in options.sets:
        folder = options.output / f"{name}-{options.ocr}"
        if name == "tables":
            paths = [scan_of(pdf, options.output / "table-scans") for pdf in short_table_files(data)[:: options.every]]
        else:
            files = (data / "funsd/testing_data/images" if name == "funsd" else data / name).iterdir()
            paths = sorted(path for path in files if path.suffix != ".json")[:: options.every]
        contents = {path.name: read(path, settings, folder, options.reuse) for path in paths}
        if name == "funsd":
            scores = {"mean": {"word_f1": word_f1([word_counts(path, contents[path.name][0].texts) for path in paths])}}
        else:
            scores = score_files(data / name, contents, folder)
        for file, row in scores.items():
            label = f"{name}, {len(paths)} files" if file == "mean" else f"  {file}"
            print(f"{label:40}", *(f"{metric} {value:.3f}" for metric, value in row.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()
