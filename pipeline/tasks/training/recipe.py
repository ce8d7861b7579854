"""The settings of a fine-tuning run."""

from msgspec import Struct

from ..text import Order

RECORD = "training.json"


class Recipe(Struct, frozen=True, kw_only=True):
    """The defaults suit a few dozen documents and a CPU."""

    model: str = "microsoft/layoutlm-base-uncased"
    order: Order = "parser"
    #: None keeps the model's own, which is "disentangled" after a warm start.
    attention: str | None = None
    #: None uses page images if the model was trained with them.
    images: bool | None = None
    epochs: float = 10.0
    #: Replaces `epochs`.
    max_steps: int | None = None
    batch_size: int = 2
    learning_rate: float = 1e-4
    #: Multiplies the learning rate of the head and the disentangled terms, which a warm start has not trained.
    boost: float = 5.0
    #: Likewise for the scalars of "bias" attention, each of which has to move a score by itself.
    bias_boost: float = 200.0
    weight_decay: float = 0.01
    #: Keeps the embeddings and this many of the lowest layers as they are. None trains everything.
    freeze: int | None = 0
    #: None keeps the model's own.
    attention_dropout: float | None = 0.0
    augment: bool = False
    validation_share: float = 0.1
    #: In steps. None is once an epoch.
    validate_every: int | None = None
    seed: int = 0
    #: Keeps the model's question-answering head, and extracts a field by asking for it.
    asking: bool = False
    #: The most windows that are read for a field that is asked for.
    max_windows: int = 4
    #: The share of the documents that are also shown without one of their fields. A record without it had none.
    absent_share: float = 0.0


#: That of a new run that extracts fields.
ABSENT_SHARE = 0.3

#: A model that already answers needs only a nudge, and each field costs it a pass.
ASKING = Recipe(asking=True, epochs=4, batch_size=4, learning_rate=5e-5)


def _paper(epochs: int, weight_decay: float, batch_size: int) -> Recipe:
    return Recipe(
        epochs=epochs,
        weight_decay=weight_decay,
        batch_size=batch_size,
        learning_rate=2e-5,
        boost=1,
        bias_boost=1,
        freeze=None,
        attention_dropout=None,
        images=True,
    )


#: The paper's Table 2.
PRESETS = {
    "funsd": _paper(100, 0, 2),
    "cord": _paper(30, 0.05, 16),
    "sroie": _paper(100, 0.05, 16),
    "kleister-nda": _paper(30, 0.05, 16),
    "rvl-cdip": _paper(20, 0.05, 16),
    "docvqa": _paper(6, 0.05, 16),
}
