"""A LlamaIndex reader. Needs llama-index-core."""

from collections.abc import Iterable, Iterator
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from ernie_layout.parser.interop.chunking import MAX_CHARS

from ..batch.locations import Location
from .loading import load_chunks

__all__ = ["ErnieLayoutReader"]


class ErnieLayoutReader(BaseReader):
    """Gives a Document for each chunk of some files or folders. `options` are those of `parse`."""

    def __init__(self, *, max_chars: int = MAX_CHARS, **options: Any) -> None:
        self._max_chars, self._options = max_chars, options

    def lazy_load_data(
        self, file: Location | Iterable[Location], extra_info: dict[str, Any] | None = None
    ) -> Iterator[Document]:
        """The arguments are named as SimpleDirectoryReader passes them to a file extractor."""
        for text, metadata in load_chunks(file, self._max_chars, self._options):
            yield Document(
                text=text,
                metadata=metadata | (extra_info or {}),
                excluded_embed_metadata_keys=["source", "page", "last_page", "boxes"],
                excluded_llm_metadata_keys=["boxes"],
            )
