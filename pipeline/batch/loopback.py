"""Ray's settings for a cluster that keeps to this machine. Its defaults do not."""

import importlib
import os
import secrets
import site
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ray._private import ray_constants

from .worker import environment


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray listens on loopback, and looks for a cluster there."""
    # Despite its name it holds on Linux too. Without it Ray replaces 127.0.0.1 with the address that routes to
    # 8.8.8.8, and then listens on every interface.
    try:
        with environment({"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}):
            importlib.reload(ray_constants)  # which has read the environment when it was imported
            yield
    finally:
        importlib.reload(ray_constants)


@contextmanager
def starting_here(home: Path) -> Iterator[dict[str, Any]]:
    """The options for `ray.init`, in a block where it starts a cluster that contacts no other address.

    `home` is an empty folder that lasts as long as the cluster.
    """
    # Even with usage statistics off, Ray asks three clouds' metadata servers where it is, unless it finds this file
    # in the home folder. So its own processes get another home, and its workers the real one.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    kept = {"PYTHONUSERBASE": site.getuserbase(), "RAY_AUTH_TOKEN_PATH": os.fspath(_token_file())}
    options = {
        "include_dashboard": False,
        "resources": {"TPU": 0},  # with chips to count, it would ask Google's metadata server about them
        "runtime_env": {"env_vars": {"HOME": os.fspath(Path.home())}},
    }
    with environment({"HOME": os.fspath(home), **kept}), loopback_only():
        yield options


def _token_file() -> Path:
    """Where Ray itself would keep it."""
    path = Path(os.environ.get("RAY_AUTH_TOKEN_PATH") or Path.home() / ".ray/auth_token")
    path.parent.mkdir(exist_ok=True)
    with suppress(FileExistsError), open(path, "x", opener=partial(os.open, mode=0o600)) as file:
        file.write(secrets.token_hex())
    return path
