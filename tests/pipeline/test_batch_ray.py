"""Real Ray clusters, each in a network namespace that has only loopback."""

import ipaddress
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from batch_tools import COMMAND, ENVIRONMENT, CountWords, alive, outputs, report, wait_until, write_pdf

from ernie_layout.pipeline.batch import run_batch

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")]
ONLY_LOOPBACK = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@contextmanager
def isolated(command):
    if not shutil.which("unshare") or subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode:
        pytest.skip("cannot make a network namespace")
    with tempfile.TemporaryDirectory() as ray_folder:  # short, for the sake of Ray's socket paths
        environment = ENVIRONMENT | {
            "RAY_TMPDIR": ray_folder,
            "HOME": ray_folder,
        }  # Ray saves a token in the home folder
        process = psutil.Popen([*ONLY_LOOPBACK, *command], env=environment)
        try:
            yield process
        finally:
            if process.poll() is None:
                for member in [*process.children(recursive=True), process]:
                    with suppress(psutil.Error):
                        member.kill()


def addresses(trace):
    found = re.findall(r'inet_addr\("([^"]+)"\)|inet_pton\(AF_INET6, "([^"]+)"', trace)
    return {four or six for four, six in found}


def listening_addresses(process):
    """In the process's own namespace, which psutil does not look into."""
    for table in ("tcp", "tcp6"):
        for line in Path(f"/proc/{process.pid}/net/{table}").read_text().splitlines()[1:]:
            _, local, _, state, *_ = line.split()
            if state == "0A":
                words = re.findall(".{8}", local)
                yield str(ipaddress.ip_address(b"".join(int(word, 16).to_bytes(4, sys.byteorder) for word in words)))


def is_loopback(address):
    parsed = ipaddress.ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def test_the_cluster_that_we_start_keeps_to_loopback(tmp_path, examples):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    trace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,execve",
        "-s",
        "200",
        "-o",
        tmp_path / "trace",
    ]
    parse = [*COMMAND, "parse", examples / "table.pdf", "-o", tmp_path / "ray", "--executor", "ray"]
    listening, family = set(), set()
    with isolated(trace + parse) as process:
        deadline = time.monotonic() + 180
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(psutil.Error, OSError):
                family.update(process.children(recursive=True))
                if any(member.name() == "gcs_server" for member in alive(family)):
                    listening.update(listening_addresses(process))
            time.sleep(0.2)
        assert process.poll() == 0
    calls = (tmp_path / "trace").read_text()
    assert listening and all(map(is_loopback, listening)), listening
    assert addresses(calls) and all(map(is_loopback, addresses(calls))), addresses(calls)
    assert "htons(53)" not in calls  # no name is looked up, even at a resolver on loopback
    assert "gcs_server" in calls
    wait_until(lambda: not alive(family), seconds=20)
    run_batch(examples / "table.pdf", tmp_path / "local")
    assert outputs(tmp_path / "ray") == outputs(tmp_path / "local") != {}


def test_two_nodes_give_the_local_bytes_and_losing_one_loses_nothing(tmp_path):
    for number in range(6):
        write_pdf(tmp_path / f"in/sub/{number}.pdf", f"This is file number {number}", pages=number + 1)
    write_pdf(tmp_path / "in/prepare-crash.pdf")
    (tmp_path / "in/empty.pdf").touch()
    run_batch(tmp_path / "in", tmp_path / "local", stage=CountWords(tmp_path / "log"))
    with isolated([sys.executable, Path(ENVIRONMENT["PYTHONPATH"]) / "two_nodes.py", tmp_path]) as process:
        assert process.wait(300) == 0

    def outcomes(name):
        return {file: (row["status"], row["error"]) for file, row in report(tmp_path / name).items()}

    assert len(outputs(tmp_path / "local")) == 18
    for name in ("direct", "killed"):
        assert outputs(tmp_path / name) == outputs(tmp_path / "local")
        assert outcomes(name) == outcomes("local")
    assert {"node head", "node second"} <= set((tmp_path / "direct.log").read_text().splitlines())
    assert "stuck" in (tmp_path / "killed.log").read_text()
