"""Another program's OCR output as a file of pages."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from .formats import image_beside, read_ocr_file

if TYPE_CHECKING:
    from PIL.Image import Image


class WordsFile:
    def __init__(self, path: Path, max_pixels: int) -> None:
        self._path, self._max_pixels = path, max_pixels
        self.pages = read_ocr_file(path)

    def __len__(self) -> int:
        return len(self.pages)

    def image(self, number: int, max_pixels: int) -> tuple["Image", tuple[float, float]]:
        """The scan that lies beside the file, or else a white page."""
        from PIL import Image

        from ..images import ImageFile

        if scan := image_beside(self._path):
            with closing(ImageFile(scan, self._max_pixels)) as file:
                if number <= len(file):
                    return file.image(number, max_pixels)
        width, height = self.pages[number - 1].width, self.pages[number - 1].height
        scale = (max_pixels / (width * height)) ** 0.5
        return Image.new("RGB", (max(int(width * scale), 1), max(int(height * scale), 1)), "white"), (width, height)
