"""What the LangChain and LlamaIndex loaders share."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.interop import chunks

from ..batch.errors import InputError
from ..batch.inputs import SUFFIXES, discover
from ..batch.locations import Location

log = logging.getLogger("ernie_layout")

CHUNK_OPTIONS = ("max_chars", "max_tokens", "tokenizer", "overlap", "markdown")

#: A file's location, and how to get what `parse` takes.
File = tuple[str, Callable[[], Path | bytes]]


def load_chunks(
    inputs: Location | Iterable[Location], options: dict[str, Any], filesystem: Any = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each chunk's text and metadata. A bad file is logged, and raises only if it is the only one."""
    cutting = {name: value for name, value in options.items() if name in CHUNK_OPTIONS}
    reading = {name: value for name, value in options.items() if name not in CHUNK_OPTIONS}
    files = _files(inputs) if filesystem is None else _files_on(filesystem, inputs)
    for location, fetch in files:
        try:
            document = parse(fetch(), **reading)
        except (ParseError, OSError) as error:
            if len(files) > 1:
                log.warning("skipped %s: %s", location, error)
                continue
            if isinstance(error, ParseError) and str(error).startswith("<bytes>"):
                raise ParseError(location + str(error).removeprefix("<bytes>")) from error
            raise
        for page in document.pages:
            for problem in filter(None, (page.error, *page.unread)):
                log.warning("%s, page %d: %s", location, page.number, problem)
        for chunk in chunks(document, **cutting):
            # Many vector stores take only strings and numbers.
            metadata = {
                "source": location,
                "page": chunk.pages[0],
                "last_page": chunk.pages[-1],
                "headings": " > ".join(chunk.headings),
                "boxes": json.dumps([[page, *box] for page, box in chunk.boxes]),
                "blocks": json.dumps(chunk.blocks),
                "roles": json.dumps(chunk.roles),
            }
            yield chunk.text, metadata


def _files(inputs: Location | Iterable[Location]) -> list[File]:
    return [(item.location, item.source) for item in discover(inputs)[0]]


def _files_on(filesystem: Any, inputs: Location | Iterable[Location]) -> list[File]:
    """On an fsspec file system, which may hold credentials that no URL could name."""
    given = [inputs] if isinstance(inputs, str | PathLike) else list(inputs)
    roots, paths = [root.as_posix() if isinstance(root, PurePath) else str(root) for root in given], []
    for root in roots:
        if filesystem.isdir(root):
            found = sorted(filesystem.find(root))
            paths += [path for path in found if path.lower().endswith(SUFFIXES) and PurePath(path).name[0] != "."]
        else:
            paths.append(root)
    if not paths:
        raise InputError(f"no PDF or image in {', '.join(roots)} (looked for {', '.join(SUFFIXES)})")
    return [(path, partial(filesystem.cat_file, path)) for path in paths]
