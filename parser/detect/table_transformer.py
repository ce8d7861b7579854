"""Microsoft's Table Transformer: one model finds the tables, and another their rows, columns and merged cells."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..content import Region
from ..document import Box
from ..geometry.boxes import shared_part
from ..ocr.protocol import Unavailable
from .labels import to_regions

#: Each model's repository on the hub, and its commit.
MODELS = {
    "detection": ("microsoft/table-transformer-detection", "2357cbe2b5a5d1c03e54f32764f06058933b65ab"),
    "structure": (
        "microsoft/table-transformer-structure-recognition-v1.1-all",
        "7587a7ef111d9dcbf8ac695f1376ab7014340a0c",
    ),
}
SIDE = 800  # pixels along the longer side, for both models
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
LEAST_SCORE = 0.5
PADDING = 0.012  # share of the page's longer side that is kept around a table

RESNET_18 = {
    "model_type": "resnet",
    "layer_type": "basic",
    "depths": [2, 2, 2, 2],
    "hidden_sizes": [64, 128, 256, 512],
    "out_indices": [1, 2, 3, 4],
}
_PARTS = {"conv": "convolution", "bn": "normalization", "0": "convolution", "1": "normalization"}


class TableTransformer:
    """`folder` holds the two models as detection/ and structure/. Without it they come from the hub."""

    def __init__(self, folder: Path | None, threads: int) -> None:
        try:
            import torch
            import transformers  # noqa: F401
        except ImportError as error:
            raise Unavailable("Table Transformer needs torch: pip install 'ernie-layout[model]'") from error
        torch.set_num_threads(threads)
        self._detection, self._structure = (_load(name, folder) for name in MODELS)

    def detect(self, image: Image.Image) -> list[Region]:
        regions = []
        for label, box, score in _predict(self._detection, image):
            table = to_regions([(label, box, score)])[0]
            parts = self._parts(image, table.box) if label == "table" else []  # a sideways table's rows are not rows
            # The second model sees the table larger, and draws its outline better.
            outline = max((part for part in parts if part.kind == "table"), key=lambda part: part.score, default=table)
            regions += [table._replace(box=outline.box), *(part for part in parts if part.kind != "table")]
        return regions

    def _parts(self, image: Image.Image, table: Box) -> list[Region]:
        padded = np.add(table, np.array([-1, -1, 1, 1]) * PADDING * max(image.size)).clip(0, image.size * 2)
        x0, y0, x1, y1 = padded.round().astype(int).tolist()
        found = _predict(self._structure, image.crop((x0, y0, x1, y1)))
        return _without_doubles(to_regions((name, np.add(box, (x0, y0) * 2).tolist(), p) for name, box, p in found))


def _predict(model: Any, image: Image.Image) -> list[tuple[str, list[float], float]]:
    import torch

    width, height = (max(round(side * SIDE / max(image.size)), 32) for side in image.size)
    pixels = (np.asarray(image.resize((width, height), Image.Resampling.BILINEAR)) / 255 - MEAN) / DEVIATION
    with torch.inference_mode():
        output = model(pixel_values=torch.from_numpy(pixels).float().permute(2, 0, 1)[None])
    scores, classes = output.logits[0].softmax(-1)[:, :-1].max(-1)  # the last class is "no object"
    centres, sides = output.pred_boxes[0].split(2, -1)
    boxes = torch.cat([centres - sides / 2, centres + sides / 2], -1) * torch.tensor(image.size * 2)
    found = zip(classes.tolist(), boxes.tolist(), scores.tolist(), strict=True)
    return [(model.config.id2label[number], box, score) for number, box, score in found if score > LEAST_SCORE]


def _without_doubles(regions: list[Region]) -> list[Region]:
    """Of two rows or columns in much the same place, the surer one."""
    kept: list[Region] = []
    for region in sorted(regions, key=lambda region: -region.score):
        if not any(other.kind == region.kind and shared_part(other.box, region.box) > 0.5 for other in kept):
            kept.append(region)
    return kept


def _load(name: str, folder: Path | None) -> Any:
    """Both have a ResNet-18. The detection model's is saved for timm, and is read into transformers' own."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file
    from transformers import TableTransformerConfig, TableTransformerForObjectDetection

    repository, commit = MODELS[name]

    def locate(file: str) -> str:
        return str(folder / name / file) if folder else hf_hub_download(repository, file, revision=commit)

    try:
        config = json.loads(Path(locate("config.json")).read_bytes())
        saved = load_file(locate("model.safetensors"))
    except Exception as error:
        place = folder / name if folder else repository
        raise Unavailable(f"Table Transformer cannot be loaded from {place}: {error}") from error
    config |= {"backbone": None, "backbone_config": dict(RESNET_18), "dilation": False}
    model = TableTransformerForObjectDetection(TableTransformerConfig(**config))
    model.load_state_dict({_from_timm(key): value for key, value in saved.items() if "num_batches" not in key})
    return model.eval()


def _from_timm(key: str) -> str:
    key = re.sub(r"(?<=conv_encoder\.model\.)(conv|bn)1", lambda m: f"embedder.embedder.{_PARTS[m[1]]}", key)
    key = re.sub(r"\.layer(\d)\.", lambda m: f".encoder.stages.{int(m[1]) - 1}.layers.", key)
    key = re.sub(r"\.(conv|bn)(\d)\.", lambda m: f".layer.{int(m[2]) - 1}.{_PARTS[m[1]]}.", key)
    return re.sub(r"\.downsample\.(\d)\.", lambda m: f".shortcut.{_PARTS[m[1]]}.", key)
