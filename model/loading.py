"""One way to open whatever a `--model` flag names."""

import os
from typing import Any, TypeVar

from transformers import AutoConfig

from .configuration import ErnieLayoutConfig
from .pretrained import DEFAULT_VISUAL, ErnieLayoutPreTrainedModel

DEFAULT_MODEL = "microsoft/layoutlm-base-uncased"

Model = TypeVar("Model", bound=ErnieLayoutPreTrainedModel)


def load_model(
    cls: type[Model], name: str | os.PathLike[str], *, visual: str | None = DEFAULT_VISUAL, **settings: Any
) -> Model:
    """Load an ERNIE-Layout checkpoint, or warm-start from any other encoder and from `visual`."""
    if AutoConfig.from_pretrained(name).model_type == ErnieLayoutConfig.model_type:
        return cls.from_pretrained(name, **settings)
    return cls.from_encoder(name, visual=visual, **settings)
