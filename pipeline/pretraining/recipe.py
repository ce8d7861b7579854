"""The settings that decide a pre-training run's result."""

from dataclasses import dataclass, field, replace
from typing import Any

TASKS = ("rop", "rrp", "mvlm", "tia")


@dataclass(frozen=True)
class Recipe:
    """Defaults are the paper's (section 4.1)."""

    #: An encoder or checkpoint to start from. Without one, weights are random and `sizes` go into the config.
    model: str | None = "FacebookAI/roberta-large"
    visual: str | None = "microsoft/resnet-50"
    tokenizer: str | None = None
    sizes: dict[str, Any] = field(default_factory=dict)
    #: None keeps a checkpoint's own mode, and is otherwise the paper's.
    attention: str | None = None
    tasks: tuple[str, ...] = TASKS
    order: str = "parser"
    max_length: int = 512
    #: None keeps a checkpoint's own, and is otherwise 224.
    image_size: int | None = None
    #: Pages in one optimiser step, over all processes.
    batch_size: int = 576
    epochs: int = 20
    max_steps: int | None = None
    learning_rate: float = 1e-4
    weight_decay: float = 0.01
    warmup: float = 0.1
    #: The share of the documents that is kept out of training, for evaluation.
    holdout: float = 0.0
    seed: int = 0

    def steps(self, pages: int) -> int:
        return self.max_steps or -(-self.epochs * pages // self.batch_size)


@dataclass(frozen=True)
class Running:
    """How a recipe is carried out. These may change when a run is resumed."""

    device: str | None = None
    precision: str = "auto"
    #: The most pages that a process takes through the model at once. Gradients accumulate up to the batch size.
    #: None suits the device.
    micro_batch: int | None = None
    gradient_checkpointing: bool = False
    loader_workers: int = 0
    log_every: int = 10
    save_every: int = 500
    eval_every: int = 500
    progress: bool = False


_FROM_SCRATCH = Recipe(model=None, tokenizer="microsoft/layoutlm-base-uncased")
_TINY = {
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "intermediate_size": 256,
    "num_attention_heads": 4,
    "initializer_range": 0.1,
    "max_rel_pos": 16,
    "max_rel_2d_pos": 96,
    "image_feature_pool_shape": [7, 7, 32],
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}
_SMALL = {
    "num_hidden_layers": 4,
    "hidden_size": 256,
    "intermediate_size": 1024,
    "num_attention_heads": 4,
    "initializer_range": 0.05,
}

PRESETS = {
    "tiny": replace(
        _FROM_SCRATCH, sizes=_TINY, visual=None, max_length=64, image_size=112, batch_size=8, learning_rate=2e-3
    ),
    "small": replace(_FROM_SCRATCH, sizes=_SMALL, max_length=256, batch_size=32, learning_rate=5e-4),
    "base": Recipe(model="FacebookAI/roberta-base", batch_size=64),
    "large": Recipe(),
}
