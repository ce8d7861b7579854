"""How surprised a causal language model is by each token of a sequence of words."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from ernie_layout.model.hub import hub_options
from ernie_layout.model.inference import DTYPES, choose_device, choose_precision

from ..identity import model_identity
from .cache import ScoreCache

MAX_WINDOW = 1024
#: The share of a window that repeats the end of the one before, as context.
OVERLAP = 0.25
#: Rows of logits normalised at a time: few enough to stay in the processor's cache.
LOGIT_ROWS = 16


class Token(NamedTuple):
    #: Empty for all but the first token of a character that takes several.
    text: str
    #: Negative log-probability, in nats.
    surprise: float


def windows(length: int, size: int) -> Iterator[tuple[int, int, int]]:
    """(start, first, stop): read positions start..stop-1 and score first..stop-1. All but 0 are scored once."""
    context = max(int(size * OVERLAP), 1)
    first = 1
    while first < length:
        start = max(first - context, 0)
        stop = min(start + size + 1, length)  # the last token is predicted, not read
        yield start, first, stop
        first = stop


class Scorer:
    """A language model from the hub or a folder, with a cache of what it has scored."""

    def __init__(self, name: str, cache: ScoreCache, *, device: str | None = None, precision: str = "auto") -> None:
        place = choose_device(device)
        self.precision = choose_precision(precision, place)
        self._model = _load_model(name, DTYPES[self.precision])
        self._tokenizer: Any = AutoTokenizer.from_pretrained(name, **hub_options(name))
        self._cache = cache
        self._prefix = cache.key_prefix(_sample(self._model), model_identity(name))
        self._model.to(place)
        self.window = min(getattr(self._model.config, "max_position_embeddings", MAX_WINDOW), MAX_WINDOW)
        marks = (self._tokenizer.bos_token_id, self._tokenizer.eos_token_id)
        if marks == (None, None):
            raise ValueError("its tokenizer has no start or end token, so it is not a causal language model")
        self._start: int = next(mark for mark in marks if mark is not None)

    def __call__(self, words: Sequence[str]) -> list[Token]:
        """Every word gets a space before it and every token a score, so all orders of them have the same tokens."""
        text = "".join(" " + word for word in words)
        encoded = self._tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
        )
        ids = [self._start, *encoded["input_ids"]]
        surprises = [
            surprise
            for start, first, stop in windows(len(ids), self.window)
            for surprise in self._score(ids[start:stop], stop - first)
        ]
        ends = [end for _, end in encoded["offset_mapping"]]
        return [Token(text[a:b], surprise) for a, b, surprise in zip([0, *ends], ends, surprises, strict=False)]

    def _score(self, ids: list[int], count: int) -> list[float]:
        """The surprise of the last `count` of `ids`."""
        key = hashlib.sha256(self._prefix + repr((ids, count)).encode()).digest()
        if (known := self._cache.get(key)) is not None:
            return known
        tokens = torch.tensor(ids, device=self._model.device)
        with torch.inference_mode():
            logits = self._model(tokens[None, :-1], use_cache=False, logits_to_keep=count).logits[0, -count:]
            losses = [
                torch.nn.functional.cross_entropy(rows.float(), targets, reduction="none")
                for rows, targets in zip(logits.split(LOGIT_ROWS), tokens[-count:].split(LOGIT_ROWS), strict=True)
            ]
        surprises = torch.cat(losses).tolist()
        self._cache.put(key, surprises)
        return surprises


def _load_model(name: str, dtype: torch.dtype) -> Any:
    hub = hub_options(name)
    config = AutoConfig.from_pretrained(name, **hub)
    if config.model_type != "gpt2":
        return AutoModelForCausalLM.from_pretrained(name, dtype=dtype, **hub)
    if config.activation_function == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # the same function in one kernel
    model: Any = AutoModelForCausalLM.from_pretrained(name, config=config, dtype=torch.float32, **hub)
    if dtype != torch.float32:
        # GPT-2's logits lie near -100, where bfloat16 has steps of 0.5. A softmax is the same without their mean.
        weight = model.lm_head.weight.detach()
        model.lm_head.weight = torch.nn.Parameter(weight - weight.mean(0))
    return model.to(dtype)


def _sample(model: torch.nn.Module) -> bytes:
    """A digest of the precision, and of some values of every tensor."""
    digest = hashlib.sha256()
    for name, tensor in model.state_dict().items():
        sample = tensor.flatten()[:: tensor.numel() // 1021 + 1]
        digest.update(f"{name} {tensor.dtype}".encode() + sample.float().contiguous().numpy().tobytes())
    return digest.digest()
