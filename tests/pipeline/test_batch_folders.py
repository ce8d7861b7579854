"""The parse command on folders as users really have them."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from batch_tools import COMMAND, outputs, report, statuses, write_pdf
from click.testing import CliRunner
from PIL import Image

from ernie_layout.parser import Document, parse
from ernie_layout.pipeline.batch import parse_documents, run_batch
from ernie_layout.pipeline.cli import main

pytestmark = pytest.mark.slow

GOOD = ["LOUD.PDF", "a/x.pdf", "b/x.pdf", "Résumé 履歴書 (1).pdf", os.fsdecode(b"caf\xe9.pdf")]


def command(*arguments):
    return CliRunner().invoke(main, ["parse", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def messy(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("messy")
    for number, name in enumerate(GOOD):
        write_pdf(folder / name, f"This is file number {number}")
    write_pdf(folder / "locked.pdf", "A secret text", encrypt="sesame")
    write_pdf(folder / ("n" * 251 + ".pdf"))
    (folder / "empty.pdf").touch()
    (folder / "cut.pdf").write_bytes((examples / "article.pdf").read_bytes()[:700])
    (folder / "page.pdf").write_text("<!DOCTYPE html><html><body>404</body></html>")
    (folder / "._LOUD.PDF").write_bytes(b"\0\5\26\7")
    (folder / "a" / "loop").symlink_to(folder)
    return folder, command(folder, "-o", folder / "out", "--format", "txt", "--workers", 2)


def test_good_files_are_mirrored(messy):
    folder, _ = messy
    written = outputs(folder / "out")
    assert set(written) == {name + suffix for name in GOOD for suffix in (".json", ".md", ".txt")}
    for number, name in enumerate(GOOD):
        assert f"This is file number {number}" in written[name + ".md"].decode()
        assert Document.from_json(written[name + ".json"]) == parse(folder / name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty.pdf", "empty"),
        ("cut.pdf", "truncated"),
        ("page.pdf", "HTML"),
        ("locked.pdf", "password"),
        pytest.param("n" * 251 + ".pdf", "too long", id="long name"),
    ],
)
def test_a_bad_file_is_reported_with_its_cause(messy, name, cause):
    folder, result = messy
    row = report(folder / "out")[name]
    assert row["status"] == "failed"
    assert cause in row["error"]
    assert f"{name}: {row['error']}" in result.stderr


def test_the_run_ends_with_a_summary_and_status_1(messy):
    folder, result = messy
    assert result.exit_code == 1
    assert "10 files: 5 done, 5 failed. 5 pages (0 by OCR)" in result.stderr
    row = report(folder / "out")["a/x.pdf"]
    assert row.pop("seconds") > 0
    expected = {"file": "a/x.pdf", "input": f"{folder}/a/x.pdf", "status": "done", "pages": 1}
    assert row == {"version": 1, **expected, "failed_pages": [], "unread": {}, "ocr": {}, "error": None}


def test_password_and_pages(tmp_path):
    source = write_pdf(tmp_path / "locked.pdf", pages=5, encrypt="sesame")
    assert command(source, "-o", tmp_path, "--password", "sesame", "--pages", "4-5,1").exit_code == 0
    document = Document.from_json((tmp_path / "locked.pdf.json").read_bytes())
    assert [page.number for page in document.pages] == [1, 4, 5]
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pages", "0"], "from 1"),
        (["--pages", "3-2"], "from 1"),
        (["--format", "docx"], "docx"),
        (["--ocr", "off", "--force-ocr"], "forced and off"),
        (["--ray-address", "auto"], "--executor ray"),
        (["no-such-file.pdf"], "no such file"),
    ],
)
def test_wrong_usage_has_status_2_and_writes_nothing(tmp_path, examples, options, message):
    result = command(examples, "-o", tmp_path / "out", *options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_each_limit_can_be_set_and_is_named_when_passed(tmp_path):
    write_pdf(tmp_path / "fine.pdf")
    write_pdf(tmp_path / "long.pdf", pages=3)
    write_pdf(tmp_path / "wordy.pdf", "one two three four five")
    Image.new("1", (200, 200)).save(tmp_path / "large.png")
    (tmp_path / "heavy.pdf").write_bytes(bytes(2 * 1024**2))
    limits = ["--max-pages", 2, "--max-words", 4, "--max-pixels", 10_000, "--max-file-mb", 1]
    command(tmp_path, "-o", tmp_path / "out", "--workers", 1, *limits)
    errors = {name: row["error"] for name, row in report(tmp_path / "out").items()}
    assert errors["fine.pdf"] is None
    assert "limit of 2 pages" in errors["long.pdf"]
    assert "limit of 4 words" in errors["wordy.pdf"]
    assert "limit of 10,000 pixels" in errors["large.png"]
    assert "limit of 1 MB" in errors["heavy.pdf"]


def test_default_limits_refuse_clearly_under_a_cap_on_memory(tmp_path):
    write_pdf(tmp_path / "fine.pdf")
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(5 * 1024**3)  # sparse
    Image.new("1", (20_000, 20_000)).save(tmp_path / "bomb.tif", compression="group4")
    capped = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", *COMMAND]
    result = subprocess.run([*capped, "parse", tmp_path, "-o", tmp_path / "out"], capture_output=True, text=True)
    rows = report(tmp_path / "out")
    assert rows["fine.pdf"]["status"] == "done", result.stderr
    assert "past the limit" in rows["huge.pdf"]["error"]
    assert "past the limit" in rows["bomb.tif"]["error"]


def test_urls_give_the_same_bytes_as_paths(tmp_path, examples):
    memory = pytest.importorskip("fsspec").filesystem("memory")
    memory.pipe({"/urls/in/sub/table.pdf": (examples / "table.pdf").read_bytes(), "/urls/in/._x.pdf": b"x"})
    assert statuses(run_batch("memory://urls/in", "memory://urls/out")) == {"sub/table.pdf": "done"}
    assert memory.cat("/urls/out/sub/table.pdf.json").decode() == parse(examples / "table.pdf").to_json()
    assert b'"done"' in memory.cat("/urls/out/report.jsonl")
    assert statuses(run_batch("memory://urls/in", "memory://urls/out")) == {"sub/table.pdf": "skipped"}


def test_a_signed_link_is_read_and_its_signature_is_not_reported(tmp_path, examples):
    pytest.importorskip("aiohttp")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=examples)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/table.pdf"
        (record,) = run_batch(f"{url}?signature=secret", tmp_path).records
        server.shutdown()
    assert (record.file, record.input, record.status) == ("table.pdf", url, "done")


def test_documents_come_back_in_order_of_name_without_the_bad_ones(tmp_path):
    for name, pages in [("a.pdf", 30), ("c.pdf", 1), ("d.pdf", 2)]:
        write_pdf(tmp_path / name, pages=pages)
    (tmp_path / "b.pdf").touch()
    documents = parse_documents(tmp_path, workers=2)
    assert [(parsed.name, parsed.document) for parsed in documents] == [
        (name, parse(tmp_path / name)) for name in ("a.pdf", "c.pdf", "d.pdf")
    ]
    assert statuses(documents.summary)["b.pdf"] == "failed"


def test_parse_is_safe_in_threads(examples):
    sources = [examples / "article.pdf", (examples / "table.pdf").read_bytes()]
    with ThreadPoolExecutor(8) as threads:
        documents = list(threads.map(parse, sources * 20))
    assert documents == [parse(source) for source in sources] * 20
