"""LayoutLM, RoBERTa and BERT as starting points."""

import os
from typing import Any

import torch
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForDocumentQuestionAnswering,
    AutoModelForMaskedLM,
    AutoModelForQuestionAnswering,
)

from ..configuration import ErnieLayoutConfig
from ..hub import hub_options

MODEL_TYPES = ("layoutlm", "bert", "roberta", "xlm-roberta")
_SHARED_SETTINGS = (
    "vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "hidden_act",
    "hidden_dropout_prob", "attention_probs_dropout_prob", "initializer_range", "layer_norm_eps", "pad_token_id",
    "max_2d_position_embeddings",
)  # fmt: skip
#: Where each family keeps the masked-word head.
_WORD_HEAD = {
    "cls.predictions.transform.dense.": "dense.",
    "cls.predictions.transform.LayerNorm.": "LayerNorm.",
    "cls.predictions.bias": "bias",
    "lm_head.dense.": "dense.",
    "lm_head.layer_norm.": "LayerNorm.",
    "lm_head.bias": "bias",
}


def answers_questions(stored: dict[str, Any]) -> bool:
    """Whether a stored config is that of a model with a question-answering head."""
    return any(name.endswith("ForQuestionAnswering") for name in stored.get("architectures") or ())


def convert(
    name: str | os.PathLike[str], settings: dict[str, Any], head: str | None = None
) -> tuple[ErnieLayoutConfig, dict[str, Tensor]]:
    """A config and weights that compute the same function as the encoder `name`."""
    hub = hub_options(name, settings)
    source = AutoConfig.from_pretrained(name, **hub)
    if source.model_type not in MODEL_TYPES:
        raise ValueError(f"{name} is a {source.model_type} model; a warm start takes {', '.join(MODEL_TYPES)}")
    answering = answers_questions(source.to_dict())
    if answering and head == "qa_outputs":
        auto = (
            AutoModelForDocumentQuestionAnswering if source.model_type == "layoutlm" else AutoModelForQuestionAnswering
        )
        loaded = auto.from_pretrained(name, dtype=torch.float32, **hub)
        weights = loaded.base_model.state_dict() | loaded.qa_outputs.state_dict(prefix="qa_outputs.")
    else:
        weights = dict(AutoModel.from_pretrained(name, dtype=torch.float32, **hub).state_dict())

    positions, types = "embeddings.position_embeddings.weight", "embeddings.token_type_embeddings.weight"
    if "roberta" in source.model_type:  # counts positions from after its padding id
        weights[positions] = weights[positions][source.pad_token_id + 1 :].clone()
    if len(weights[types]) == 1:  # questions need a second type
        weights[types] = weights[types].repeat(2, 1)
    elif "qa_outputs.weight" in weights:  # their question is of type 0, and ours of type 1
        weights[types] = weights[types][[1, 0, *range(2, len(weights[types]))]]
    inherited = {key: getattr(source, key) for key in _SHARED_SETTINGS if hasattr(source, key)}
    inherited["trained_with_images"] = False
    inherited |= {"max_position_embeddings": len(weights[positions]), "type_vocab_size": len(weights[types])}
    overrides = {key: value for key, value in settings.items() if key not in hub}
    config = ErnieLayoutConfig(**inherited | overrides)

    for table in "xywh":
        blank = torch.zeros(config.max_2d_position_embeddings, config.hidden_size)
        weights.setdefault(f"embeddings.{table}_position_embeddings.weight", blank)
    if config.attention == "disentangled":  # undoes the larger divisor
        weights |= {key: value * config.attention_divisor**0.5 for key, value in weights.items() if ".query." in key}
    if head == "mvlm":
        for key, value in AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32, **hub).state_dict().items():
            for theirs, ours in _WORD_HEAD.items():
                if key.startswith(theirs):
                    weights[f"objectives.mvlm.{ours}{key.removeprefix(theirs)}"] = value
    return config, weights
