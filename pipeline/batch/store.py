"""The output folder: files that appear whole or not at all, and a receipt for each finished input."""

import errno
import hashlib
import os
import shutil
import uuid
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import msgspec

from .errors import BatchError, FileError
from .locations import Location, is_url, open_url, plain, remote_errors, without_secrets

STATE = ".ernie-layout"
RECEIPT_VERSION = 2
#: Where a write is atomic as it is, and a rename is a copy.
OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "abfs", "az", "oss"}


class Output(msgspec.Struct, frozen=True):
    recipe: str
    size: int
    #: A power cut can leave a file of the right size full of zeros. Version 1 has none.
    crc32: int | None = None

    @staticmethod
    def of(recipe: str, content: bytes) -> "Output":
        return Output(recipe, len(content), zlib.crc32(content))

    def is_whole(self, content: bytes) -> bool:
        unchanged = not content or any(content) if self.crc32 is None else zlib.crc32(content) == self.crc32
        return len(content) == self.size and unchanged


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """Says that the outputs named here were written from an input with this digest."""

    version: int
    sha256: str
    pages: int
    ocr: dict[str, int]
    outputs: dict[str, Output]
    unread: tuple[tuple[int, str], ...] = ()
    #: Where the input was: a URL, or its path from the output folder and then its absolute one, percent-encoded.
    places: tuple[str, ...] = ()
    #: The OCR engine that the run chose, if this file asked for it.
    engine: str | None = None
    #: What the last try came to. Anything but "done" gets another.
    status: Literal["done", "partial", "failed"] = "done"
    #: That of the engine.
    engine_fingerprint: str | None = None


class Store(ABC):
    location: str

    @abstractmethod
    def claim(self) -> AbstractContextManager[None]:
        """Keeps other runs out, where the file system allows it."""

    @abstractmethod
    def read(self, name: str) -> bytes: ...

    @abstractmethod
    def remove(self, name: str) -> None: ...

    @abstractmethod
    def _write(self, name: str, content: bytes) -> None: ...

    def write(self, name: str, content: bytes) -> None:
        """Replace one file atomically."""
        try:
            self._write(name, content)
        except OSError as error:
            message = f"cannot write {self.location.rstrip('/')}/{name}: {error.strerror or error}"
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):  # every later file would fail too
                raise BatchError(f"{message}. Finished files are kept; run again to go on.") from error
            raise FileError(message) from error

    def receipt(self, name: str) -> Receipt | None:
        try:
            receipt = msgspec.json.decode(self.read(_receipt_name(name)), type=Receipt)
        except (OSError, msgspec.DecodeError):
            return None
        return receipt if receipt.version <= RECEIPT_VERSION else None

    def holds(self, name: str, receipt: Receipt, recipes: Mapping[str, str]) -> bool:
        """Whether every output is there, whole, and made with these settings."""
        outputs = receipt.outputs
        if any(suffix not in outputs or outputs[suffix].recipe != recipe for suffix, recipe in recipes.items()):
            return False
        try:
            return all(outputs[suffix].is_whole(self.read(name + suffix)) for suffix in recipes)
        except OSError:
            return False

    def commit(self, name: str, outputs: Mapping[str, bytes], receipt: Receipt, stale: Iterable[str] = ()) -> None:
        """No receipt exists while outputs change, so whenever this is cut short, the next run redoes the file."""
        try:
            for path in [*(name + suffix for suffix in stale), _receipt_name(name)]:
                with suppress(FileNotFoundError):
                    self.remove(path)
        except OSError as error:
            raise FileError(f"cannot write to {self.location}: {error.strerror or error}") from error
        for suffix, content in outputs.items():
            self.write(name + suffix, content)
        self.save_receipt(name, receipt)

    def save_receipt(self, name: str, receipt: Receipt) -> None:
        self.write(_receipt_name(name), msgspec.json.encode(receipt, order="sorted"))

    def places(self, location: str) -> tuple[str, ...]:
        """For a receipt. The relative path finds an input that was moved together with its outputs."""
        if is_url(location):
            return (location,) if location == without_secrets(location) else ()
        path = os.path.abspath(location)
        paths = [path] if is_url(self.location) else [os.path.relpath(path, self.location), path]
        return tuple(quote(os.fsencode(own)) for own in paths)


def _receipt_name(name: str) -> str:
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()
    return f"{STATE}/receipts/{digest[:2]}/{digest[2:32]}"


def _temporary_name() -> str:
    return f"{STATE}/tmp/{uuid.uuid4().hex}"


class LocalStore(Store):
    def __init__(self, location: str) -> None:
        self.location = location
        self.root = Path(location).absolute()

    @contextmanager
    def claim(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / STATE / "lock")
        temporaries = self.root / STATE / "tmp"
        try:
            temporaries.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
            shutil.rmtree(temporaries, ignore_errors=True)  # what a killed run left
            temporaries.mkdir()
        except Timeout:
            raise BatchError(f"another run is writing to {self.location}") from None
        except OSError as error:
            raise BatchError(f"cannot write to {self.location}: {error.strerror}") from error
        try:
            yield
        finally:
            lock.release()

    def read(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    def remove(self, name: str) -> None:
        (self.root / name).unlink()

    def _write(self, name: str, content: bytes) -> None:
        target, temporary = self.root / name, self.root / _temporary_name()
        os.makedirs(target.parent, exist_ok=True)
        os.makedirs(temporary.parent, exist_ok=True)
        try:
            temporary.write_bytes(content)
            temporary.replace(target)
        except BaseException:
            temporary.unlink(missing_ok=True)
            raise


class RemoteStore(Store):
    def __init__(self, location: str) -> None:
        self.location = location
        self.filesystem, root = open_url(location)
        self.root = root.rstrip("/")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return RemoteStore, (self.location,)

    def claim(self) -> AbstractContextManager[None]:
        return nullcontext()

    @remote_errors()
    def read(self, name: str) -> bytes:
        return self.filesystem.cat_file(f"{self.root}/{name}")

    @remote_errors()
    def remove(self, name: str) -> None:
        self.filesystem.rm_file(f"{self.root}/{name}")

    @remote_errors()
    def _write(self, name: str, content: bytes) -> None:
        target = f"{self.root}/{name}"
        if self.location.partition("://")[0] in OBJECT_STORES:
            self.filesystem.pipe_file(target, content)
            return
        temporary = f"{self.root}/{_temporary_name()}"
        for path in (target, temporary):
            self.filesystem.makedirs(path.rpartition("/")[0], exist_ok=True)
        self.filesystem.pipe_file(temporary, content)
        self.filesystem.mv(temporary, target)


def open_store(output: Location) -> Store:
    location = plain(output)
    return RemoteStore(location) if is_url(location) else LocalStore(location)
