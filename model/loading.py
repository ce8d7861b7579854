"""One way to open whatever a `--model` flag names."""

import os
from typing import Any, TypeVar

from .checkpoints.released import stored_config
from .configuration import ErnieLayoutConfig, is_paddlenlp
from .pretrained import DEFAULT_VISUAL, ErnieLayoutPreTrainedModel

Model = TypeVar("Model", bound=ErnieLayoutPreTrainedModel)


def is_checkpoint(name: str | os.PathLike[str]) -> bool:
    """Whether `name` is an ERNIE-Layout model, ours or PaddleNLP's, and not an encoder to start from."""
    stored = stored_config(name)
    if not stored:
        raise OSError(f"{name} is not a model: it has no config.json")
    return stored.get("model_type") == ErnieLayoutConfig.model_type or is_paddlenlp(stored)


def load_model(
    cls: type[Model], name: str | os.PathLike[str], *, visual: str | None = DEFAULT_VISUAL, **settings: Any
) -> Model:
    """Load an ERNIE-Layout checkpoint, or warm-start from any other encoder and from `visual`."""
    if is_checkpoint(name):
        return cls.from_pretrained(name, **settings)
    return cls.from_encoder(name, visual=visual, **settings)
