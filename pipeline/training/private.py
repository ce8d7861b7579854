"""Where a run keeps whatever holds its documents' text or names: outside the model's folder, which people share."""

import hashlib
import os
import shutil
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from ..batch import BatchError
from ..batch.report import REPORT
from ..batch.store import STATE

NOT_FOUND = "not-found.jsonl"
# Hidden, so that no batch over a folder above takes these for documents.
PARSED, PAGES = ".cache/parsed", ".cache/pages"
#: What release 0.1 wrote in the model's folder: each cache's new place, and the suffixes of its files, its own first.
_OLD_CACHES = {"parsed": (PARSED, (".json",)), "pages": (PAGES, (".pages.zip", ".json", ".md"))}


def private_folder(output: Path) -> Path:
    """Beside the output. Where nothing can be made there, as beside a container's /out, it is in the user's cache."""
    output = output.resolve()
    above = next((folder for folder in output.parents if folder.exists()), None)
    beside = output.parent / f"{output.name}.private"
    if above and (beside.is_dir() or os.access(above, os.W_OK)):
        return beside
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "ernie-layout" / f"{output.name}-{hashlib.sha256(os.fsencode(output)).hexdigest()[:12]}.private"


def move_out(output: Path, in_use: Collection[Path] = (), say: Callable[[str], None] = lambda message: None) -> None:
    """Moves what an older run left in the model's folder, but for a cache that holds one of the paths `in_use`."""
    output = output.resolve()
    places = {NOT_FOUND: NOT_FOUND} if (output / NOT_FOUND).is_file() else {}
    for name, (place, suffixes) in _OLD_CACHES.items():
        if _is_cache(output / name, suffixes) and not any(p.resolve().is_relative_to(output / name) for p in in_use):
            places[name] = place
    for name, place in places.items():
        try:
            target = shutil.move(output / name, unused_name(private_folder(output) / place))
        except OSError as error:
            raise BatchError(f"cannot move {output / name} out of the model's folder: {error}") from error
        say(f"Moved {output / name} to {target}, since it holds your documents' text.")


def unused_name(path: Path) -> Path:
    """The path, with a number if it is taken. Its folder is made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def _is_cache(folder: Path, suffixes: tuple[str, ...]) -> bool:
    """With `-o .`, a folder of that name may be the user's own."""
    if not (folder / STATE).is_dir():
        return False
    names = [file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*") if file.is_file()]
    outputs = [name for name in names if name != REPORT and not name.startswith(STATE)]
    has_its_own = not outputs or any(name.endswith(suffixes[0]) for name in outputs)
    return has_its_own and all(name.endswith(suffixes) for name in outputs)
