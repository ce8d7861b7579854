"""Image files as pages: PNG, JPEG, HEIC, multi-page TIFF and a few more, in whatever mode they were saved."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError

from ..errors import ParseError
from .syntax.streams import DamagedStream, verify_jpeg

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "JPEG2000", "GIF")

_pillow_guard = threading.Lock()


@contextmanager
def _decoding() -> Iterator[None]:
    """Pillow's limit is a global and lies below a poster's size, so it gives way to ours while we decode."""
    with _pillow_guard, warnings.catch_warnings(action="ignore"):
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        except (ParseError, MemoryError, UnidentifiedImageError):
            raise
        except Exception as error:  # its decoders raise many kinds
            raise ParseError(f"the image is damaged or truncated ({error})") from error
        finally:
            Image.MAX_IMAGE_PIXELS = before


def open_image(stream: IO[bytes]) -> Image.Image:
    """HEIC needs a decoder that Pillow lacks, and that is slow to load."""
    try:
        return Image.open(stream, formats=FORMATS)
    except UnidentifiedImageError:
        from pi_heif import register_heif_opener

        register_heif_opener()
        return Image.open(stream, formats=["HEIF"])


class ImageFile:
    """An open image file. Pages count from 1 and are decoded one at a time."""

    def __init__(self, source: Path | bytes, max_pixels: int) -> None:
        self._max_pixels = max_pixels
        with _decoding(), ExitStack() as opened:
            # Given a path, Pillow maps an uncompressed TIFF into memory, with its sides swapped if it is turned.
            stream: IO[bytes] = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            self._stream = opened.enter_context(stream)
            self._file = opened.enter_context(open_image(self._stream))
            # Further frames of other formats are animation, previews or depth maps.
            self._pages = self._count_frames() if self._file.format == "TIFF" else 1
            self._opened = opened.pop_all()

    def __len__(self) -> int:
        return self._pages

    def close(self) -> None:
        self._opened.close()

    def image(self, number: int, max_pixels: int, grey: bool = False) -> tuple[Image.Image, tuple[int, int]]:
        """The page as displayed, in at most `max_pixels`; and its size before any reduction."""
        with _decoding():
            self._file.seek(number - 1)
            width, height = self._file.size
            if width * height > self._max_pixels:
                raise ParseError(f"{width} × {height} pixels is past the limit of {self._max_pixels:,} pixels")
            stretch = self._fax_stretch()
            image = ImageOps.exif_transpose(self._file)
        size = image.width, image.height * stretch
        image = _flatten(image, "L" if grey else "RGB")
        scale = min(1.0, (max_pixels / (size[0] * size[1])) ** 0.5)
        wanted = max(int(size[0] * scale), 1), max(int(size[1] * scale), 1)
        return (image if wanted == image.size else image.resize(wanted, reducing_gap=2)), size

    @cached_property
    def is_damaged(self) -> bool:
        """Pillow decodes a JPEG past corrupt data, and a PNG without a look at its checksums."""
        self._stream.seek(0)
        try:
            if self._file.format in ("JPEG", "MPO"):
                verify_jpeg(self._stream.read())
            elif self._file.format == "PNG":
                with _decoding():
                    Image.open(io.BytesIO(self._stream.read())).verify()
        except (DamagedStream, ParseError):
            return True
        return False

    def _count_frames(self) -> int:
        """A damaged frame counts, so that it is reported, but nothing after it can be found."""
        count = 1
        try:
            while True:
                self._file.seek(count)
                count += 1
        except EOFError:
            return count
        except Exception:
            return count + 1

    def _fax_stretch(self) -> int:
        """A fax at standard resolution has pixels twice as tall as wide, and viewers show it so."""
        across, down = map(float, self._file.info.get("dpi", (1, 1)))
        upright = self._file.getexif().get(ExifTags.Base.Orientation, 1) < 5
        return 2 if upright and down and 1.8 < across / down < 2.2 else 1


def _flatten(image: Image.Image, mode: str) -> Image.Image:
    """Eight bits a channel, with no transparency."""
    if image.mode.startswith(("I", "F")):
        # Pillow clips these at 255, and scanners fill anything from 10 to 16 of their bits.
        values = np.nan_to_num(np.asarray(image, dtype=np.float32)).clip(0)
        image = Image.fromarray((values * (255 / (values.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        paper = Image.new("RGB", image.size, "black" if _is_white_ink(image) else "white")
        paper.paste(image, mask=image)
        image = paper
    if image.mode == "LAB":
        image = image.getchannel("L")
    return image if image.mode == mode else image.convert(mode)


def _is_white_ink(image: Image.Image) -> bool:
    """Type that was exported for a dark theme would vanish on white."""
    opaque = image.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    tones = ImageStat.Stat(image.convert("L"), opaque)
    return 0 < tones.count[0] < image.width * image.height / 3 and tones.mean[0] > 220
