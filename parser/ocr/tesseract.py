"""Tesseract, run as a program."""

import io
import os
import shutil
import subprocess
from itertools import groupby, pairwise

from PIL import Image

from ..errors import ParseError
from .languages import tesseract_languages
from .protocol import OcrWord, Unavailable

INSTALL = "apt install tesseract-ocr, or brew install tesseract"
PAGE, BLOCK = "3", "6"  # page segmentation modes
LOWEST_PAGE = 200  # pixels


class Tesseract:
    name = "tesseract"

    def __init__(self, lang: str) -> None:
        if not shutil.which("tesseract"):
            raise Unavailable(f"Tesseract is not installed ({INSTALL})")
        languages = tesseract_languages(lang)
        heading, *installed = _run(["--list-langs"]).splitlines() or [""]
        for language in languages:
            if language not in installed:
                package = f"tesseract-ocr-{language.replace('_', '-')}"
                raise Unavailable(f"Tesseract has no language {language!r} (apt install {package})")
        self._languages = "+".join(languages)
        folder = heading.partition('"')[2].rpartition('"')[0]
        #: The program and its models.
        self.files = [shutil.which("tesseract"), *(os.path.join(folder, f"{own}.traineddata") for own in languages)]

    def read(self, image: Image.Image) -> list[list[OcrWord]]:
        # Its layout analysis finds nothing in a strip or among a few lone words, which it reads well as one block.
        return (image.height >= LOWEST_PAGE and self._read(image, PAGE)) or self._read(image, BLOCK)

    def _read(self, image: Image.Image, segmentation: str) -> list[list[OcrWord]]:
        picture = io.BytesIO()
        image.save(picture, "PPM")
        options = ["-l", self._languages, "--psm", segmentation, "-c", "tessedit_create_tsv=1"]
        rows = [row.split("\t") for row in _run(["stdin", "stdout", *options], picture.getvalue()).split("\n")]
        words = [row for row in rows if row[0] == "5" and row[-1].strip()]
        return [_line(list(line)) for _, line in groupby(words, key=lambda row: row[2:5])]


def _line(rows: list[list[str]]) -> list[OcrWord]:
    words = []
    for row in rows:
        left, top, width, height, confidence = map(float, row[6:11])
        words.append(OcrWord(row[11].strip(), (left, top, left + width, top + height), confidence / 100))
    # It reads lines that run up or down the page too, and does not say so.
    first, last = words[0].box, words[-1].box
    width, height = max(first[2], last[2]) - min(first[0], last[0]), max(first[3], last[3]) - min(first[1], last[1])
    if height > 1.5 * width and sum(len(word.text) for word in words) > 3:
        angle = 90 if last[1] > first[1] else 270
        return [word._replace(angle=angle) for word in words]
    for n, (word, following) in enumerate(pairwise(words)):
        x0, y0, x1, y1 = word.box
        if x0 < following.box[0] < x1:  # now and then a box runs on over the rest of its line
            words[n] = word._replace(box=(x0, y0, max(following.box[0] - (y1 - y0) / 4, x0 + 1), y1))
    return words


def _run(arguments: list[str], picture: bytes = b"") -> str:
    # Its OpenMP threads spend more time waiting for each other than they save.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(["tesseract", *arguments], input=picture, capture_output=True, env=environment)
    if done.returncode:
        raise ParseError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()[-300:]}")
    return done.stdout.decode(errors="replace")
