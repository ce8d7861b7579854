"""The Python samples of the manual run. A page's samples share their variables, as they would in a notebook."""

import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


def samples(page, language="python"):
    """Each sample, moved down to its place in the page so that a traceback points at the right line."""
    fences = [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]
    return ["\n" * (fence.map[0] + 1) + fence.content for fence in fences if fence.info.strip() == language]


def pages_with(language):
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    return pytest.mark.parametrize("page", [page for page in pages if samples(page, language)], ids=lambda p: p.name)


@pytest.mark.slow
@pages_with("python")
def test_samples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")  # so that what samples write stays out of the checkout
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "__main__"}
    for sample in samples(page):
        exec(compile(sample, str(page), "exec"), variables)


@pages_with("python no-run")
def test_samples_that_cannot_run_here_compile(page):
    for sample in samples(page, "python no-run"):
        compile(sample, str(page), "exec")
