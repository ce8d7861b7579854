"""What a layout detector is, and how the built-in ones are named."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image

    from ..content import Region

DETECTORS = ("table-transformer", "pp-doclayout", "detectron2")


class LayoutDetector(Protocol):
    """Anything that finds regions in an upright RGB page image. Boxes are in its pixels."""

    def detect(self, image: "Image") -> Sequence["Region"]: ...


def split_name(choice: str) -> tuple[str, str | None]:
    """The detector's name and its model folder, from NAME or NAME:FOLDER."""
    name, _, folder = choice.partition(":")
    if name not in DETECTORS:
        raise ValueError(f"unknown layout detector {name!r}: choose from {', '.join(DETECTORS)}")
    if name == "detectron2" and not folder:
        raise ValueError("detectron2 needs the folder of your model, as in detectron2:FOLDER")
    return name, folder or None
