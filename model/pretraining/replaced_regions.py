"""Replaced Regions Prediction (RRP): [CLS] tells which cells of the image come from another page."""

import numpy as np
from PIL import Image
from torch import Tensor, nn

from ..configuration import ErnieLayoutConfig
from ..losses import mean_binary_cross_entropy
from .painting import pixel_box

RATE = 0.1


def replace_regions(
    image: Image.Image, other: Image.Image, cells: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Paste random regions of `other` over random cells of `image`. Returns whether each cell was replaced."""
    replaced = random.random(len(cells)) < RATE
    for cell in cells[replaced]:
        x0, y0, x1, y1 = np.rint(cell * np.tile(image.size, 2) / 1000).astype(int).tolist()
        # The same share of the other page, so that the size of the print is no clue.
        size = cell[2:] - cell[:2]
        corner = random.integers(0, 1001 - size)
        region = pixel_box(np.concatenate([corner, corner + size]), other.size)
        image.paste(other.resize((x1 - x0, y1 - y0), Image.Resampling.LANCZOS, region), (x0, y0))
    return replaced


class RegionHead(nn.Module):
    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        rows, columns, _ = config.image_feature_pool_shape
        self.classifier = nn.Linear(config.hidden_size, rows * columns)

    def forward(self, text: Tensor, labels: Tensor) -> Tensor:
        return mean_binary_cross_entropy(self.classifier(text[:, 0]), labels)
