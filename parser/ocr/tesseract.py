"""Tesseract, run as a program."""

import os
import re
import shutil
import weakref
from contextlib import ExitStack, suppress
from itertools import groupby, pairwise
from subprocess import PIPE, Popen, run
from tempfile import TemporaryDirectory, TemporaryFile

from PIL import Image

from ..errors import ParseError
from .languages import tesseract_languages
from .protocol import OcrWord, Unavailable

INSTALL = "apt install tesseract-ocr, or brew install tesseract"
PAGE, BLOCK = "3", "6"  # page segmentation modes
PAGE_ROW, WORD_ROW = "1", "5"  # levels in its TSV
LOWEST_PAGE = 200  # pixels


class Tesseract:
    name = "tesseract"

    def __init__(self, lang: str) -> None:
        if not shutil.which("tesseract"):
            raise Unavailable(f"Tesseract is not installed ({INSTALL})")
        languages = tesseract_languages(lang)
        heading, *installed = _told("--list-langs").splitlines() or [""]
        for language in languages:
            if language not in installed:
                package = f"tesseract-ocr-{language.replace('_', '-')}"
                raise Unavailable(f"Tesseract has no language {language!r} (apt install {package})")
        self._languages = "+".join(languages)
        #: Before version 5 it holds its output back until it ends.
        self._stays_running = not re.match(r"tesseract v?[34]\.", _told("--version"))
        #: By segmentation. Each thread that reads takes one.
        self._idle: dict[str, list[_Program]] = {PAGE: [], BLOCK: []}
        folder = heading.partition('"')[2].rpartition('"')[0]
        #: The program and its models.
        self.files = [shutil.which("tesseract"), *(os.path.join(folder, f"{own}.traineddata") for own in languages)]

    def read(self, image: Image.Image) -> list[list[OcrWord]]:
        # Its layout analysis finds nothing in a strip or among a few lone words, which it reads well as one block.
        return (image.height >= LOWEST_PAGE and self._read(image, PAGE)) or self._read(image, BLOCK)

    def _read(self, image: Image.Image, segmentation: str) -> list[list[OcrWord]]:
        program = self._take(segmentation)
        try:
            words = [
                row for row in program.rows(image, not self._stays_running) if row[0] == WORD_ROW and row[-1].strip()
            ]
        except BaseException:
            program.stop()
            raise
        self._idle[segmentation].extend([program] * self._stays_running)
        return [_line(list(line)) for _, line in groupby(words, key=lambda row: row[2:5])]

    def _take(self, segmentation: str) -> "_Program":
        with suppress(IndexError):
            if (program := self._idle[segmentation].pop()).is_running:
                return program
        return _Program(["-l", self._languages, "--psm", segmentation])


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


class _Program:
    """Stays running, as it takes longer to start than to read a small picture. It is given the names of files."""

    def __init__(self, options: list[str]) -> None:
        # Its older engine would learn from one picture for the next.
        settings = (
            "stream_filelist=1",
            "tessedit_create_tsv=1",
            "classify_enable_learning=0",
            "tessedit_enable_doc_dict=0",
        )
        command = ["tesseract", "stdin", "stdout", *options, *(part for own in settings for part in ("-c", own))]
        # Its OpenMP threads spend more time waiting for each other than they save.
        environment, held = os.environ | {"OMP_THREAD_LIMIT": "1"}, ExitStack()
        self._errors = held.enter_context(TemporaryFile())  # noqa: SIM115 (closed with the process)
        self._process = held.enter_context(
            Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._errors, env=environment)
        )
        held.callback(self._process.kill)
        self.stop = weakref.finalize(self, held.close)

    @property
    def is_running(self) -> bool:
        """False too in a fork of the process that started it."""
        return self._process.poll() is None

    def rows(self, image: Image.Image, is_last: bool) -> list[list[str]]:
        """Of its TSV. A blank picture follows, whose row for the page shows that there are no more."""
        assert self._process.stdin and self._process.stdout
        with TemporaryDirectory() as folder:
            for name, picture in ("page", image), ("end", Image.new("L", (1, 1), 255)):
                picture.save(path := os.path.join(folder, name), "PPM")
                with suppress(BrokenPipeError):
                    os.write(self._process.stdin.fileno(), os.fsencode(path) + b"\n")
            if is_last:
                self._process.stdin.close()
            rows: list[list[str]] = []
            for line in self._process.stdout:
                row = line.decode(errors="replace").rstrip("\r\n").split("\t")
                if row[0] == PAGE_ROW and rows:
                    return rows
                rows += [row] * row[0].isdigit()
        self._errors.seek(0)
        raise ParseError(f"Tesseract failed: {self._errors.read().decode(errors='replace').strip()[-300:]}")


def _told(option: str) -> str:
    done = run(["tesseract", option], capture_output=True)
    if done.returncode:
        raise ParseError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()[-300:]}")
    return done.stdout.decode(errors="replace")
