"""Content that was not read is counted, and can be made a failure."""

import pytest
from batch_tools import write_pdf
from click.testing import CliRunner
from scan_tools import scan

from ernie_layout.pipeline.cli import main


@pytest.fixture
def run(tmp_path):
    (tmp_path / "in").mkdir()
    scan().save(tmp_path / "in" / "scan.pdf", resolution=200)
    write_pdf(tmp_path / "in" / "typed.pdf")
    arguments = ["parse", str(tmp_path / "in"), "-o", str(tmp_path / "out"), "--ocr", "off"]
    return lambda *flags: CliRunner().invoke(main, [*arguments, *flags])


def test_the_summary_and_the_report_count_unread_pages_on_a_rerun_too(run, tmp_path):
    for _ in range(2):
        result = run()
        assert result.exit_code == 0
        assert "not read on 1 page of 1 file" in result.output and "scan.pdf: page 1" in result.output
        assert (tmp_path / "out" / "report.jsonl").read_text().count("OCR is off") == 1


@pytest.mark.slow
def test_strict_fails_them_even_if_an_earlier_run_let_them_pass(run):
    run()
    result = run("--strict")
    assert result.exit_code == 1
    assert "1 skipped" in result.output and "OCR is off" in result.output
