"""Keeps a Ray cluster that starts here to this machine. Ray's own defaults do not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

ENVIRONMENT = {
    # Despite its name it holds on Linux too. Without it Ray replaces 127.0.0.1 with the address that routes to
    # 8.8.8.8, and then listens on every interface.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
}
#: For each node. With TPU chips to count, Ray would ask Google's metadata server about them.
NODE_OPTIONS: dict[str, Any] = {"include_dashboard": False, "resources": {"TPU": 0}}


@contextmanager
def loopback_only() -> Iterator[None]:
    """Nodes that start in this block, with NODE_OPTIONS, listen on loopback only and contact no other address.

    Two of the switches are private to Ray. If a release drops one, this raises before anything has started.
    """
    with (
        mock.patch.dict(os.environ, ENVIRONMENT),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # Ray may have been imported already
        # Even with the dashboard and usage statistics off, this process would start and probe cloud metadata servers.
        mock.patch("ray._private.node.Node.start_api_server", lambda *arguments, **options: None),
    ):
        yield
