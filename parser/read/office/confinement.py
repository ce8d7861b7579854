"""Starting a program that can read only some folders and reach no server, through Linux's Landlock.

LibreOffice's own settings block most links, but not all: it has loaded a slide's linked object in spite of them.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

#: Programs, libraries and fonts, and their settings.
SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/nix/store", "/dev/null", "/dev/urandom", "/sys/devices/system/cpu"),
    *("/etc/fonts", "/etc/libreoffice", "/etc/ld.so.cache", "/var/cache/fontconfig", "/var/lib/libreoffice"),
    *("~/.fonts", "~/.local/share/fonts", "~/.config/fontconfig", "~/.cache/fontconfig"),
)
# From linux/landlock.h and linux/prctl.h. The calls have these numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_VERSION = _PATH_BENEATH = 1
_READ_FILE, _BIND_AND_CONNECT_TCP, _NO_NEW_PRIVS = 1 << 2, 0b11, 38
_FIRST_WITH_TCP = 4


def confined(start: Callable[[], T], readable: Iterable[Path]) -> T:
    """The rules bind a thread and what it starts, so a thread is spent on them. Without Landlock there are none."""

    def restricted() -> T:
        if sys.platform == "linux":
            _restrict([*(Path(os.path.expanduser(path)) for path in SYSTEM), *readable])
        return start()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(restricted).result()


def _restrict(readable: Iterable[Path]) -> None:
    libc = ctypes.CDLL(None, use_errno=True)

    def call(number: int, *arguments: int | bytes) -> int:
        return libc.syscall(*(ctypes.c_long(own) if isinstance(own, int) else own for own in (number, *arguments)))

    def checked(result: int) -> int:
        if result < 0:
            raise OSError(ctypes.get_errno(), "LibreOffice cannot be confined")
        return result

    if (version := call(_CREATE_RULESET, 0, 0, _VERSION)) < 1:
        return
    handled = struct.pack("=QQ", _READ_FILE, _BIND_AND_CONNECT_TCP * (version >= _FIRST_WITH_TCP))
    rules = checked(call(_CREATE_RULESET, handled, len(handled), 0))
    try:
        for path in filter(os.path.exists, readable):
            place = os.open(path, os.O_PATH)
            try:
                checked(call(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", _READ_FILE, place), 0))
            finally:
                os.close(place)
        checked(libc.prctl(_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
        checked(call(_RESTRICT_SELF, rules, 0))
    finally:
        os.close(rules)
