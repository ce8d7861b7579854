"""Keeps a long file's pages and words in a temporary file, so that memory does not grow with its length."""

import pickle
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

import msgspec

from .document import Line, Metadata, Page, Word

if TYPE_CHECKING:  # the supervising process imports this module, and starts sooner without numpy
    from .content import PageContent

#: The pages of a file that stay in memory.
IN_MEMORY = 200
_WORDS = msgspec.json.Decoder(tuple[Word, ...])


class Scratch:
    """The file has no name, and is made when something is first put in it."""

    def __init__(self) -> None:
        self._end = self._pages = 0

    @cached_property
    def _file(self) -> IO[bytes]:
        return TemporaryFile(buffering=0)

    def put(self, content: bytes) -> int:
        """Returns where it starts."""
        self._file.seek(start := self._end)
        if self._file.write(content) != len(content):
            raise OSError("the folder for temporary files is full")
        self._end += len(content)
        return start

    def get(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)

    def close(self) -> None:
        if self._end:
            self._file.close()

    def with_stored_words(self, page: Page) -> Page:
        """Only the writers can take such a page, and only until this is closed."""
        self._pages += 1
        if self._pages <= IN_MEMORY:
            return page

        def stored(line: Line) -> Line:
            words: Any = StoredWords(self, line.words)
            return Line(line.id, line.box, words)

        blocks = [msgspec.structs.replace(block, lines=tuple(map(stored, block.lines))) for block in page.blocks]
        return msgspec.structs.replace(page, blocks=tuple(blocks))


class StoredPages(Mapping[int, "PageContent"]):
    """By number."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._pages: dict[int, PageContent | tuple[int, int, Metadata]] = {}

    def add(self, page: "PageContent") -> None:
        if len(self) < IN_MEMORY:
            self._pages[page.number] = page
        else:  # all pages share the metadata, whose outline may be long
            pickled = pickle.dumps(replace(page, metadata=Metadata()))
            self._pages[page.number] = self._scratch.put(pickled), len(pickled), page.metadata

    def __getitem__(self, number: int) -> "PageContent":
        if not isinstance(page := self._pages[number], tuple):
            return page
        return replace(pickle.loads(self._scratch.get(*page[:2])), metadata=page[2])

    def __iter__(self) -> Iterator[int]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)


class _MadeOnUse(Sequence[Word]):
    __slots__ = ("_count",)
    _count: int

    @abstractmethod
    def made(self) -> Sequence[Word]: ...

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Word]:
        return iter(self.made())

    def __getitem__(self, place: Any) -> Any:
        return self.made()[place]


class StoredWords(_MadeOnUse):
    """The words of a line. They are kept as their JSON, which the JSON's writer takes as it is."""

    __slots__ = "_scratch", "_size", "_start"

    def __init__(self, scratch: Scratch, words: Sequence[Word]) -> None:
        encoded = msgspec.json.encode(words)
        self._scratch, self._start, self._size, self._count = scratch, scratch.put(encoded), len(encoded), len(words)

    def as_json(self) -> msgspec.Raw:
        return msgspec.Raw(self._scratch.get(self._start, self._size))

    def made(self) -> Sequence[Word]:
        return _WORDS.decode(self.as_json())


class _WordsOfLines(_MadeOnUse):
    __slots__ = ("_lines",)

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._count = lines, sum([len(line.words) for line in lines])

    def made(self) -> Sequence[Word]:
        return [word for line in self._lines for word in line.words]


def words_of(lines: Sequence[Line]) -> Sequence[Word]:
    """Stored words stay stored."""
    if lines and isinstance(lines[-1].words, StoredWords):
        return _WordsOfLines(lines)
    return [word for line in lines for word in line.words]
