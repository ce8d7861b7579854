"""`serve` as a real server, over HTTP and in Chromium."""

import io
import json
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from batch_tools import wait_until, write_pdf, write_scan
from invoice_tools import drawn
from playwright.sync_api import expect
from service_tools import serving
from task_tools import run

pytestmark = pytest.mark.slow

TABLE = drawn("The stock of the shop is as follows.\n\n|Part\tCount\n|Bolt\t12\n|Nut\t40")
FILE = {"file": ("stock.pdf", TABLE)}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def client(scratch):
    with serving("--workers", 2, "--max-upload-mb", 1, "--ocr", "off", TMPDIR=str(scratch)) as client:
        yield client


def scan(tmp_path, *faults):
    write_scan(tmp_path / "scan.tiff", *faults)
    return {"file": ("scan.tiff", (tmp_path / "scan.tiff").read_bytes())}


def finished(client, job):
    wait_until(lambda: client.get(f"/v1/jobs/{job['id']}").json()["status"] not in ("queued", "running"))
    return client.get(f"/v1/jobs/{job['id']}/result")


def test_it_gives_the_commands_bytes(client, examples, tmp_path):
    source = examples / "article.pdf"
    run("parse", source, "-o", tmp_path, "--format", "txt", "--ocr", "off", "--workers", 1)
    run("export", tmp_path, "-o", tmp_path, "--format", "jsonl", "--rows", "chunks")
    for name in "md", "json", "txt", "chunks":
        response = client.post(f"/v1/parse?format={name}", files={"file": ("../../article.pdf", source.read_bytes())})
        written = tmp_path / ("chunks.jsonl" if name == "chunks" else f"article.pdf.{name}")
        assert (response.content, response.headers["x-status"]) == (written.read_bytes(), "done")
    pages = client.post("/v1/parse?format=json&pages=2", files={"file": source.read_bytes()}).json()["pages"]
    assert [page["number"] for page in pages] == [2]


def test_an_office_file_is_read_and_no_copy_stays(client, scratch):
    assert client.post("/v1/parse", files={"file": ("a.rtf", rb"{\rtf1 Kiwifruit}")}).text == "Kiwifruit\n"
    assert not [file for file in scratch.rglob("*") if file.is_file() and b"Kiwifruit" in file.read_bytes()]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"files": {"file": ("a.pdf", TABLE[:500])}}, "a.pdf: the PDF is truncated"),
        ({"files": {"file": ("a.pdf", b"")}}, "a.pdf: the file is empty"),
        ({"files": {"file": ("a.pdf", b"<html>Not found</html>")}}, "a download may have saved an error page"),
        ({"data": {"file": "/etc/hostname"}}, "file: "),
        ({"files": FILE, "params": {"pages": "0"}}, "pages: '0' is not a page"),
    ],
)
def test_a_bad_file_gets_422_with_the_cause(client, request_, cause):
    response = client.post("/v1/parse", **request_)
    assert response.status_code == 422 and cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "evil.example"}, 403),
        ({"Host": "localhost.evil.example"}, 403),
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:81"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
    ],
)
def test_on_loopback_a_foreign_host_or_origin_is_refused(client, headers, status):
    assert client.post("/v1/parse", files=FILE, headers=headers).status_code == status


def test_another_address_needs_a_token_which_is_then_asked_for():
    assert "--token" in run("serve", "--host", "0.0.0.0", status=2).output
    with serving("--workers", 1, ERNIE_LAYOUT_TOKEN="sesame") as client:
        answers = [
            client.post("/v1/parse", files=FILE, headers={"Authorization": given}).status_code
            for given in ("", "Bearer wrong", "Bearer sesame")
        ]
        assert (answers, client.get("/health").status_code) == ([401, 401, 200], 200)


def test_an_upload_past_the_limit_gets_413_before_it_is_sent(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=10) as connection:
        connection.sendall(b"POST /v1/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"
    opening = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    chunked = {
        "content": iter([opening, *[b"x" * 2**16] * 20]),
        "headers": {"Content-Type": "multipart/form-data; boundary=x"},
    }
    assert client.post("/v1/parse", **chunked).status_code == 413


def test_a_crash_or_a_hang_costs_its_own_request_and_a_full_queue_says_when_to_come_back(tmp_path):
    with (
        serving("--workers", 2, "--queue", 0, "--page-timeout", 4, faulty=True) as client,
        ThreadPoolExecutor() as pool,
    ):
        crashed = client.post("/v1/parse", files=scan(tmp_path, "crash"))
        assert crashed.status_code == 422 and "SIGSEGV" in crashed.text
        partial = client.post("/v1/parse", files=scan(tmp_path, "none", "raise"))
        assert (partial.headers["x-status"], "page 2" in partial.headers["x-problem"]) == ("partial", True)
        hung = pool.submit(client.post, "/v1/parse", files=scan(tmp_path, "hang"))
        wait_until(lambda: client.get("/health").json()["in_hand"] == 1)
        assert client.post("/v1/parse", files=FILE).status_code == 200
        job = client.post("/v1/jobs", files=scan(tmp_path, "none", "none", "hang")).json()
        full = client.post("/v1/parse", files=FILE)
        assert (full.status_code, full.headers["retry-after"]) == (503, "2")
        wait_until(lambda: client.get(f"/v1/jobs/{job['id']}").json().items() >= {"pages": 3, "pages_read": 2}.items())
        assert "timed out" in hung.result().text and finished(client, job).headers["x-status"] == "partial"


def test_a_job_is_kept_for_its_time_and_sigterm_finishes_what_was_accepted(tmp_path):
    long = {"file": write_pdf(tmp_path / "long.pdf", pages=400).read_bytes()}
    with serving("--workers", 1, "--keep-jobs", 2) as client, ThreadPoolExecutor() as pool:
        job = client.post("/v1/jobs", files=FILE).json()
        assert "| Bolt | 12 |" in finished(client, job).text
        wait_until(lambda: client.get(f"/v1/jobs/{job['id']}/result").status_code == 404, seconds=10)
        job, waiting = client.post("/v1/jobs", files=long).json(), pool.submit(client.post, "/v1/parse", files=long)
        wait_until(lambda: client.get("/health").json()["in_hand"] == 2)
        client.process.send_signal(signal.SIGTERM)
        wait_until(lambda: client.get("/health").status_code == 503)
        assert client.post("/v1/parse", files=FILE).status_code == 503
        assert finished(client, job).headers["x-pages"] == waiting.result().headers["x-pages"] == "400"
        assert client.process.wait(20) == 0


def test_it_keeps_to_its_own_description(client, tmp_path):
    # No generated bytes are a readable file, so a request that fits the description may well be refused.
    # And a form has only strings, so a number in a string's place cannot be.
    checks = "--checks", "all", "--exclude-checks", "positive_data_acceptance,negative_data_rejection"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{client.base_url}/openapi.json", *checks]
    result = subprocess.run(
        [*command, "--max-examples", "15", "--seed", "1"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-4000:]


@pytest.mark.network
def test_it_asks_as_the_command_does(client, examples, tmp_path):
    source = examples / "invoice" / "invoice.pdf"
    run("ask", source, "-o", tmp_path, "--fields", "invoice", "--ocr", "off")
    response = client.post("/v1/ask", files={"file": source.read_bytes()}, data={"fields": "invoice"})
    assert response.content == (tmp_path / "invoice.pdf.prediction.json").read_bytes()
    refused = client.post("/v1/ask", files=FILE, data={"fields": json.dumps({"a": {"type": "colour"}})})
    assert refused.status_code == 422 and "colour" in refused.text


@pytest.mark.network
def test_the_front_page_shows_saves_and_asks(client, browser, examples):
    tab, faults = browser.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.goto(str(client.base_url))
    dropped = tab.evaluate_handle(
        """(bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "<b>stock.pdf"));
            return transfer;
        }""",
        list(TABLE),
    )
    tab.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    viewer = tab.frame_locator("iframe")
    expect(viewer.locator("td").first).to_have_text("Bolt", timeout=30_000)
    expect(tab.locator("#status")).to_have_text("<b>stock.pdf: 1 page")
    saved = []
    for button in "Save Markdown", "Save tables":
        with tab.expect_download() as download:
            tab.get_by_role("button", name=button).click()
        saved.append(download.value.path().read_bytes())
    assert b"| Bolt | 12 |" in saved[0] and b"Bolt,12" in zipfile.ZipFile(io.BytesIO(saved[1])).read("table-1.csv")

    tab.set_input_files("#file", examples / "invoice" / "invoice.pdf")
    tab.get_by_role("button", name="Ask").click()
    expect(viewer.locator("#findings")).to_contain_text("1507.20", timeout=90_000)
    tab.set_input_files("#file", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"no"})
    expect(tab.locator("#status")).to_contain_text("a.pdf: this is not a PDF")
    assert faults == []
