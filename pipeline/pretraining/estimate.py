"""What a run will cost on this machine, said before it starts."""

import time
from collections.abc import Iterator

import torch

from ernie_layout.model import ErnieLayoutConfig

from ..training.trainer import rough_duration
from .recipe import PRESETS, Recipe

#: Attention, the image and the optimiser, as a multiple of the time of the matrix products.
OVERHEAD = 2.0
#: A preset fits a machine if it trains on this many pages an hour.
PAGES_AN_HOUR = 3000
#: Tokens in a micro-batch on a CPU, which gains nothing from more and would hold their activations.
CPU_TOKENS = 512
GPU_MICRO_BATCH = 8
_LARGE = {"num_hidden_layers": 24, "hidden_size": 1024, "intermediate_size": 4096, "num_attention_heads": 16}


def default_micro_batch(device: torch.device, length: int) -> int:
    return min(max(CPU_TOKENS // length, 1), GPU_MICRO_BATCH) if device.type == "cpu" else GPU_MICRO_BATCH


class Estimate:
    """From the speed of a matrix product, so right only within a factor of two or three."""

    def __init__(self, config: ErnieLayoutConfig, length: int, device: torch.device, processes: int) -> None:
        self._speed = _operations_per_second(device) * processes
        self._page_seconds = self._seconds(config, length)

    def advice(self) -> Iterator[str]:
        yield f"This machine trains on roughly {3600 / self._page_seconds:,.0f} pages an hour."
        if self._page_seconds * PAGES_AN_HOUR > 3600:
            fitting = [name for name, recipe in PRESETS.items() if self._fits(name, recipe)] or ["tiny"]
            yield f"That is slow. --preset {fitting[-1]} fits it better."

    def duration(self, pages: int) -> str:
        return rough_duration(pages * self._page_seconds)

    def _fits(self, name: str, recipe: Recipe) -> bool:
        config = ErnieLayoutConfig(**_LARGE if name == "large" else recipe.sizes)
        return self._seconds(config, recipe.max_length) * PAGES_AN_HOUR <= 3600

    def _seconds(self, config: ErnieLayoutConfig, length: int) -> float:
        """Six operations for each weight and token: two forward and four backward."""
        weights = (
            config.num_hidden_layers * config.hidden_size * (4 * config.hidden_size + 2 * config.intermediate_size)
        )
        rows, columns, _ = config.image_feature_pool_shape
        return OVERHEAD * 6 * weights * (length + rows * columns) / self._speed


def _operations_per_second(device: torch.device) -> float:
    size, dtype = (512, torch.float32) if device.type == "cpu" else (4096, torch.float16)
    matrix, seconds = torch.ones(size, size, device=device, dtype=dtype), []
    for _ in range(5):
        start = time.perf_counter()
        (matrix @ matrix)[0, 0].item()  # waits for the device
        seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)
