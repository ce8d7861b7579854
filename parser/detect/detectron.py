"""A Detectron2 model of the user's own, through layoutparser."""

import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from ..content import Region
from ..ocr.protocol import Unavailable
from .labels import kind_of, to_regions

LEAST_SCORE = 0.5
INSTALL = "conda install -c conda-forge detectron2, then pip install 'ernie-layout[layoutparser]'"


class Detectron:
    """`folder` holds config.yaml, model_final.pth, and labels.json, which lists the names of the classes in order."""

    def __init__(self, folder: Path, threads: int) -> None:
        config, weights, labels = (_one_file(folder, name) for name in ("config.y*ml", "model_final.p*", "labels.json"))
        classes = dict(enumerate(_class_names(labels)))
        if not (find_spec("layoutparser") and find_spec("detectron2")):
            raise Unavailable(f"this detector needs layoutparser and Detectron2: {INSTALL}")
        import torch
        from layoutparser.models import Detectron2LayoutModel

        torch.set_num_threads(threads)
        options = ["MODEL.ROI_HEADS.SCORE_THRESH_TEST", LEAST_SCORE]
        try:
            self._model = Detectron2LayoutModel(str(config), str(weights), classes, options, device="cpu")
        except Exception as error:
            raise Unavailable(f"the Detectron2 model in {folder} cannot be loaded: {error}") from error

    def detect(self, image: Image.Image) -> list[Region]:
        # Detectron2's predictor takes BGR, and layoutparser passes on what it is given.
        blocks = self._model.detect(np.ascontiguousarray(np.asarray(image)[..., ::-1]))
        return to_regions((str(block.type), block.coordinates, block.score) for block in blocks)


def _one_file(folder: Path, pattern: str) -> Path:
    if found := sorted(folder.glob(pattern)):
        return found[0].absolute()
    raise Unavailable(f"{folder} has no {pattern}: a Detectron2 model is config.yaml, model_final.pth and labels.json")


def _class_names(path: Path) -> list[str]:
    try:
        names = json.loads(path.read_bytes())
    except ValueError as error:
        raise Unavailable(f"{path} is not JSON: {error}") from error
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names) and any(map(kind_of, names))):
        raise Unavailable(f'{path} must list the classes in order, as in ["Text", "Title", "List", "Table", "Figure"]')
    return names
