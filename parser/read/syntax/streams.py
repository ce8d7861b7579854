"""Whether a stream is whole. pdfium and qpdf both read past a wrong checksum, and pdfium says nothing of any fault."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Name, Stream

#: What a lost part of a disk or a download leaves. No text has such a run.
ZEROS = bytes(16)
PIECE = 1 << 22  # bytes inflated at a time, as a picture may be vast

_FLATE, _JPEG = {"/FlateDecode", "/Fl"}, {"/DCTDecode", "/DCT"}
#: Filters of pictures, which have no checksum, and which qpdf passes over.
_OPAQUE = _JPEG | {"/JPXDecode", "/JBIG2Decode", "/CCITTFaxDecode", "/CCF"}
_FLUSHED = b"\0\0\xff\xff"  # ends the data of a writer that flushed and never finished


class DamagedStream(Exception):
    pass


class Decoded(NamedTuple):
    content: bytes
    #: Whether a checksum vouches for it.
    is_verified: bool


def decode(stream: Stream) -> Decoded:
    """For content and other text."""
    filters = _filters(stream)
    if not _FLATE.intersection(filters):
        return Decoded(_decoded_through(stream, len(filters)), False)
    inflating = _Inflating(_deflated(stream, filters))
    content = b"".join(inflating)
    if filters[-1] not in _FLATE or stream.get("/DecodeParms"):
        content = _decoded_through(stream, len(filters))
    return Decoded(content, inflating.is_verified)


def verify(stream: Stream, thoroughly: bool = False) -> None:
    """For fonts and pictures. Decoding a JPEG is slow, so it takes a suspicion or `thoroughly`."""
    filters = _filters(stream)
    if _FLATE.intersection(filters):
        for _ in _Inflating(_deflated(stream, filters)):
            pass
        return
    content = _decoded_through(stream, len([name for name in filters if name not in _OPAQUE]))
    if _JPEG.intersection(filters) and (thoroughly or ZEROS * 8 in content):
        verify_jpeg(content)
    elif not filters and content.startswith((b"x\x9c", b"x\xda", b"x\x01", b"H\x89")) and _inflates(content):
        raise DamagedStream  # it has lost the name of its filter


def verify_jpeg(content: bytes) -> None:
    """libjpeg goes on past corrupt data with a warning, which Pillow and pdfium drop."""
    with pikepdf.new() as scratch:
        try:
            # A missing end mark loses nothing.
            scratch.make_stream(content + b"\xff\xd9", Filter=Name.DCTDecode).read_bytes(pikepdf.StreamDecodeLevel.all)
        except (pikepdf.PikepdfError, RuntimeError) as error:
            if "corrupt" in str(error).lower():  # any other cause is a kind of JPEG that qpdf does not know
                raise DamagedStream from error


def as_list(value: Any) -> list[Any]:
    """For an entry that may hold one value or an array of them."""
    return [] if value is None else list(value) if isinstance(value, Array) else [value]


def _filters(stream: Stream) -> list[str]:
    return [name.unparse().decode() if isinstance(name, Name) else "" for name in as_list(stream.get("/Filter"))]


def _deflated(stream: Stream, filters: list[str]) -> bytes:
    return _decoded_through(stream, [name in _FLATE for name in filters].index(True))


def _decoded_through(stream: Stream, count: int) -> bytes:
    """After its first so many filters."""
    filters = as_list(stream.get("/Filter"))
    try:
        if not count:
            return stream.read_raw_bytes()
        if count == len(filters):
            return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
        with pikepdf.new() as scratch:
            part = scratch.make_stream(stream.read_raw_bytes(), Filter=[Name(str(name)) for name in filters[:count]])
            return part.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except (pikepdf.PikepdfError, RuntimeError, ValueError) as error:
        raise DamagedStream from error


class _Inflating:
    """Gives the pieces. zlib's own check would also refuse the sloppy streams that only lack their end."""

    def __init__(self, deflated: bytes) -> None:
        self._deflated, self.is_verified = deflated, False

    def __iter__(self) -> Iterator[bytes]:
        inflater, rest, checksum = zlib.decompressobj(-zlib.MAX_WBITS), self._deflated[2:], zlib.adler32(b"")
        if not self._deflated.strip():
            return
        try:
            zlib.decompressobj().decompress(self._deflated[:2])
            while not inflater.eof and (piece := inflater.decompress(rest, PIECE)):
                rest, checksum = inflater.unconsumed_tail, zlib.adler32(piece, checksum)
                yield piece
        except zlib.error as error:
            raise DamagedStream from error
        stored = inflater.unused_data[:4]
        self.is_verified = stored == checksum.to_bytes(4)
        if not (self.is_verified or (len(stored) < 4 if inflater.eof else _FLUSHED in self._deflated[-10:])):
            raise DamagedStream


def _inflates(content: bytes) -> bool:
    try:
        return all(_Inflating(content))
    except DamagedStream:
        return False
