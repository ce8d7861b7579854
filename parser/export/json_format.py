"""The document's JSON, its version and its schema."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from ..document import Document, Edge, Metadata, Page
from ..errors import ParseError
from ..scratch import StoredWords

FORMAT = "ernie-layout-document"
VERSION = 1
_ENCODER = msgspec.json.Encoder(enc_hook=StoredWords.as_json)


class DocumentFile(msgspec.Struct):
    """A document parsed by ernie-layout. Block and line ids count from 0 through the document, in reading order."""

    format: Literal["ernie-layout-document"]
    version: Literal[1]
    pages: tuple[Page, ...]
    edges: tuple[Edge, ...]
    metadata: Metadata = Metadata()


class _Header(msgspec.Struct):
    format: str | None = None
    version: int | None = None


def dump(document: Document) -> bytes:
    stored = DocumentFile("ernie-layout-document", 1, document.pages, document.edges, document.metadata)
    return _ENCODER.encode_lines([stored])  # ends the line without copying a long file's bytes


def dump_in_pieces(document: Document) -> Iterator[bytes]:
    """The same bytes, a page at a time."""
    head, between, tail = dump(replace(document, pages=())).partition(b'"pages":[')
    yield head + between
    for n, page in enumerate(document.pages):
        yield b"," * bool(n) + _ENCODER.encode(page)
    yield tail


def load(text: str | bytes) -> Document:
    text = (text if isinstance(text, bytes) else text.encode()).removeprefix(b"\xef\xbb\xbf")
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise ParseError(f'not a parsed document: its "format" is not "{FORMAT}"')
        if header.version != VERSION:
            raise ParseError(f"the document has format version {header.version}; this release reads version {VERSION}")
        stored = msgspec.json.decode(text, type=DocumentFile)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ParseError(f"not a parsed document: {error}") from error
    return Document(stored.pages, stored.edges, stored.metadata)


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(DocumentFile)}
