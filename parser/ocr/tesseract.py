"""Tesseract, run as a program."""

import io
import os
import subprocess
from itertools import groupby

from PIL import Image

from ..errors import ParseError
from .protocol import OcrWord


class Tesseract:
    name = "tesseract"

    def __init__(self, languages: str) -> None:
        self._languages = languages

    def read(self, image: Image.Image) -> list[list[OcrWord]]:
        rows = [row.split("\t") for row in _run(image, "-l", self._languages, "tsv").split("\n")[1:]]
        words = [row for row in rows if row[0] == "5" and row[-1].strip()]
        return [[_word(row) for row in line] for _, line in groupby(words, key=lambda row: row[2:5])]


def _word(row: list[str]) -> OcrWord:
    left, top, width, height, confidence = map(float, row[6:11])
    return OcrWord(row[11].strip(), (left, top, left + width, top + height), confidence / 100)


def _run(image: Image.Image, *arguments: str) -> str:
    picture = io.BytesIO()
    image.save(picture, "PPM")
    # Its OpenMP threads spend more time waiting for each other than they save.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", "stdin", "stdout", *arguments]
    done = subprocess.run(command, input=picture.getvalue(), capture_output=True, env=environment)
    if done.returncode:
        raise ParseError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()[-300:]}")
    return done.stdout.decode(errors="replace")
