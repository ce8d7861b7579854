"""Imports run one way, by the contracts in pyproject.toml."""

import subprocess
import sys
from pathlib import Path


def test_every_import_keeps_the_layers():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0 and "3 kept, 0 broken" in result.stdout, result.stdout + result.stderr
