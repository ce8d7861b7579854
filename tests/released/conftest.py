"""What release 0.1 (commit 5f7b9b1) promised: the names in its manual keep working, and what it stored still opens.

These tests stand for users' programs and files, so they use documented names only. When one fails, change the code:
neither the test nor a sample.
"""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ernie_layout.pipeline.cli import main


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    """Each test runs in its own copy of the samples, whose runs have recorded relative paths."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "samples", tmp_path / "samples"))


@pytest.fixture
def run():
    """Runs a command line, and checks its exit status."""

    def run(command, status=0):
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
