"""The speed table of docs/scans.md: the whole parser beside the bare OCR engine, page by page, on one core.

Times are CPU seconds, with those of child processes, and leave out loading the models. The bare engine is handed the
decoded image; the parser starts from the file and ends with Markdown.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from cpu_time import cpu_seconds
from PIL import Image
from scans import word_counts, word_f1
from score import words

from ernie_layout.parser.api import build
from ernie_layout.parser.ocr.paddle_models import choose_models
from ernie_layout.parser.read.models import engine_for
from ernie_layout.parser.read.pdf.file import PdfFile
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

Reader = Callable[[Image.Image], list[str]]


def bare_tesseract(image: Image.Image) -> list[str]:
    with tempfile.NamedTemporaryFile(suffix=".pgm") as file:
        image.save(file.name)
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        done = subprocess.run(["tesseract", file.name, "stdout"], capture_output=True, env=environment, check=True)
    return done.stdout.decode().split()


def stock_paddleocr(folder: Path | None) -> Reader:
    """The same weights. Its three optional models, for turning and unwarping, are off, which only makes it faster."""
    from paddleocr import PaddleOCR

    (detector, detector_folder), (recogniser, recogniser_folder) = choose_models(folder, "en")
    pipeline = PaddleOCR(
        text_detection_model_name=detector,
        text_detection_model_dir=str(detector_folder),
        text_recognition_model_name=recogniser,
        text_recognition_model_dir=str(recogniser_folder),
        use_doc_orientation_classify=False,
        use_doc_unwarping=False,
        use_textline_orientation=False,
        device="cpu",
        engine="onnxruntime",
        engine_config={"intra_op_num_threads": 1, "inter_op_num_threads": 1},
    )
    return lambda image: pipeline.predict(np.asarray(image.convert("RGB")))[0]["rec_texts"]


@contextmanager
def timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    start = cpu_seconds()
    yield
    seconds[name] += cpu_seconds() - start


def pages(data: Path, name: str, every: int) -> list[tuple[Path, int]]:
    if name == "funsd":
        return [(path, 1) for path in sorted((data / "funsd/testing_data/images").iterdir())][::every]
    found = []
    for path in sorted((data / "scans").glob("*.pdf")):
        with PdfFile(path) as file:
            found += [(path, number + 1) for number in range(len(file))]
    return found[::every]


def image_of(path: Path, number: int) -> Image.Image:
    if path.suffix != ".pdf":
        return Image.open(path).convert("L")
    with PdfFile(path) as file:
        return file.render(number, 199.999, grey=True)  # the scan's own pixels: their count is rounded up


def counts(path: Path, texts: list[str]) -> tuple[int, int, int]:
    """A scanned page's words are compared with the text layer of its original, the article's likeliest page."""
    if path.suffix != ".pdf":
        return word_counts(path, texts)
    with PdfFile(path.parent.parent / "articles" / path.name) as article:
        originals = [Counter(words(" ".join(article.content(n + 1)[0].texts))) for n in range(len(article))]
    found = Counter(words(" ".join(texts)))
    truth = max(originals, key=lambda original: (original & found).total())
    return (truth & found).total(), found.total(), truth.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ocr", choices=("paddleocr", "tesseract"), required=True)
    parser.add_argument("--ocr-models", type=Path)
    parser.add_argument("--sets", nargs="+", choices=("scans", "funsd"), default=("scans", "funsd"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    options = parser.parse_args()
    engine = engine_for(Settings(ocr=options.ocr, ocr_models=options.ocr_models, threads=1))
    bare = bare_tesseract if options.ocr == "tesseract" else stock_paddleocr(options.ocr_models)
    example = Path(__file__).parents[1] / "examples/scan.png"
    build(read_pages(example, Settings(ocr=engine, threads=1))).to_markdown()  # imports, and first allocations
    bare(image_of(example, 1))
    for name in options.sets:
        chosen = pages(options.data, name, options.every)
        seconds, ours, theirs = {"ours": 0.0, "bare": 0.0}, [], []
        for path, number in chosen:
            image = image_of(path, number)
            with timed(seconds, "bare"):
                texts = bare(image)
            with timed(seconds, "ours"):
                document = build(read_pages(path, Settings(ocr=engine, threads=1, pages=[number])))
                document.to_markdown()
            theirs.append(counts(path, texts))
            ours.append(counts(path, [word.text for word in document.pages[0].words]))
        print(
            f"{name}, {len(chosen)} pages, {options.ocr}:",
            f"bare {seconds['bare'] / len(chosen):.2f} s a page, word F1 {word_f1(theirs):.3f};",
            f"parser {seconds['ours'] / len(chosen):.2f} s, word F1 {word_f1(ours):.3f};",
            f"time ratio {seconds['ours'] / seconds['bare']:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
