"""Content that was not read makes a file partial, unless the user left it out; hidden content reaches no output."""

import pytest
from batch_tools import outputs, report, write_pdf
from click.testing import CliRunner
from scan_tools import scan
from stream_tools import Streams, fill, show

from ernie_layout.pipeline.batch import run_batch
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


@pytest.mark.slow
def test_a_damaged_file_is_partial_and_keeps_its_other_pages(run, tmp_path):
    path = write_pdf(tmp_path / "in" / "typed.pdf", pages=2, pageCompression=0)
    before, _, after = path.read_bytes().rpartition(b"(Some plain words) Tj")
    path.write_bytes(before + bytes(21) + after)
    assert run().exit_code == 1
    row = report(tmp_path / "out")["typed.pdf"]
    assert (row["status"], row["failed_pages"]) == ("partial", [2]) and "damaged" in row["error"]
    assert "Some plain words" in (tmp_path / "out" / "typed.pdf.md").read_text()


@pytest.mark.slow
def test_a_picture_of_text_that_no_engine_can_read_makes_the_file_partial(tmp_path, monkeypatch):
    streams = Streams()
    (path := tmp_path / "a.pdf").write_bytes(streams.page(streams.picture(scan(), 30, 80, 300, 130)).bytes())
    assert run_batch(path, tmp_path / "out", ocr="off").ok
    monkeypatch.setenv("PATH", str(tmp_path))
    (record,) = run_batch(path, tmp_path / "out", ocr="tesseract").records
    assert record.status == "partial" and "not installed" in record.error


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--hidden-text"]])
def test_blacked_out_words_are_in_no_file_unless_asked_for(tmp_path, flags):
    (path := tmp_path / "a.pdf").write_bytes(Streams().page(show("Lovelace") + fill(36, 194, 70, 20, "0 g")).bytes())
    for command in ["parse", "-o", tmp_path / "out", "--format", "txt"], ["view", "-o", tmp_path / "out" / "a.html"]:
        assert CliRunner().invoke(main, [*map(str, command), str(path), *flags]).exit_code == 0
    holders = {name for name, content in outputs(tmp_path / "out").items() if b"Lovelace" in content}
    assert holders == ({"a.pdf.json", "a.html"} if flags else set())
    assert "that the page does not show" in (tmp_path / "out" / "a.html").read_text()
