"""The model that a run starts from, and which of its weights train at what rate."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.checkpoints.released import stored_config
from ernie_layout.model.loading import load_model, load_processor, trained_attention
from ernie_layout.model.pretrained import DEFAULT_VISUAL

from ...training.trainer import ParameterGroup
from ..errors import TaskError
from ..kinds import Task
from ..models import resolve
from .recipe import Recipe

_LAYOUT_TABLES = tuple(f".{axis}_position_embeddings." for axis in "xywh")


def initial_model(task: Task, recipe: Recipe) -> tuple[Any, ErnieLayoutProcessor, set[str]]:
    """Also the names of the weights that nothing has trained yet."""
    chosen = {"attention": recipe.attention, "attention_probs_dropout_prob": recipe.attention_dropout}
    settings: dict[str, Any] = {key: value for key, value in chosen.items() if value is not None}
    name, outputs = resolve(recipe.model), dict(enumerate(task.outputs()))
    torch.manual_seed(recipe.seed)
    try:
        processor, earlier = load_processor(name), stored_config(name).get("id2label", {})
        if own := trained_attention(name):
            settings["ignore_mismatched_sizes"] = True  # the head of an earlier task
        elif not recipe.asking:
            processor.question_first, processor.separator_box, settings["keep_head"] = False, 0, False
        model = load_model(
            task.head,
            name,
            visual=DEFAULT_VISUAL if recipe.images else None,
            id2label=outputs,
            label2id={label: number for number, label in outputs.items()},
            **settings,
        )
    except (OSError, ValueError) as error:
        raise TaskError(f"cannot load the model {recipe.model}: {error}") from error
    if own and hasattr(model, "classifier") and earlier != {str(number): label for number, label in outputs.items()}:
        nn.init.normal_(model.classifier.weight, std=model.config.initializer_range)
        nn.init.zeros_(model.classifier.bias)
    untrained = _untrained(model, bool(recipe.images) and not model.config.trained_with_images)
    if recipe.images is not None:
        model.config.trained_with_images = recipe.images
    return model.float(), processor, untrained


def _untrained(model: Any, first_images: bool) -> set[str]:
    """Layout tables and relative terms start at zero, and a first image meets a random projection."""
    weights = dict(model.named_parameters())
    names = {n for n, w in weights.items() if any(part in n for part in (*_LAYOUT_TABLES, ".relative")) and not w.any()}
    if first_images:
        parts = ".visual_embeddings.", *[".visual."] * model.ernie_layout.visual.is_random
        names |= {name for name in weights if any(part in name for part in parts)}
    return names


def freeze(model: Any, layers: int | None, untrained: Collection[str], resumed: Collection[str]) -> nn.ModuleList:
    """Returns the frozen parts, within which `untrained` weights still train. A resumed run names what it trained."""
    encoder = model.ernie_layout
    lowest = list(encoder.encoder.layer)[: layers or 0]
    frozen = nn.ModuleList([] if layers is None else [encoder.embeddings, *lowest])
    if layers or not model.config.trained_with_images:
        frozen.extend([encoder.visual, encoder.visual_embeddings])
    frozen.requires_grad_(False)
    for name, parameter in model.named_parameters():
        parameter.requires_grad_(name in resumed if resumed else parameter.requires_grad or name in untrained)
    if not any(parameter.requires_grad for parameter in frozen.parameters()):
        for layer in lowest:
            layer.forward = partial(_without_gradients, layer.forward)
    return frozen


@torch.no_grad()
def _without_gradients(forward: Callable[..., Any], hidden: Tensor, this: Any, *shared: Tensor) -> Any:
    """The relative tables, which all layers share, would draw the backward pass through the frozen ones.

    They are detached too, or torch 2.7's autocast would hand the later layers the copy that it made here.
    """
    return forward(hidden, this, *(tensor.detach() for tensor in shared))


def parameter_groups(parameters: dict[str, nn.Parameter], recipe: Recipe) -> list[ParameterGroup]:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    warm_start = trained_attention(resolve(recipe.model)) is None
    for name, parameter in parameters.items():
        peak = recipe.learning_rate
        if warm_start and ".relative_bias" in name:
            peak *= recipe.bias_boost
        elif (warm_start and ".relative" in name) or not (name.startswith("ernie_layout.") or recipe.asking):
            peak *= recipe.boost
        groups.setdefault((peak, recipe.weight_decay if parameter.ndim > 1 else 0), []).append(parameter)
    return [ParameterGroup(members, peak, decay) for (peak, decay), members in groups.items()]
