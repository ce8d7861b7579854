"""A LangChain document loader. Needs langchain-core."""

from collections.abc import Iterable, Iterator
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from ..batch.locations import Location
from .loading import load_chunks

__all__ = ["ErnieLayoutLoader"]


class ErnieLayoutLoader(BaseLoader):
    """Gives a Document for each chunk of some files or folders. `options` are those of `chunks` and of `parse`."""

    def __init__(self, inputs: Location | Iterable[Location], **options: Any) -> None:
        self._inputs, self._options = inputs, options

    def lazy_load(self) -> Iterator[Document]:
        for text, metadata in load_chunks(self._inputs, self._options):
            yield Document(page_content=text, metadata=metadata)
