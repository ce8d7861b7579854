"""The hook through which a model runs on every parsed file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ernie_layout.parser import Document
from ernie_layout.parser.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Parsed:
    """A parsed file."""

    #: Its path in the output folder, without an output's suffix: "sub/a.pdf".
    name: str
    #: The file, or its content where it lies on another machine.
    source: Path | bytes = field(repr=False)
    document: Document = field(repr=False)
    settings: Settings = field(repr=False)

    def page_images(self, numbers: Iterable[int] | None = None, *, dpi: float = 96) -> Iterator["Image"]:
        """RGB pictures, one at a time: by default one for each of `document.pages`, blank for an unreadable page."""
        from PIL import Image

        from ernie_layout.parser.read.source import page_images

        chosen = [page.number for page in self.document.pages] if numbers is None else list(numbers)
        failed = {page.number for page in self.document.pages if page.error and not page.blocks}
        readable = [number for number in chosen if number not in failed]
        images = page_images(
            self.source, readable, dpi=dpi, password=self.settings.password, limits=self.settings.limits
        )
        for number in chosen:
            yield Image.new("RGB", (round(8.5 * dpi), round(11 * dpi)), "white") if number in failed else next(images)


class Stage(ABC):
    """A model that follows the parser. It is pickled to the workers, so it holds only options until `load`."""

    #: What it adds to an input's name for each of its outputs, such as ".safetensors".
    suffixes: tuple[str, ...]
    #: The torch device that the user asked for. None is a GPU where there is one.
    device: str | None = None

    @abstractmethod
    def fingerprint(self) -> str:
        """All that its outputs depend on besides the document. When it changes, finished files are redone."""

    def prepare(self, parsed: Parsed) -> Any:
        """Work for the parsing processes, such as rendering. The result is pickled and given to `run`."""
        return None

    @abstractmethod
    def load(self) -> None:
        """Called once in each model process, with no deadline. An error here ends the run."""

    @abstractmethod
    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        """The content for each of `suffixes`. An error here fails this file only."""
