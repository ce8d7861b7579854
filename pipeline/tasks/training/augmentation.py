"""Small random changes to training windows, so that a few dozen documents are not learnt by heart."""

import torch
from torch import Tensor

STRETCH = 0.1
SHIFT = 30  # thousandths of the page
HIDDEN_SHARE = 0.08


def augment(inputs: dict[str, Tensor], mask_id: int) -> dict[str, Tensor]:
    """Moves and stretches each window's page, and hides some tokens. Tokens without an area stay as they are."""
    boxes, tokens = inputs["bbox"], inputs["input_ids"]
    on_page = (boxes[..., 2:] > boxes[..., :2]).all(-1)
    stretch, shift = (2 * torch.rand(2, len(boxes), 1, 2) - 1).repeat(1, 1, 1, 2).to(boxes.device)
    moved = ((boxes - 500) * (1 + STRETCH * stretch) + 500 + SHIFT * shift).round().clamp(0, 1000).to(boxes.dtype)
    hidden = on_page & (torch.rand(tokens.shape) < HIDDEN_SHARE).to(tokens.device)
    return inputs | {"bbox": moved.where(on_page[..., None], boxes), "input_ids": tokens.masked_fill(hidden, mask_id)}
