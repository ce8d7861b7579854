"""Chooses an OCR engine and loads it, once in each process."""

import logging
import os
import threading
from functools import cache
from pathlib import Path

from ..ocr.paddle import PaddleOcr
from ..ocr.protocol import OcrEngine, Unavailable
from ..ocr.tesseract import Tesseract
from ..settings import Settings

_loading = threading.Lock()


def usable_threads(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(settings.threads or cores, cores)


def engine_for(settings: Settings) -> OcrEngine:
    if not isinstance(settings.ocr, str):
        return settings.ocr
    folder = None if settings.ocr_models is None else Path(settings.ocr_models).absolute()
    with _loading:
        engine = _load(settings.ocr, settings.lang, folder, usable_threads(settings))
    if isinstance(engine, str):
        raise Unavailable(engine)
    return engine


@cache
def _load(choice: str, lang: str, folder: Path | None, threads: int) -> OcrEngine | str:
    """The engine, or why there is none: a failure is remembered too, so that the hub is not asked for every page."""
    causes = []
    if choice != "tesseract":
        try:
            return PaddleOcr(lang, folder, threads)
        except Unavailable as error:
            if choice == "paddleocr" or folder:
                return str(error)
            causes.append(str(error))
    try:
        engine = Tesseract(lang)
    except Unavailable as error:
        return "OCR is needed, but " + ", and ".join([*causes, str(error)])
    if causes:
        logging.getLogger("ernie_layout").warning("%s. Using Tesseract.", causes[0])
    return engine
