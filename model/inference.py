"""Running a model over many windows: the device, the precision, and batches of like length."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import torch
from torch import Tensor, nn

from .loading import is_checkpoint
from .modeling import ErnieLayoutModel
from .processing import ErnieLayoutProcessor
from .windows import Window, to_words

#: Padded tokens in a batch. A CPU gains nothing from more than fits its cache.
CPU_TOKENS, GPU_TOKENS = 1024, 16384
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_device(name: str | None) -> torch.device:
    """The named device, or else a GPU if there is one."""
    present = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    if name is None:
        return present or torch.device("cpu")
    device = torch.device(name)
    if device.type != "cpu" and (present is None or present.type != device.type):
        raise ValueError(f"this PyTorch ({torch.__version__}) finds no {device.type} device; try --device cpu")
    return device


def choose_precision(name: str, device: torch.device) -> str:
    """ "auto" is bf16 on the GPUs that have it, and otherwise fp32."""
    if name != "auto":
        return name
    return "bf16" if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"


@cache
def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cpu":
        return torch.cpu._is_avx512_bf16_supported()
    return choose_precision("auto", device) == "bf16"


def cast_fixed_weights(model: nn.Module, dtype: torch.dtype) -> None:
    """Rounds the linear layers that do not train once, where autocast would do so in every pass."""
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.weight.data = layer.weight.data.to(dtype)


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices in batches of at most `tokens` after padding. The longest come first, so memory peaks at once."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(tokens // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size


@dataclass
class PageEncoder:
    model: ErnieLayoutModel
    processor: ErnieLayoutProcessor
    dtype: torch.dtype = torch.float32

    @classmethod
    def load(cls, name: str | os.PathLike[str], device: str | None = None, precision: str = "auto") -> Self:
        chosen = choose_device(device)
        if is_checkpoint(name):
            model = ErnieLayoutModel.from_pretrained(name, dtype=torch.float32, add_pooling_layer=False)
        else:
            # A warm start's relative terms are zero and it is shown no image, so it can do without both.
            model = ErnieLayoutModel.from_encoder(name, visual=None, attention="plain")
        dtype = DTYPES["bf16" if precision == "auto" and has_fast_bf16(chosen) else choose_precision(precision, chosen)]
        cast_fixed_weights(model.requires_grad_(False), dtype)
        return cls(model.to(chosen), ErnieLayoutProcessor.from_pretrained(name), dtype)  # type: ignore[arg-type]

    @torch.inference_mode()
    def __call__(self, pages: Sequence[Sequence[Window]]) -> list[Tensor]:
        """For each page, the mean of each word's tokens in the last layer, in fp32 on the CPU."""
        windows, device = [window for page in pages for window in page], self.model.device
        states: dict[int, Tensor] = {}
        lengths = [len(window) for window in windows]
        with torch.autocast(device.type, self.dtype, enabled=self.dtype != torch.float32):
            for chosen in batches_by_length(lengths, CPU_TOKENS if device.type == "cpu" else GPU_TOKENS):
                batch = self.processor.collate([windows[index] for index in chosen])
                output = self.model(**{name: values.to(device) for name, values in batch.items()})
                states.update(zip(chosen, output.last_hidden_state.cpu(), strict=True))
        in_order = (states[index] for index in range(len(windows)))
        return [to_words(page, [next(in_order) for _ in page]) for page in pages]
