"""One LibreOffice for each of our processes, started when the first file needs it and kept for the next."""

import atexit
import json
import os
import select
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import ParseError
from .confinement import confined

_PACKAGES = "libreoffice-writer libreoffice-impress libreoffice-calc libreoffice-script-provider-python"
INSTALL = "brew install --cask libreoffice" if sys.platform == "darwin" else f"sudo apt-get install {_PACKAGES}"
_PLACES = "/Applications/LibreOffice.app/Contents/MacOS"
#: In a profile of our own, so that the user's is neither read nor changed.
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "BlockUntrustedRefererLinks": "true",
        "DisableActiveContent": "true",
        "MacroSecurityLevel": "3",
    },
    "Office.Common/Misc": {"UseLocking": "false"},
    "Office.Common/History": {"PickListSize": "0"},
    "Office.Recovery/RecoveryInfo": {"Enabled": "false"},
    "Office.Writer/Content/Update": {"Link": "2"},  # never
    "Office.Calc/Content/Update": {"Link": "1"},  # never
    "Setup/L10N": {"ooSetupSystemLocale": "en-US"},
}
#: It keeps a little of every document, so it is replaced after this many.
FILES = 200
START_SECONDS = 90


def find_program() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice") or shutil.which("soffice", path=_PLACES)


class LibreOffice:
    def __init__(self) -> None:
        self._lock, self._owner, self._files = threading.Lock(), os.getpid(), 0
        self._process: subprocess.Popen[str] | None = None

    def convert(self, content: bytes, password: str | None, filter_name: str | None = None) -> dict[str, Any]:
        """What macro.py answers, with the PDF under "pdf" if it wrote one."""
        with self._lock:
            self._files += 1
            if self._owner != os.getpid():  # after a fork, the program is the parent's
                self._process, self._owner = None, os.getpid()
            if self._process and (self._process.poll() is not None or self._files % FILES == 0):
                self.stop()
            try:
                return self._ask(
                    self._process or self._start(), content, {"password": password, "filter_name": filter_name}
                )
            except BaseException:
                self.stop()
                raise

    def stop(self) -> None:
        import psutil

        process, self._process = self._process, None
        if process and self._owner == os.getpid():
            with suppress(psutil.Error):
                for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                    member.kill()
            with suppress(OSError):
                process.communicate()
            self._answers.close()
            self._home.cleanup()

    def _ask(self, process: "subprocess.Popen[str]", content: bytes, options: dict[str, Any]) -> dict[str, Any]:
        with TemporaryDirectory(dir=self._home.name) as folder:
            # Under a name with no suffix, its content alone decides what it is.
            (path := Path(folder, "document")).write_bytes(content)
            with suppress(BrokenPipeError):
                print(json.dumps({"path": str(path), **options}), file=process.stdin, flush=True)
            if not (line := self._answers.readline()):
                raise ParseError("LibreOffice crashed on it")
            answer, pdf = json.loads(line), path.with_suffix(".pdf")
            return answer | {"pdf": pdf.read_bytes()} if pdf.exists() and "error" not in answer else answer

    def _start(self) -> "subprocess.Popen[str]":
        if not (program := find_program()):
            raise ParseError(f"office files and HTML need LibreOffice. Install it: {INSTALL}")
        self._home = TemporaryDirectory(prefix="ernie-layout-", ignore_cleanup_errors=True)
        home = Path(self._home.name)
        (scripts := home / "user" / "Scripts" / "python").mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("macro.py"), scripts)
        (home / "user" / "registrymodifications.xcu").write_text(_profile(), encoding="utf-8")
        reader, writer = os.pipe()
        # Its Python must not find ours, and no result may depend on the user's language or time zone.
        environment = {"PATH": os.defpath, "LANG": "C.UTF-8", "TZ": "UTC", "TMPDIR": str(home), "ANSWERS": str(writer)}
        environment["HOME"] = os.environ.get("HOME", str(home))  # for the user's fonts
        flags = "--headless", "--norestore", "--nologo", "--nodefault", f"-env:UserInstallation={home.as_uri()}"
        start = partial(
            subprocess.Popen,
            [program, *flags, "vnd.sun.star.script:macro.py$serve?language=Python&location=user"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[writer],
            cwd=home,
            env=environment,
            text=True,
        )
        process: subprocess.Popen[str] = confined(start, [home, Path(program).resolve().parents[1]])
        self._process = process
        os.close(writer)
        self._answers = open(reader, encoding="utf-8")  # noqa: SIM115 (closed in stop)
        if not select.select([reader], [], [], START_SECONDS)[0] or not self._answers.readline():
            raise ParseError(f"LibreOffice does not start, or lacks its support for Python. Install it: {INSTALL}")
        return process


def _profile() -> str:
    items = (
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value>'
        "</prop></item>"
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    return (
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'
    )


LIBREOFFICE = LibreOffice()
atexit.register(LIBREOFFICE.stop)
