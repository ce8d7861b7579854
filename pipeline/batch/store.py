"""The output folder: files that appear whole or not at all, and a receipt for each finished input."""

import errno
import hashlib
import os
import shutil
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import msgspec

from .errors import BatchError, FileError
from .locations import Location, is_url, open_url, plain, remote_errors

STATE = ".ernie-layout"
RECEIPT_VERSION = 1
#: Where a write is atomic as it is, and a rename is a copy.
OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "abfs", "az", "oss"}


class Output(msgspec.Struct, frozen=True):
    recipe: str
    size: int


class Receipt(msgspec.Struct, frozen=True, omit_defaults=True):
    """Says that the outputs named here were all written in full, from an input with this digest."""

    version: int
    sha256: str
    pages: int
    ocr: dict[str, int]
    outputs: dict[str, Output]
    unread: tuple[tuple[int, str], ...] = ()


class Store(ABC):
    location: str

    @abstractmethod
    def claim(self) -> AbstractContextManager[None]:
        """Keeps other runs out, where the file system allows it."""

    @abstractmethod
    def read(self, name: str) -> bytes: ...

    @abstractmethod
    def size(self, name: str) -> int: ...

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
        return receipt if receipt.version == RECEIPT_VERSION else None

    def holds(self, name: str, receipt: Receipt, recipes: Mapping[str, str]) -> bool:
        """Whether every output is there, whole, and made with these settings."""
        try:
            return all(
                receipt.outputs.get(suffix) == Output(recipe, self.size(name + suffix))
                for suffix, recipe in recipes.items()
            )
        except OSError:
            return False

    def commit(
        self, name: str, outputs: Mapping[str, bytes], receipt: Receipt | None, stale: Iterable[str] = ()
    ) -> None:
        """No receipt exists while outputs change, so whenever this is cut short, the next run redoes the file."""
        try:
            for path in [*(name + suffix for suffix in stale), _receipt_name(name)]:
                with suppress(FileNotFoundError):
                    self.remove(path)
        except OSError as error:
            raise FileError(f"cannot write to {self.location}: {error.strerror or error}") from error
        for suffix, content in outputs.items():
            self.write(name + suffix, content)
        if receipt:
            self.write(_receipt_name(name), msgspec.json.encode(receipt, order="sorted"))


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

    def size(self, name: str) -> int:
        return (self.root / name).stat().st_size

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
    def size(self, name: str) -> int:
        path = f"{self.root}/{name}"
        self.filesystem.invalidate_cache(path)
        return self.filesystem.size(path)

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
