"""Text-Image Alignment (TIA): each token tells whether its line is covered in the image."""

import numpy as np
from PIL import Image
from torch import Tensor, nn

from ..configuration import ErnieLayoutConfig
from ..losses import mean_binary_cross_entropy
from ..windows import IGNORED
from .painting import paint

RATE = 0.15


def cover_lines(lines: np.ndarray, bbox: np.ndarray, image: Image.Image, random: np.random.Generator) -> np.ndarray:
    """Black out random lines in `image` and return the labels. `lines` is -1 on special tokens."""
    distinct = np.unique(lines[lines >= 0])
    covered = distinct[random.random(len(distinct)) < RATE]
    boxes = [np.concatenate([bbox[lines == line, :2].min(0), bbox[lines == line, 2:].max(0)]) for line in covered]
    paint(image, boxes, "black")
    return np.where(lines >= 0, np.isin(lines, covered), IGNORED)


class AlignmentHead(nn.Module):
    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.classifier = nn.Linear(config.hidden_size, 1)

    def forward(self, text: Tensor, labels: Tensor) -> Tensor:
        return mean_binary_cross_entropy(self.classifier(text)[..., 0], labels)
