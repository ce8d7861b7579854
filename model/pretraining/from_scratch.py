"""Initial weights for pre-training without an encoder to start from.

With BERT's initial weights alone, a small model ignores the image for thousands of steps.
"""

import math
from typing import Any

import torch
from torch.nn import functional as F

from ..configuration import ErnieLayoutConfig
from ..visual import cell_boxes
from . import alignment, replaced_regions
from .modeling import ErnieLayoutForPreTraining


@torch.no_grad()
def random_model(config: ErnieLayoutConfig, backbone: dict[str, torch.Tensor] | None) -> ErnieLayoutForPreTraining:
    """`backbone` holds trained weights for the visual encoder, if there are any."""
    model = ErnieLayoutForPreTraining(config)
    encoder: Any = model.ernie_layout
    heads: Any = model.objectives
    if backbone:
        encoder.visual.load_state_dict(backbone, strict=False)
    else:  # Blank paper gives zero features. Otherwise its large constant drowns both the ink and the cell's position.
        encoder.visual.pixel_mean.fill_(255)
        encoder.visual.pixel_std.fill_(64)
    for layer in encoder.encoder.layer:  # attention starts by copying from tokens that resemble the query
        attention = layer.attention["self"]
        attention.key.weight.copy_(attention.query.weight)
        layer.attention["output"].dense.weight.copy_(attention.value.weight.T)
    for task, rate in ("rrp", replaced_regions.RATE), ("tia", alignment.RATE):
        if task in heads:
            heads[task].classifier.bias.fill_(math.log(rate / (1 - rate)))
    if "rrp" in heads:  # so that attending to a cell is enough for [CLS] to name it
        cells = cell_boxes(*encoder.visual.grid)
        places = encoder.embeddings.place(torch.arange(len(cells)), cells)
        heads["rrp"].classifier.weight.copy_(F.normalize(places - places.mean(0)))
    return model
