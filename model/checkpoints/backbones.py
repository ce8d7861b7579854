"""The stem and second block of a trained ResNet, named as `VisualEncoder` names them."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, ResNetModel

from .arrays import load_arrays

#: Detectron2's defaults, for BGR values in 0..255. Its checkpoints do not store them.
DETECTRON2_MEAN = (103.53, 116.28, 123.675)
DETECTRON2_STD = (1.0, 1.0, 1.0)
_PARTS = ("weight", "scale", "bias", "mean", "variance")


def convert(source: str | os.PathLike[str]) -> dict[str, Tensor]:
    """`source` is a Detectron2 checkpoint (.pkl or .pth), or the hub id or folder of a transformers ResNet."""
    path = Path(source)
    return _detectron2(path) if path.is_file() or path.suffix in (".pkl", ".pth") else _transformers(source)


def convolutions() -> Iterator[tuple[str, int | None, int | None]]:
    """Our name for each convolution, its block (None for the stem) and its place there (None for the shortcut)."""
    yield "stem", None, None
    yield "blocks.0.shortcut", 0, None
    for block in range(3):
        for place in range(3):
            yield f"blocks.{block}.convs.{place}", block, place


def renamed(weights: Mapping[str, Any], ours: str, theirs: list[str], source: object) -> dict[str, Tensor]:
    """One ConvNorm. `theirs` names its kernel and the norm's weight, bias, mean and variance."""
    if missing := [key for key in theirs if key not in weights]:
        raise ValueError(f"{source} has no ResNet-50 stem and res2: {missing[0]} is missing")
    return {f"{ours}.{part}": torch.as_tensor(weights[key]).float() for part, key in zip(_PARTS, theirs, strict=True)}


def _transformers(name: str | os.PathLike[str]) -> dict[str, Tensor]:
    config = AutoConfig.from_pretrained(name)
    if config.model_type != "resnet" or config.layer_type != "bottleneck" or config.downsample_in_first_stage:
        raise ValueError(f"{name} is not a ResNet of bottleneck blocks, such as microsoft/resnet-50")
    weights = ResNetModel.from_pretrained(name).state_dict()
    converted: dict[str, Tensor] = {}
    for ours, block, place in convolutions():
        within = "shortcut" if place is None else f"layer.{place}"
        prefix = "embedder.embedder" if block is None else f"encoder.stages.0.layers.{block}.{within}"
        norm = [f"{prefix}.normalization.{part}" for part in ("weight", "bias", "running_mean", "running_var")]
        converted |= renamed(weights, ours, [f"{prefix}.convolution.weight", *norm], name)
    return converted


def _detectron2(path: Path) -> dict[str, Tensor]:
    content = load_arrays(path) if path.suffix == ".pkl" else torch.load(path, map_location="cpu", weights_only=True)
    weights = {
        key.removeprefix("module.").removeprefix("backbone.").removeprefix("bottom_up."): value
        for key, value in content.get("model", content).items()
    }
    converted: dict[str, Tensor] = {}
    for ours, block, place in convolutions():
        within = "shortcut" if place is None else f"conv{place + 1}"
        prefix = "stem.conv1" if block is None else f"res2.{block}.{within}"
        norm = [f"{prefix}.norm.{part}" for part in ("weight", "bias", "running_mean", "running_var")]
        converted |= renamed(weights, ours, [f"{prefix}.weight", *norm], path)
    # Detectron2 reads BGR and we read RGB.
    converted["stem.weight"] = converted["stem.weight"].flip(1)
    for name, default in ("pixel_mean", DETECTRON2_MEAN), ("pixel_std", DETECTRON2_STD):
        converted[name] = torch.as_tensor(weights.get(name, default)).float().reshape(3, 1, 1).flip(0)
    return converted
