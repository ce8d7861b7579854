"""One way to open whatever a `--model` flag names."""

import os
from typing import Any, TypeVar

from .adapter import FILE as ADAPTER_FILE
from .adapter import Adapter
from .checkpoints import backbones
from .checkpoints.released import stored_config
from .configuration import ErnieLayoutConfig, is_paddlenlp
from .pretrained import DEFAULT_VISUAL, ErnieLayoutPreTrainedModel
from .processing import ErnieLayoutProcessor

RESNET_CHANNELS = 256
Model = TypeVar("Model", bound=ErnieLayoutPreTrainedModel)


def is_checkpoint(name: str | os.PathLike[str]) -> bool:
    """Whether `name` is an ERNIE-Layout model, ours or PaddleNLP's, and not an encoder to start from."""
    stored = stored_config(name)
    if not stored:
        raise OSError(f"{name} is not a model: it has no config.json")
    return stored.get("model_type") == ErnieLayoutConfig.model_type or is_paddlenlp(stored)


def load_adapter(name: str | os.PathLike[str]) -> Adapter | None:
    return Adapter.load(path) if os.path.isfile(path := os.path.join(name, ADAPTER_FILE)) else None


def load_model(
    cls: type[Model], name: str | os.PathLike[str], *, visual: str | None = DEFAULT_VISUAL, **settings: Any
) -> Model:
    """Load an ERNIE-Layout checkpoint or an adapter, or warm-start from any other encoder.

    `visual` is the ResNet for a model that has no trained one.
    """
    if (own := trained_attention(name)) is None:
        return cls.from_encoder(name, visual=visual, **settings)
    if settings.get("attention", own) != own:
        raise ValueError(f"it has {own} attention, which cannot be changed to {settings['attention']}")
    if adapter := load_adapter(name):
        settings.pop("ignore_mismatched_sizes", None)
        return adapter.merge_into(cls.from_encoder(adapter.base, visual=visual, **adapter.settings | settings))
    model = cls.from_pretrained(name, **settings)
    encoder: Any = model.base_model.visual
    # Only a full-sized ResNet has trained weights to take.
    if visual and encoder.is_random and model.config.image_feature_pool_shape[2] == RESNET_CHANNELS:
        encoder.load_state_dict(backbones.convert(visual), strict=False)
    return model


def load_processor(name: str | os.PathLike[str]) -> ErnieLayoutProcessor:
    adapter = load_adapter(name)
    return ErnieLayoutProcessor.from_pretrained(adapter.base if adapter else name)


def trained_attention(name: str | os.PathLike[str]) -> str | None:
    """The attention that a model's weights were trained with. None for an encoder, which can be given any."""
    if adapter := load_adapter(name):
        return adapter.settings["attention"]
    return ErnieLayoutConfig.from_pretrained(name).attention if is_checkpoint(name) else None
