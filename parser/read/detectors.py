"""Chooses a layout detector, loads it once in each process, and runs it."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from ..content import Floats, Region
from ..detect.protocol import LayoutDetector, split_name
from ..document import Box
from ..ocr.protocol import Unavailable
from ..settings import Settings
from .engines import usable_threads

_in_use = threading.Lock()


def detector_for(settings: Settings) -> LayoutDetector | None:
    if not isinstance(settings.layout, str):
        return settings.layout
    with _in_use:
        detector = _load(settings.layout, usable_threads(settings))
    if isinstance(detector, str):
        raise Unavailable(detector)
    return detector


def find_regions(image: Image.Image, to_frame: Callable[[Floats], Floats], settings: Settings) -> tuple[Region, ...]:
    """`to_frame` takes boxes from the image's pixels to the page's working frame."""
    detector = detector_for(settings)
    with _in_use:
        regions = detector.detect(image) if detector else ()
    boxes = to_frame(np.array([region[1] for region in regions], float).reshape(-1, 4)).tolist()
    return tuple(Region(kind, Box(*box), score) for (kind, _, score), box in zip(regions, boxes, strict=True))


@cache
def _load(choice: str, threads: int) -> LayoutDetector | str:
    """The detector, or why there is none."""
    name, place = split_name(choice)
    folder = None if place is None else Path(place).expanduser()
    if folder and not folder.is_dir():
        return f"the {name} model's folder {folder} does not exist"
    try:
        if name == "table-transformer":
            from ..detect.table_transformer import TableTransformer

            return TableTransformer(folder, threads)
        if name == "pp-doclayout":
            from ..detect.doclayout import DocLayout

            return DocLayout(folder, threads)
        from ..detect.detectron import Detectron

        assert folder
        return Detectron(folder, threads)
    except Unavailable as error:
        return str(error)
