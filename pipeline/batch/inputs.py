"""Finds the files that INPUT arguments stand for, and gives each a name of its own in the output."""

import hashlib
import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ernie_layout.parser.read.ocr_results.formats import image_beside, is_ocr_file
from ernie_layout.parser.read.office.kinds import SUFFIXES as OFFICE_SUFFIXES

from .errors import InputError
from .locations import Location, is_url, open_url, plain, remote_errors, without_secrets
from .outputs import FIGURES

PAGE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif")
SUFFIXES = (*PAGE_SUFFIXES, *OFFICE_SUFFIXES)


class Input(NamedTuple):
    #: Relative, with forward slashes. Outputs are named by adding a suffix to it.
    name: str
    #: A path or an fsspec URL.
    location: str
    size: int = 0
    #: Why it cannot be read, where listing it has shown that already.
    problem: str | None = None

    def source(self) -> Path | bytes:
        if not is_url(self.location):
            return Path(self.location)
        filesystem, path = open_url(self.location)
        with remote_errors():
            return filesystem.cat_file(path)


def digest_of(source: Path | bytes) -> str:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    with source.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    if is_ocr_file(source) and (image := image_beside(source)):  # which gives the page its size and picture
        digest.update(image.read_bytes())
    return digest.hexdigest()


def discover(arguments: Location | Iterable[Location], output: Location | None = None) -> tuple[list[Input], list[str]]:
    """The inputs in order of name, and the other files, which are passed over."""
    roots = [plain(root) for root in ([arguments] if isinstance(arguments, str | os.PathLike) else arguments)]
    walker = _Walker(None if output is None else plain(output))
    found = {root: sorted(walker.inputs(root)) for root in roots}
    inputs = _name_apart(_once_each(found))
    if not inputs:
        raise InputError(f"no PDF, image or office file in {', '.join(roots)} (looked for {', '.join(SUFFIXES)})")
    return sorted(inputs), sorted(walker.passed_over)


class _Walker:
    def __init__(self, output: str | None) -> None:
        self.output = os.path.realpath(output) if output and not is_url(output) else None
        self.passed_over: set[str] = set()

    def inputs(self, root: str) -> Iterator[Input]:
        if is_url(root):
            yield from self._remote(root)
        elif os.path.isdir(root):
            yield from self._folder(root)
        elif os.path.lexists(root):
            yield _local_file(os.path.basename(root), root)
        else:
            raise InputError(f"{root}: no such file or folder")

    def _wanted(self, name: str, location: str) -> bool:
        # Office keeps ~$a.docx beside a file that is open.
        hidden = any(part.startswith((".", "~$")) for part in name.split("/"))
        wanted = not hidden and (
            name.lower().endswith(SUFFIXES) or (not is_url(location) and is_ocr_file(Path(location)))
        )
        if not wanted:
            self.passed_over.add(without_secrets(location))
        return wanted

    def _folder(self, root: str) -> Iterator[Input]:
        real_root = Path(os.path.realpath(root))
        visited = {real_root}
        folders = [(root, "")]
        while folders:
            folder, prefix = folders.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                yield Input(prefix or real_root.name, folder, problem=f"the folder cannot be listed: {error.strerror}")
                continue
            for entry in entries:
                if not os.path.isdir(entry):
                    if self._wanted(entry.name, entry.path):
                        yield _local_file(prefix + entry.name, entry.path)
                    continue
                real = Path(os.path.realpath(entry))
                # A link into the tree repeats files, and one to a folder above it leads back here.
                loop = entry.is_symlink() and (real.is_relative_to(real_root) or real_root.is_relative_to(real))
                is_output = str(real) == self.output or _holds_figures(entry.path)
                if not (entry.name.startswith(".") or loop or real in visited or is_output):
                    visited.add(real)
                    folders.append((entry.path, f"{prefix}{entry.name}/"))

    def _remote(self, url: str) -> Iterator[Input]:
        filesystem, root = open_url(url)
        try:
            with remote_errors():
                top = filesystem.info(root)
                listing = filesystem.find(root, detail=True) if top["type"] == "directory" else None
        except FileNotFoundError as error:
            raise InputError(f"{url}: no such file or folder") from error
        except OSError as error:
            raise InputError(f"{url}: {error}") from error
        if listing is None:
            path = unquote(urlsplit(url).path) if url.startswith("http") else root
            yield Input(PurePosixPath(path).name or "download", url, top["size"] or 0)
            return
        for path, details in listing.items():
            name = path.removeprefix(root).lstrip("/")
            location = f"{url.rstrip('/')}/{name}"
            if self._wanted(name, location):  # which turns away "..", so a listing cannot lead out of the output folder
                yield Input(name, location, details["size"] or 0)


def _holds_figures(folder: str) -> bool:
    """Those that an earlier run cut from a document, which are no documents themselves."""
    return folder.endswith(FIGURES) and os.path.isfile(folder.removesuffix(FIGURES) + ".md")


def _local_file(name: str, path: str) -> Input:
    try:
        status = os.stat(path)
    except OSError as error:
        return Input(name, path, problem=f"{'a broken link: ' if os.path.islink(path) else ''}{error.strerror}")
    return Input(name, path, status.st_size, None if stat.S_ISREG(status.st_mode) else "not a regular file")


def _absolute(location: str) -> str:
    return location if is_url(location) else os.path.abspath(location)


def _once_each(found: dict[str, list[Input]]) -> list[list[Input]]:
    """A file that several arguments cover belongs to the outermost."""
    seen: set[str] = set()
    groups = []
    for root in sorted(found, key=_absolute):
        groups.append([item for item in found[root] if _absolute(item.location) not in seen])
        seen.update(_absolute(item.location) for item in groups[-1])
    return groups


def _name_apart(groups: list[list[Input]]) -> list[Input]:
    """Arguments whose names would collide are named from the folder that they all lie in."""

    def parts(item: Input) -> tuple[str, ...]:
        path = PurePath(without_secrets(_absolute(item.location)).replace("://", "/"))
        return tuple(part for part in path.parts if part not in (path.anchor, ".."))

    moved: set[int] = set()
    while True:
        # Names that differ only in case are one file on macOS and Windows.
        counts = Counter(name for group in groups for name in {item.name.casefold() for item in group})
        clashing = {n for n, group in enumerate(groups) if any(counts[item.name.casefold()] > 1 for item in group)}
        if clashing <= moved:
            return [item for group in groups for item in group]
        moved |= clashing
        levels = zip(*(parts(item)[:-1] for n in moved for item in groups[n]), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        for n in moved:
            groups[n] = [item._replace(name="/".join(parts(item)[shared:])) for item in groups[n]]
