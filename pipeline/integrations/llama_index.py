"""A LlamaIndex reader. Needs llama-index-core."""

from collections.abc import Iterable, Iterator
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from ..batch.locations import Location
from .loading import load_chunks

__all__ = ["ErnieLayoutReader"]


class ErnieLayoutReader(BaseReader):
    """Gives a Document for each chunk of some files or folders. `options` are those of `chunks` and of `parse`."""

    def __init__(self, **options: Any) -> None:
        self._options = options

    def lazy_load_data(
        self, file: Location | Iterable[Location], extra_info: dict[str, Any] | None = None, fs: Any = None
    ) -> Iterator[Document]:
        """The arguments are named as SimpleDirectoryReader passes them to a file extractor; `fs` is fsspec's."""
        for text, metadata in load_chunks(file, self._options, fs):
            yield Document(
                text=text,
                metadata=metadata | (extra_info or {}),
                excluded_embed_metadata_keys=["source", "page", "last_page", "boxes", "blocks", "roles"],
                excluded_llm_metadata_keys=["boxes", "blocks", "roles"],
            )
