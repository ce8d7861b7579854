"""What the LangChain and LlamaIndex loaders share."""

import json
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.interop import chunks

from ..batch.inputs import discover
from ..batch.locations import Location

log = logging.getLogger("ernie_layout")


def load_chunks(
    inputs: Location | Iterable[Location], max_chars: int, options: dict[str, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each chunk's text and metadata. A bad file is logged, and raises only if it is the only one."""
    items, _ = discover(inputs)
    for item in items:
        try:
            document = parse(item.source(), **options)
        except (ParseError, OSError) as error:
            if len(items) == 1:
                raise
            log.warning("skipped %s: %s", item.location, error)
            continue
        for page in document.pages:
            for problem in filter(None, (page.error, *page.unread)):
                log.warning("%s, page %d: %s", item.location, page.number, problem)
        for chunk in chunks(document, max_chars=max_chars):
            # Many vector stores take only strings and numbers.
            metadata = {
                "source": item.location,
                "page": chunk.pages[0],
                "last_page": chunk.pages[-1],
                "headings": " > ".join(chunk.headings),
                "boxes": json.dumps([[page, *box] for page, box in chunk.boxes]),
            }
            yield chunk.text, metadata
