"""The model and processor that a run starts from."""

from typing import Any

import torch

from ernie_layout.model import ErnieLayoutConfig, ErnieLayoutForPreTraining, ErnieLayoutProcessor
from ernie_layout.model.checkpoints import backbones
from ernie_layout.model.loading import load_model
from ernie_layout.model.pretraining.from_scratch import random_model

from .recipe import Recipe


def initial_model(recipe: Recipe) -> tuple[ErnieLayoutForPreTraining, ErnieLayoutProcessor]:
    torch.manual_seed(recipe.seed)
    processor = ErnieLayoutProcessor.from_pretrained(recipe.tokenizer or recipe.model or "")
    processor.max_length = min(processor.max_length, recipe.max_length)
    processor.image_size = recipe.image_size or processor.image_size
    tokenizer = processor.tokenizer
    settings: dict[str, Any] = {"pretraining_tasks": list(recipe.tasks), "trained_with_images": True}
    if recipe.attention:
        settings["attention"] = recipe.attention

    if recipe.model is None:
        config = ErnieLayoutConfig(
            vocab_size=len(tokenizer), pad_token_id=tokenizer.pad_token_id, **recipe.sizes, **settings
        )
        model = random_model(config, backbones.convert(recipe.visual) if recipe.visual else None)
    else:
        model = load_model(ErnieLayoutForPreTraining, recipe.model, visual=recipe.visual, **settings).float()
        if len(tokenizer) > model.config.vocab_size:
            raise ValueError(f"the tokenizer has {len(tokenizer)} tokens and the model {model.config.vocab_size}")
    # Distributed training expects a gradient for every trainable weight, and no task uses the pooler.
    model.get_submodule("ernie_layout.pooler").requires_grad_(False)
    return model, processor
