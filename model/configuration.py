"""The sizes and switches of an ERNIE-Layout model."""

from dataclasses import fields
from typing import Any

from transformers import PreTrainedConfig

FORMAT_VERSION = 1
ATTENTION_MODES = ("plain", "bias", "disentangled")
KERNELS = ("auto", "fused", "unfused")
TASKS = ("rop", "rrp", "mvlm", "tia")
VARIANTS = ("paper", "released")


class ErnieLayoutConfig(PreTrainedConfig):
    """Defaults are the paper's architecture at base size. Names follow BERT's and the released checkpoint's."""

    model_type = "ernie_layout"

    vocab_size: int = 30522
    hidden_size: int = 768
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    intermediate_size: int = 3072
    hidden_act: str = "gelu"
    hidden_dropout_prob: float = 0.1
    attention_probs_dropout_prob: float = 0.1
    max_position_embeddings: int = 512
    max_2d_position_embeddings: int = 1024
    type_vocab_size: int = 2
    initializer_range: float = 0.02
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = 0
    tie_word_embeddings: bool = True

    #: "plain", "bias" (a learned scalar for each bucket of distances) or "disentangled" (the paper's).
    attention: str = "disentangled"
    #: Disentangled scores are divided by sqrt(attention_divisor * head size).
    attention_divisor: float = 3.0
    #: "auto" takes the fused kernel on CUDA.
    attention_kernel: str = "auto"
    #: The paper's k: distances are clipped here, in tokens and in thousandths of the page.
    max_rel_pos: int = 128
    max_rel_2d_pos: int = 256
    #: Distances across and down are counted in steps of this many thousandths, so that a small k reaches further.
    rel_2d_steps: list[int] | tuple[int, ...] = (1, 1)
    #: The width of the three relative tables. None is the hidden size, as in the paper.
    relative_size: int | None = None
    #: Buckets of the "bias" mode.
    rel_pos_bins: int = 32
    rel_2d_pos_bins: int = 64
    #: Rows, columns and channels of the pooled feature map.
    image_feature_pool_shape: list[int] | tuple[int, ...] = (7, 7, 256)
    #: The heads of ErnieLayoutForPreTraining.
    pretraining_tasks: list[str] | tuple[str, ...] = TASKS
    #: False while the visual tokens are untrained: the commands then pass no image.
    trained_with_images: bool = True
    #: "released" builds visual tokens and the document classifier as PaddleNLP's checkpoint does.
    variant: str = "paper"
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.image_feature_pool_shape = list(self.image_feature_pool_shape)
        self.pretraining_tasks = list(self.pretraining_tasks)
        self.rel_2d_steps = list(self.rel_2d_steps)
        self.check()

    def check(self) -> None:
        """Raise ValueError for settings that no model can be built from."""
        for name, allowed in ("attention", ATTENTION_MODES), ("attention_kernel", KERNELS), ("variant", VARIANTS):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}")
        if not self.pretraining_tasks or not set(self.pretraining_tasks) <= set(TASKS):
            raise ValueError(f"pretraining_tasks must be some of {', '.join(TASKS)}, not {self.pretraining_tasks}")
        if self.hidden_size % self.num_attention_heads:
            raise ValueError(f"{self.num_attention_heads} heads do not divide a hidden size of {self.hidden_size}")
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"the checkpoint has format {self.format_version}: it needs a newer ernie-layout")

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        config_dict = flattened(config_dict)
        return super().from_dict(_from_paddlenlp(config_dict) if is_paddlenlp(config_dict) else config_dict, **kwargs)


def flattened(stored: dict[str, Any]) -> dict[str, Any]:
    """PaddleNLP 2.4 stores a task model's arguments, the first of which is the encoder with its own."""
    nested = [argument for argument in stored.get("init_args") or () if isinstance(argument, dict)]
    labels = {"num_labels": stored["num_classes"]} if "num_classes" in stored else {}
    return (nested[0] | labels | stored) if nested else stored


def is_paddlenlp(stored: dict[str, Any]) -> bool:
    """PaddleNLP uses the same model_type, so its files are told by keys that we never write."""
    same_type = stored.get("model_type", ErnieLayoutConfig.model_type) == ErnieLayoutConfig.model_type
    theirs = "coordinate_size" in stored or "has_relative_attention_bias" in stored
    return same_type and theirs and "format_version" not in stored


def _from_paddlenlp(stored: dict[str, Any]) -> dict[str, Any]:
    if stored.get("has_visual_segment_embedding"):
        raise ValueError("has_visual_segment_embedding is not supported; the released checkpoint has it off")
    ours = {field.name for field in fields(ErnieLayoutConfig)} | {"num_labels"}
    biased = stored.get("has_relative_attention_bias", True) or stored.get("has_spatial_attention_bias", True)
    return {key: value for key, value in stored.items() if key in ours} | {
        "variant": "released",
        "attention": "bias" if biased else "plain",
    }
