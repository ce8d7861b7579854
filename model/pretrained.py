"""What all ERNIE-Layout models share: initial weights, and the ways to load trained ones."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import logging

from .attention.module import TableProjections
from .attention.relative import RelativeBias, RelativeTables, random_waves
from .checkpoints import backbones, released, text_encoders
from .configuration import ErnieLayoutConfig, is_paddlenlp
from .embeddings import VisualEmbeddings
from .hub import hub_options
from .pretraining.masked_words import WordHead
from .visual import PIXEL_MEAN, PIXEL_STD, ConvNorm, VisualEncoder

DEFAULT_VISUAL = "microsoft/resnet-50"
_VISUAL = r"\bvisual\."


class ErnieLayoutPreTrainedModel(PreTrainedModel):
    config: ErnieLayoutConfig
    base_model_prefix = "ernie_layout"
    supports_gradient_checkpointing = True
    _no_split_modules = ["ErnieLayoutLayer"]  # noqa: RUF012
    #: The head that a warm start takes over, if its source has one.
    _source_head: ClassVar[str | None] = None

    def __init__(self, config: ErnieLayoutConfig) -> None:
        config.check()  # from_pretrained sets overrides after the config has checked itself
        super().__init__(config)

    def post_init(self) -> None:
        super().post_init()
        if not self.config.trained_with_images:
            self._keys_to_ignore_on_load_missing = {*(self._keys_to_ignore_on_load_missing or ()), _VISUAL}

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **options: Any) -> Any:
        """A ResNet that is random and was never used is left out, so that it cannot pass for a trained one."""
        visual: Any = self.base_model.visual
        if not self.config.trained_with_images and visual.is_random and not args:
            weights = options.get("state_dict") or self.state_dict()
            options["state_dict"] = {key: value for key, value in weights.items() if not re.search(_VISUAL, key)}
        return super().save_pretrained(save_directory, *args, **options)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, ConvNorm):
            # Always the same, so that a checkpoint which leaves a random ResNet out still loads to what was saved.
            shape, generator = module.weight.shape, torch.Generator().manual_seed(module.weight.numel())
            init.copy_(
                module.weight, torch.randn(shape, generator=generator, device="cpu") * (2 / shape[1:].numel()) ** 0.5
            )
            init.ones_(module.scale)
            init.zeros_(module.bias)
            init.zeros_(module.mean)
            init.ones_(module.variance)
        elif isinstance(module, VisualEncoder):
            init.copy_(module.pixel_mean, torch.tensor(PIXEL_MEAN).view(3, 1, 1))
            init.copy_(module.pixel_std, torch.tensor(PIXEL_STD).view(3, 1, 1))
        elif isinstance(module, RelativeTables):
            for table in module():
                init.copy_(table, random_waves(*table.shape))
        elif isinstance(module, TableProjections | RelativeBias | VisualEmbeddings | WordHead):
            # Relative terms start at zero. The tables do not, so the projections get gradients from the first step.
            for parameter in module.parameters(recurse=False):
                init.zeros_(parameter)

    @classmethod
    def from_pretrained(  # type: ignore[override]
        cls, pretrained_model_name_or_path: str | os.PathLike[str] | None, *args: Any, **options: Any
    ) -> Self:
        """transformers' `from_pretrained`, which here also reads PaddleNLP's format."""
        name = pretrained_model_name_or_path
        hub = hub_options(name, options)
        stored = {} if name is None else released.stored_config(name, **hub)
        if stored.get("model_type") in text_encoders.MODEL_TYPES:
            raise ValueError(f"{name} is a {stored['model_type']} model: start from it with from_encoder")
        if name is None or not is_paddlenlp(stored):
            return super().from_pretrained(name, *args, **options)
        options = {key: value for key, value in options.items() if key not in hub}
        if not isinstance(config := options.pop("config", None), ErnieLayoutConfig):
            config, options = ErnieLayoutConfig.from_dict(stored, return_unused_kwargs=True, **options)
        return super().from_pretrained(None, *args, config=config, state_dict=released.convert(name, **hub), **options)

    @classmethod
    def from_encoder(
        cls,
        name: str | os.PathLike[str],
        *,
        visual: str | os.PathLike[str] | None = DEFAULT_VISUAL,
        keep_head: bool = True,
        **settings: Any,
    ) -> Self:
        """Start from LayoutLM, RoBERTa or BERT. Without an image, the new model computes what that one does.

        A question-answering model keeps its head, unless `keep_head` is false.

        `visual` is a transformers ResNet, a Detectron2 checkpoint file, or None for random weights.
        `settings` override the config: `attention="bias"`, `num_labels=7`.
        """
        with _quietly():
            config, weights = text_encoders.convert(name, settings, cls._source_head if keep_head else None)
            if visual is not None:
                # A revision and a subfolder belong to the text encoder's repository.
                hub = hub_options(None, settings | {"revision": None, "subfolder": None})
                weights |= {f"visual.{key}": value for key, value in backbones.convert(visual, **hub).items()}
            return super().from_pretrained(None, config=config, state_dict=weights, dtype=torch.float32)


@contextmanager
def _quietly() -> Iterator[None]:
    """Unused and missing weights are the point of a warm start, so transformers' reports of them are noise."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
