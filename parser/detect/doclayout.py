"""PaddleOCR's PP-DocLayout, which finds text, titles, captions, figures, tables and more."""

from pathlib import Path

import numpy as np
from PIL import Image

from ..content import Region
from ..ocr import paddle_models
from ..ocr.protocol import Unavailable
from .labels import to_regions

MODEL = "PP-DocLayout_plus-L"


def official_model() -> Path:
    return paddle_models.from_hub(MODEL, "--layout pp-doclayout:FOLDER")


class DocLayout:
    def __init__(self, folder: Path | None, threads: int) -> None:
        paddle_models.require_paddleocr()
        models = paddle_models.models_in(folder) if folder else {MODEL: official_model()}
        name = next((name for name in models if "Layout" in name), None)
        if name is None:
            raise Unavailable(f"{folder} has no PP-DocLayout model, which is an inference.onnx and its inference.yml")
        self._model = paddle_models.load("LayoutDetection", name, models[name], threads)

    def detect(self, image: Image.Image) -> list[Region]:
        (result,) = self._model.predict(np.ascontiguousarray(np.asarray(image)[..., ::-1]), layout_nms=True)  # BGR
        return to_regions((box["label"], box["coordinate"], box["score"]) for box in result["boxes"])
