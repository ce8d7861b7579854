"""The stem and second block of a trained ResNet, named as `VisualEncoder` names them."""

import os
import pickle
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, ResNetModel

from ..hub import hub_options
from .arrays import load_arrays

#: Detectron2's defaults, for BGR values in 0..255. Its checkpoints do not store them.
DETECTRON2_MEAN = (103.53, 116.28, 123.675)
DETECTRON2_STD = (1.0, 1.0, 1.0)
_PARTS = ("weight", "scale", "bias", "mean", "variance")
_TORCH_NORM = ("weight", "bias", "running_mean", "running_var")
#: Each convolution's block (None for the stem) and its place there (None for the shortcut).
_CONVOLUTIONS = {"stem": (None, None), "blocks.0.shortcut": (0, None)} | {
    f"blocks.{block}.convs.{place}": (block, place) for block in range(3) for place in range(3)
}

#: From a block and a place to another library's names for the kernel and the norm's weight, bias, mean and variance.
Naming = Callable[[int | None, int | None], list[str]]


def convert(source: str | os.PathLike[str], **hub: Any) -> dict[str, Tensor]:
    """`source` is a Detectron2 checkpoint (.pkl or .pth), or the hub id or folder of a transformers ResNet."""
    path = Path(source)
    return _detectron2(path) if path.is_file() or path.suffix in (".pkl", ".pth") else _transformers(source, **hub)


def renamed(weights: Mapping[str, Any], naming: Naming, source: object) -> dict[str, Tensor]:
    converted = {}
    for ours, (block, place) in _CONVOLUTIONS.items():
        for part, key in zip(_PARTS, naming(block, place), strict=True):
            if key not in weights:
                raise ValueError(f"{source} has no ResNet-50 stem and res2: {key} is missing")
            converted[f"{ours}.{part}"] = torch.as_tensor(weights[key]).float()
    # A ResNeXt or a wide ResNet has the same names.
    if (shape := converted["blocks.0.convs.1.weight"].shape)[:2] != (len(converted["stem.weight"]),) * 2:
        raise ValueError(f"{source} has no ResNet-50 stem and res2: its first 3x3 kernel is {tuple(shape)}")
    return converted


def _transformers(name: str | os.PathLike[str], **hub: Any) -> dict[str, Tensor]:
    def naming(block: int | None, place: int | None) -> list[str]:
        within = "shortcut" if place is None else f"layer.{place}"
        prefix = "embedder.embedder" if block is None else f"encoder.stages.0.layers.{block}.{within}"
        return [f"{prefix}.convolution.weight", *(f"{prefix}.normalization.{part}" for part in _TORCH_NORM)]

    hub = hub_options(name, hub)
    config = AutoConfig.from_pretrained(name, **hub)
    if config.model_type != "resnet" or config.layer_type != "bottleneck" or config.downsample_in_first_stage:
        raise ValueError(f"{name} is not a ResNet of bottleneck blocks, such as microsoft/resnet-50")
    return renamed(ResNetModel.from_pretrained(name, **hub).state_dict(), naming, name)


def _detectron2(path: Path) -> dict[str, Tensor]:
    def naming(block: int | None, place: int | None) -> list[str]:
        within = "shortcut" if place is None else f"conv{place + 1}"
        prefix = "stem.conv1" if block is None else f"res2.{block}.{within}"
        return [f"{prefix}.weight", *(f"{prefix}.norm.{part}" for part in _TORCH_NORM)]

    content = load_arrays(path) if path.suffix == ".pkl" else _load_tensors(path)
    weights = {
        key.removeprefix("module.").removeprefix("backbone.").removeprefix("bottom_up."): value
        for key, value in content.get("model", content).items()
    }
    converted = renamed(weights, naming, path)
    # Detectron2 reads BGR and we read RGB.
    converted["stem.weight"] = converted["stem.weight"].flip(1)
    for name, default in ("pixel_mean", DETECTRON2_MEAN), ("pixel_std", DETECTRON2_STD):
        converted[name] = torch.as_tensor(weights.get(name, default)).float().reshape(3, 1, 1).flip(0)
    return converted


def _load_tensors(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            return torch.load(file, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, EOFError, OSError, RuntimeError) as error:
            raise ValueError(f"{path} cannot be loaded: {error}") from error
