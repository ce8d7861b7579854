"""Adapters: what a fixed text encoder has to learn to use layout, small enough to ship."""

import json
import os
from typing import Any, NamedTuple, Self, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import parametrize

from .pretrained import ErnieLayoutPreTrainedModel

FILE = "adapter.safetensors"
FORMAT_VERSION = 1
#: A layout table is interpolated between this many rows, so that what is learned at one place holds near it.
KNOTS = 65
_LAYOUT_TABLES = [f"ernie_layout.embeddings.{axis}_position_embeddings" for axis in "xywh"]
_TRAINED_WHOLE = (".relative", ".token_type_embeddings.")
Model = TypeVar("Model", bound=nn.Module)


class Adapter(NamedTuple):
    #: The text model that it belongs to.
    base: str
    #: Those of the config that differ from a plain warm start's.
    settings: dict[str, Any]
    tensors: dict[str, Tensor]

    def save(self, path: str | os.PathLike[str]) -> None:
        facts = {"version": FORMAT_VERSION, "base": self.base, "settings": self.settings}
        tensors = {name: tensor.detach().half().contiguous() for name, tensor in self.tensors.items()}
        save_file(tensors, path, {"adapter": json.dumps(facts)})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with safe_open(path, "pt") as file:
            facts = json.loads(file.metadata()["adapter"])
            if facts["version"] > FORMAT_VERSION:
                raise ValueError(f"{path} has format {facts['version']}: it needs a newer ernie-layout")
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        return cls(facts["base"], facts["settings"], tensors)

    @torch.no_grad()
    def merge_into(self, model: Model) -> Model:
        """Adds the adapter into the weights of a warm start, which stays an ordinary model to run, train or save."""
        weights = dict(model.named_parameters(prefix="" if hasattr(model, "ernie_layout") else "ernie_layout"))
        for name, tensor in self.tensors.items():
            if name.endswith(".up"):
                layer = name.removesuffix(".up")
                weights[f"{layer}.weight"].addmm_(tensor, self.tensors[f"{layer}.down"])
            elif name.endswith(".knots"):
                table = weights[name.replace(".parametrizations.weight.0.knots", ".weight")]
                table.add_(_interpolated(tensor, len(table)))
            elif not name.endswith(".down") and (name in weights or not name.startswith("qa_outputs.")):
                weights[name].copy_(tensor)
        return model


def make_trainable(model: ErnieLayoutPreTrainedModel, rank: int) -> dict[str, nn.Parameter]:
    """Fixes the text encoder and adds an adapter that changes nothing yet. Returns its tensors, to be trained."""
    for name, parameter in model.named_parameters():
        is_head = not name.startswith("ernie_layout.")
        parameter.requires_grad_(is_head or any(part in name for part in _TRAINED_WHOLE))
    for name in _LAYOUT_TABLES:
        parametrize.register_parametrization(model.get_submodule(name), "weight", _Knots(model.config.hidden_size))
    for layer in model.get_submodule("ernie_layout.encoder").modules():
        if rank and isinstance(layer, nn.Linear):
            layer.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
            layer.up = nn.Parameter(torch.zeros(layer.out_features, rank))
            # Beside the weight and not within it, so that no gradient of the weight's size is computed.
            layer.register_forward_hook(_add_low_rank)
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def _add_low_rank(layer: Any, inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
    return output + F.linear(F.linear(inputs[0], layer.down), layer.up)


class _Knots(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.knots = nn.Parameter(torch.zeros(KNOTS, width))

    def forward(self, table: Tensor) -> Tensor:
        return table + _interpolated(self.knots, len(table))


def _interpolated(knots: Tensor, rows: int) -> Tensor:
    """Knots lie closer together near zero, where the heights and widths of words are."""
    places = torch.linspace(0, 1, rows, device=knots.device) ** 0.5 * (len(knots) - 1)
    return (1 - (places[:, None] - torch.arange(len(knots), device=knots.device)).abs()).clamp(min=0) @ knots
