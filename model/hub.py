"""Files of a model, in a folder or on the hub."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

#: The commit at which each default model is fetched.
REVISIONS: dict[str, str] = json.loads(Path(__file__).with_name("revisions.json").read_bytes())
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "subfolder", "token")


def hub_options(name: str | os.PathLike[str] | None, options: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Those arguments of a `from_pretrained` that say where and how to fetch, with a default model's revision."""
    pinned = {"revision": REVISIONS[str(name)]} if str(name) in REVISIONS else {}
    return pinned | {key: options[key] for key in _HUB_OPTIONS if options.get(key) is not None}


def find_file(name: str | os.PathLike[str], filename: str, **options: Any) -> Path | None:
    path = cached_file(name, filename, _raise_exceptions_for_missing_entries=False, **hub_options(name, options))
    return None if path is None else Path(path)
