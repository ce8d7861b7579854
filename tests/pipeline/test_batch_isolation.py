"""A file or page that hangs, crashes or exhausts memory fails alone."""

import pytest
from batch_tools import CountWords, FaultyEngine, FaultyLayout, outputs, statuses, write_pdf, write_scan
from page_tools import Pdf

from ernie_layout.parser import Document
from ernie_layout.pipeline.batch import BatchError, InputError, run_batch

pytestmark = pytest.mark.slow

CAUSES = {
    "prepare-hang.pdf": "timed out after 3 s",
    "prepare-crash.pdf": "crashed (SIGSEGV)",
    "prepare-swell.pdf": "out of memory",
    "prepare-raise.pdf": "RuntimeError: a bug",
    "run-hang.pdf": "timed out after 3 s",
    "run-crash.pdf": "crashed (SIGSEGV)",
    "run-raise.pdf": "RuntimeError: a bug",
}
INNOCENT = ["a.pdf", "once-crash.pdf", "q.pdf", "z.pdf"]


@pytest.fixture(scope="module")
def sabotaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sabotaged")
    for name in [*CAUSES, *INNOCENT]:
        write_pdf(folder / name)
    stage = CountWords(folder / "log")
    return folder / "out", run_batch(folder, folder / "out", stage=stage, workers=2, timeout=3, max_memory_mb=400)


@pytest.mark.parametrize("name", CAUSES)
def test_the_guilty_file_fails_with_its_cause(sabotaged, name):
    (record,) = (record for record in sabotaged[1].records if record.file == name)
    assert record.status == "failed"
    assert CAUSES[name] in record.error


def test_no_other_file_is_blamed_not_even_one_whose_worker_died_once(sabotaged):
    out, summary = sabotaged
    assert [name for name, status in statuses(summary).items() if status == "done"] == INNOCENT
    assert set(outputs(out)) == {name + suffix for name in INNOCENT for suffix in (".json", ".md", ".count")}


def test_bad_pages_cost_only_themselves_and_are_tried_again(tmp_path):
    write_scan(tmp_path / "scan.tif", "none", "crash", "raise", "hang", "none")
    (record,) = run_batch(tmp_path, tmp_path / "out", ocr=FaultyEngine(), page_timeout=5).records
    assert (record.status, record.pages, record.failed_pages) == ("partial", 5, (2, 3, 4))
    assert record.ocr == {"faulty": 2}
    first, crashed, raised, hung, last = Document.from_json((tmp_path / "out/scan.tif.json").read_bytes()).pages
    assert [word.text for word in first.words + last.words] == ["legible", "legible"]
    assert "SIGSEGV" in crashed.error and "a bug" in raised.error and "timed out" in hung.error
    (again,) = run_batch(tmp_path, tmp_path / "out", ocr=FaultyEngine(), page_timeout=5).records
    assert again.status == "partial"


def lay_out(folder, faults, **options):
    pdf = Pdf()
    for n, fault in enumerate(faults):
        (pdf.page() if n else pdf).text(100, 300 + 20 * (n % 9), f"{fault} is what this page does")
    (folder / "a.pdf").write_bytes(pdf.bytes())
    (record,) = run_batch(folder, folder / "out", ocr=FaultyLayout(), **options).records
    return record, Document.from_json((folder / "out/a.pdf.json").read_bytes()).pages


def test_a_page_that_cannot_be_laid_out_keeps_its_words(tmp_path):
    faults = ["none", "raise", "hang", "swell", "crash", "none"]
    record, pages = lay_out(tmp_path, faults, page_timeout=2, max_memory_mb=400)
    assert (record.status, record.failed_pages) == ("partial", (2, 3, 4, 5))
    assert [page.blocks[0].text for page in pages] == [f"{fault} is what this page does" for fault in faults]
    for page, cause in zip(pages[1:], ["a bug", "timed out", "out of memory", "SIGSEGV"], strict=False):
        assert cause in page.error and "raster order" in page.error


def test_any_number_of_pages_may_take_too_long_to_lay_out(tmp_path):
    assert lay_out(tmp_path, ["hang"] * 4 + ["none"], page_timeout=1)[0].failed_pages == (1, 2, 3, 4)


def test_the_page_timeout_is_not_a_timeout_for_the_layout_of_all_pages(tmp_path):
    assert lay_out(tmp_path, ["slow"] * 30, page_timeout=1.5)[0].status == "done"


def test_the_model_loads_once_and_parsing_stays_only_a_few_files_ahead(tmp_path):
    for number in range(12):
        write_pdf(tmp_path / f"{number}.pdf", pages=2)
    assert run_batch(tmp_path, tmp_path / "out", stage=CountWords(tmp_path / "log"), workers=1).ok
    assert (tmp_path / "out/7.pdf.count").read_text() == "6 words, 2 pictures"
    events = [line.split()[0] for line in (tmp_path / "log").read_text().splitlines()]
    assert events.count("load") == 1
    assert max(events[:n].count("prepare") - events[:n].count("run") for n in range(len(events))) <= 3


def test_a_model_that_does_not_load_ends_the_run_and_blames_no_file(tmp_path):
    write_pdf(tmp_path / "a.pdf")
    with pytest.raises(BatchError, match=r"the model does not load: .*no such model"):
        run_batch(tmp_path, tmp_path / "out", stage=CountWords(tmp_path / "log", "missing"))
    assert (tmp_path / "out/report.jsonl").read_text() == ""


def test_an_ordering_that_cannot_reach_the_workers_is_refused(tmp_path, examples):
    with pytest.raises(InputError, match="top level of a module"):
        run_batch(examples, tmp_path, order=lambda words, boxes: list(range(len(words))))
