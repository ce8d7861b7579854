"""PaddleNLP's format, in which ernie-layoutx-base-uncased was released."""

import json
import os
import re
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..configuration import flattened
from ..hub import find_file
from .arrays import load_arrays
from .backbones import renamed

WEIGHTS_FILE = "model_state.pdparams"
_RENAMED = {
    r"^visual_proj\.": "visual_embeddings.projection.",
    r"^visual_LayerNorm\.": "visual_embeddings.LayerNorm.",
    r"^encoder\.rel_pos_bias$": "encoder.relative_bias.p",
    r"^encoder\.rel_pos_([xy])_bias$": r"encoder.relative_bias.\1",
    r"^cls\.predictions\.transform\.": "objectives.mvlm.dense.",
    r"^cls\.predictions\.layer_norm\.": "objectives.mvlm.LayerNorm.",
    r"^cls\.predictions\.decoder_bias$": "objectives.mvlm.bias",
}
_DROPPED = ("visual.backbone.", "embeddings.position_ids", "cls.predictions.decoder_weight")


def stored_config(name: str | os.PathLike[str], **hub: Any) -> dict[str, Any]:
    """A model's settings as they are stored; empty if there are none. Older PaddleNLP exports use the second name."""
    path = find_file(name, "config.json", **hub) or find_file(name, "model_config.json", **hub)
    return {} if path is None else flattened(json.loads(path.read_bytes()))


def convert(name: str | os.PathLike[str], **hub: Any) -> dict[str, Tensor]:
    path = find_file(name, WEIGHTS_FILE, **hub)
    if path is None:
        raise OSError(f"{name} has PaddleNLP's config but no {WEIGHTS_FILE}")
    arrays = {key.removeprefix("ernie_layout."): value for key, value in _arrays(load_arrays(path)).items()}
    weights = {}
    for key, array in arrays.items():
        if key.startswith(_DROPPED):
            continue
        tensor = torch.as_tensor(array)
        if key.endswith(".weight") and tensor.ndim == 2 and not key.startswith("embeddings."):
            tensor = tensor.T.contiguous()  # Paddle stores a linear map as (in, out)
        for theirs, ours in _RENAMED.items():
            key = re.sub(theirs, ours, key)
        weights[key] = tensor
    return weights | {f"visual.{key}": value for key, value in renamed(arrays, _backbone_names, path).items()}


def _backbone_names(block: int | None, place: int | None) -> list[str]:
    within = "short" if place is None else f"conv{place}"
    prefix = "visual.backbone." + ("conv" if block is None else f"res2{'abc'[block]}.{within}")
    norm = [f"{prefix}._batch_norm.{part}" for part in ("weight", "bias", "_mean", "_variance")]
    return [f"{prefix}._conv.weight", *norm]


def _arrays(content: dict[str, Any]) -> dict[str, np.ndarray]:
    """Paddle may store an array as a (name, array) pair, or a large one in flat slices."""
    for key, parts in content.get("UnpackBigParamInfor@@", {}).items():
        content[key] = np.concatenate([content.pop(name) for name in parts["slices"]]).reshape(parts["OriginShape"])
    values = {key: value[1] if isinstance(value, tuple) else value for key, value in content.items()}
    return {key: value for key, value in values.items() if isinstance(value, np.ndarray)}
