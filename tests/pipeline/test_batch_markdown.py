"""The options of the Markdown are part of what makes a file finished."""

import re
from urllib.parse import unquote

import pytest
from click.testing import CliRunner
from page_tools import Pdf, paragraph

from ernie_layout.parser import parse
from ernie_layout.pipeline.batch import InputError, run_batch
from ernie_layout.pipeline.batch.job import Job
from ernie_layout.pipeline.cli import main


def test_each_option_changes_the_recipe_of_the_markdown_alone():
    changes = [{}, {"page_markers": True}, {"furniture": True}, {"tables": "html"}, {"split_pages": True}]
    changes += [{"figures": "files"}, {"figures": "embed"}]
    recipes = [Job.from_options(formats=("json", "md"), **options).recipes() for options in changes]
    assert (len({own[".md"] for own in recipes}), len({own[".json"] for own in recipes})) == (len(changes), 1)
    for wrong in {"tables": "csv"}, {"figures": "folder"}:
        with pytest.raises(InputError, match="choose from"):
            Job.from_options(**wrong)


@pytest.mark.slow
def test_figures_and_pages_come_and_go_with_the_markdown(tmp_path):
    """The outputs lie among the inputs, where a figure must not pass for a scan."""
    pdf = Pdf()
    pdf.picture(60, 200, 144, 72)
    pdf.prose(60, 100, [paragraph(1)], 480)
    (source := tmp_path / "a b.pdf").write_bytes(pdf.page().text(60, 100, "The second page.").bytes())
    options = {"page_markers": True, "furniture": True, "tables": "html", "figures": "files", "split_pages": True}
    flags = ["--page-markers", "--furniture", "--tables=html", "--figures=files", "--split-pages", "--workers=1"]

    def statuses(**options):
        return [record.status for record in run_batch(tmp_path, tmp_path, workers=1, **options).records]

    assert CliRunner().invoke(main, ["parse", str(tmp_path), "-o", str(tmp_path), *flags]).exit_code == 0
    (link,) = re.findall(r"!\[\]\((\S+)\)", (tmp_path / "a b.pdf.md").read_text())
    assert link in (tmp_path / "a b.pdf.page-1.md").read_text()
    assert (tmp_path / "a b.pdf.page-2.md").read_text() == "<!-- page 2 -->\n\nThe second page.\n"
    assert statuses(**options) == ["skipped"]
    (figure := tmp_path / unquote(link)).unlink()
    assert statuses(**options) == ["done"] and figure.read_bytes().startswith(b"\x89PNG")

    assert statuses(figures="embed") == ["done"]
    assert (tmp_path / "a b.pdf.md").read_text() == parse(source).to_markdown(figures="embed", source=source)
    assert not figure.exists() and not list(tmp_path.glob("*.page-*"))
