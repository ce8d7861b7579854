"""Files of a model, in a folder or on the hub."""

import os
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "subfolder", "token")


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those arguments of a `from_pretrained` that say where and how to fetch."""
    return {key: options[key] for key in _HUB_OPTIONS if options.get(key) is not None}


def find_file(name: str | os.PathLike[str], filename: str, **options: Any) -> Path | None:
    path = cached_file(name, filename, _raise_exceptions_for_missing_entries=False, **options)
    return None if path is None else Path(path)
