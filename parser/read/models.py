"""Chooses the OCR engine and the layout detector, and loads each once in a process."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..content import Floats, Region
from ..detect.protocol import LayoutDetector, split_name
from ..document import Box
from ..geometry.arrays import as_array
from ..ocr.protocol import OcrEngine, Unavailable
from ..settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

_in_use = threading.Lock()
_loaded: dict[tuple[object, ...], Any] = {}


def usable_threads(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(settings.threads or cores, cores)


def engine_for(settings: Settings) -> OcrEngine:
    if not isinstance(settings.ocr, str):
        return settings.ocr
    folder = None if settings.ocr_models is None else Path(settings.ocr_models).absolute()
    return _once(_load_engine, settings.ocr, settings.lang, folder, usable_threads(settings))


def detector_for(settings: Settings) -> LayoutDetector | None:
    layout = settings.layout
    return _once(_load_detector, layout, usable_threads(settings)) if isinstance(layout, str) else layout


def find_regions(image: "Image", to_frame: Callable[[Floats], Floats], settings: Settings) -> tuple[Region, ...]:
    """`to_frame` takes boxes from the image's pixels to the page's working frame."""
    detector = detector_for(settings)
    with _in_use:
        regions = detector.detect(image) if detector else ()
    boxes = to_frame(as_array(region[1] for region in regions)).tolist()
    return tuple(Region(kind, Box(*box), score) for (kind, _, score), box in zip(regions, boxes, strict=True))


def _once(load: Callable[..., Any], *arguments: object) -> Any:
    """A failure is remembered too, so that the hub is not asked for every page."""
    with _in_use:
        if arguments not in _loaded:
            try:
                _loaded[arguments] = load(*arguments)
            except Unavailable as error:
                _loaded[arguments] = str(error)
    if isinstance(_loaded[arguments], str):
        raise Unavailable(_loaded[arguments])
    return _loaded[arguments]


def choose_engine(choice: str, lang: str, folder: Path | None) -> str:
    """The name of the engine that can be had, with its weights on disk. No model is loaded."""
    from ..ocr.paddle_models import choose_models
    from ..ocr.tesseract import Tesseract

    causes = []
    if choice != "tesseract":
        try:
            choose_models(folder, lang)
        except Unavailable as error:
            if choice == "paddleocr" or folder:
                raise
            causes.append(str(error))
        else:
            return "paddleocr"
    try:
        Tesseract(lang)
    except Unavailable as error:
        raise Unavailable("OCR is needed, but " + ", and ".join([*causes, str(error)])) from error
    if causes:
        logging.getLogger("ernie_layout").warning("%s. Using Tesseract.", causes[0])
    return "tesseract"


def _load_engine(choice: str, lang: str, folder: Path | None, threads: int) -> OcrEngine:
    from ..ocr.paddle import PaddleOcr
    from ..ocr.tesseract import Tesseract

    name = choose_engine(choice, lang, folder)
    return PaddleOcr(lang, folder, threads) if name == "paddleocr" else Tesseract(lang)


def _load_detector(choice: str, threads: int) -> LayoutDetector:
    from ..detect.detectron import Detectron
    from ..detect.doclayout import DocLayout
    from ..detect.table_transformer import TableTransformer

    name, place = split_name(choice)
    folder = None if place is None else Path(place).expanduser()
    if folder and not folder.is_dir():
        raise Unavailable(f"the {name} model's folder {folder} does not exist")
    kinds: dict[str, Any] = {"table-transformer": TableTransformer, "pp-doclayout": DocLayout, "detectron2": Detectron}
    return kinds[name](folder, threads)
