"""Where a run trains: the device, the precision and the other processes."""

from datetime import timedelta

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import patch_environment

from ernie_layout.model.inference import choose_device

from ..batch import InputError

#: The other processes wait this long for the first one to parse.
PARSING_TIME = timedelta(days=30)


def named_device(name: str | None) -> torch.device:
    try:
        return choose_device(name)
    except (ValueError, RuntimeError) as error:
        raise InputError(str(error)) from error


def start_accelerator(device: torch.device, precision: str, batch_size: int) -> Accelerator:
    if precision == "fp16" and device.type == "cpu":
        raise InputError("fp16 training needs a GPU; a CPU takes bf16 or fp32")
    # Accelerate keeps the first run's device and precision for the life of the process.
    AcceleratorState._reset_state(reset_partial_state=True)
    # Without an index, each process of several takes its own GPU.
    with patch_environment(**{} if device.index is None else {"ACCELERATE_TORCH_DEVICE": str(device)}):
        accelerator = Accelerator(
            cpu=device.type == "cpu",
            mixed_precision="no" if precision == "fp32" else precision,
            gradient_accumulation_steps=1,  # the trainer weighs its own micro-batches
            kwargs_handlers=[InitProcessGroupKwargs(timeout=PARSING_TIME)],
        )
    if batch_size < accelerator.num_processes:
        raise InputError(f"a batch of {batch_size} cannot be shared by {accelerator.num_processes} processes")
    return accelerator
