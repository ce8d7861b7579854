"""Choosing and loading engines, and what is said when one is missing."""

import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_letters

import psutil
import pytest
from batch_tools import wait_until
from paddle_weights import write_model
from PIL import Image
from scan_tools import WORDS, Blot, pdf, picture, saved, scan, text, texts

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.ocr import paddle_models
from ernie_layout.parser.ocr.languages import paddle_recogniser, tesseract_languages
from ernie_layout.parser.ocr.tesseract import Tesseract
from ernie_layout.parser.read import models
from ernie_layout.parser.settings import Settings

pytestmark = pytest.mark.slow

SCAN = saved(scan())


@pytest.fixture
def no_engine_yet(monkeypatch):
    """An empty cache of engines, which leaves those of the other tests loaded."""
    monkeypatch.setattr(models, "_loaded", {})


@pytest.fixture
def hub(no_engine_yet, ocr_models, tmp_path, monkeypatch):
    """A model hub on this machine. It serves the test models, unless its `behaviour` is to refuse or to hang."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if "/resolve/" not in self.path:
                return self.send_error(404)
            server.requests.append(self.path)
            if server.behaviour == "hang":
                return time.sleep(1)
            if server.behaviour == "refuse":
                return self.send_error(403)
            _, _, repository, _, _, file = self.path.split("/")
            content = (ocr_models / repository.removesuffix("_onnx") / file).read_bytes()
            self.send_response(200)
            headers = {"X-Repo-Commit": "a" * 40, "ETag": sha256(content).hexdigest(), "Content-Length": len(content)}
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content)

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.behaviour, server.requests, server.url = "serve", [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", server.url)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.fixture
def no_tesseract(no_engine_yet, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))


def test_paddleocr_is_the_default_and_the_hub_is_not_asked_twice(hub):
    page = parse(SCAN).pages[0]
    assert (page.source, texts(page)) == ("paddleocr", WORDS)
    hub.requests.clear()
    assert (paddle_models.from_hub("PP-OCRv6_small_rec") / "inference.onnx").is_file()
    assert not hub.requests


@pytest.mark.parametrize(("behaviour", "cause"), [("refuse", "HTTP 403"), ("hang", "Timeout")])
def test_without_weights_tesseract_is_used_and_this_is_said_once(hub, behaviour, cause, caplog, monkeypatch):
    monkeypatch.setattr(paddle_models, "HUB_PATIENCE", 0.3)
    caplog.set_level("WARNING", "ernie_layout")  # the audit benchmark silences it
    hub.behaviour = behaviour
    assert [parse(SCAN).pages[0].source for _ in range(2)] == ["tesseract"] * 2
    (message,) = [record.getMessage() for record in caplog.records if record.name == "ernie_layout"]
    assert cause in message and message.endswith("Using Tesseract.")
    assert len(hub.requests) == 1


def test_an_engine_that_was_named_has_no_stand_in(hub):
    hub.behaviour = "refuse"
    with pytest.raises(ParseError, match=r"weights cannot be downloaded.*--ocr-models"):
        parse(SCAN, ocr="paddleocr")


def test_tesseract_stays_running_reads_alike_each_time_and_is_replaced_when_it_dies(examples):
    def running():
        return [own for own in psutil.Process().children() if own.name() == "tesseract" and own not in before]

    before, engine = psutil.Process().children(), Tesseract("en")
    page = Image.open(examples / "scan.png").convert("L")
    first = engine.read(page)
    (process,) = running()
    assert engine.read(page.rotate(180)) != first == engine.read(page) != []
    assert process.is_running()
    process.kill()
    wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE)
    assert engine.read(page) == first
    del engine
    assert not running()


def test_with_neither_engine_a_scan_fails_and_says_what_to_install(no_tesseract, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "paddleocr", None)
    (path := tmp_path / "letter.png").write_bytes(SCAN)
    with pytest.raises(ParseError, match=r"letter\.png: .*ernie-layout\[ocr\].*apt install tesseract-ocr"):
        parse(path)


def test_a_doubtful_text_layer_still_parses_without_an_engine(no_tesseract):
    page = parse(pdf(picture(scan()), text(["Received"], y=10)), ocr="tesseract").pages[0]
    assert texts(page) == ["Received"]
    assert "stamp" in page.warnings[0] and "apt install" in page.warnings[0]


def test_a_bad_model_folder_is_named(no_engine_yet, ocr_models, tmp_path):
    with pytest.raises(ParseError, match="nowhere has no PaddleOCR model"):
        parse(SCAN, ocr_models=tmp_path / "nowhere")
    shutil.copytree(ocr_models, tmp_path / "cut")
    os.truncate(tmp_path / "cut/PP-OCRv6_small_det/inference.onnx", 1000)
    with pytest.raises(ParseError, match=r"cannot load the model in .*cut"):
        parse(SCAN, ocr_models=tmp_path / "cut")


def test_languages():
    assert tesseract_languages("fr+deu+zh") == ["fra", "deu", "chi_sim"]
    assert paddle_recogniser("en") == paddle_recogniser("fr+ja") != paddle_recogniser("ru+en")
    with pytest.raises(ParseError, match="no model for the language 'ru\\+ar'"):
        paddle_recogniser("ru+ar")
    with pytest.raises(ParseError, match="apt install tesseract-ocr-xyz"):
        parse(SCAN, ocr="tesseract", lang="xyz")


def test_a_model_for_another_script_is_not_used_in_silence(ocr_models):
    with pytest.raises(ParseError, match="eslav_PP-OCRv5_mobile_rec"):
        parse(SCAN, ocr_models=ocr_models, lang="ru")


def test_an_engine_loads_once_and_serves_many_threads(no_engine_yet, ocr_models, monkeypatch):
    loaded, load = [], paddle_models.load
    monkeypatch.setattr(paddle_models, "load", lambda kind, *rest: loaded.append(kind) or load(kind, *rest))
    parse(pdf(text()), ocr_models=ocr_models)
    assert not loaded
    with ThreadPoolExecutor(3) as pool:
        documents = list(pool.map(lambda _: parse(SCAN, ocr_models=ocr_models), range(3)))
    assert loaded == ["TextDetection"]
    assert [texts(document.pages[0]) for document in documents] == [WORDS] * 3


@pytest.mark.parametrize("asked", [1, 10_000])
def test_threads_reach_onnx_runtime_and_never_exceed_the_cores(ocr_models, asked):
    engine = models.engine_for(Settings(ocr_models=ocr_models, threads=asked))
    for session in (engine._detector.paddlex_predictor.runner.session, engine._recogniser._session):
        threads = session.get_session_options().intra_op_num_threads
        assert 1 <= threads <= min(asked, os.cpu_count())


def test_the_plain_install_reads_scans_and_digital_pages_import_no_ocr(examples):
    script = f"""
import sys
sys.modules.update(cv2=None, paddleocr=None)
from ernie_layout.parser import parse
parse({str(examples / "article.pdf")!r})
assert not {{"onnxruntime", "huggingface_hub", "ernie_layout.parser.read.scan"}} & set(sys.modules)
document = parse({str(examples / "scan.png")!r})
print(document.pages[0].warnings, document.to_markdown())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "without OpenCV" in done.stdout and "# Borrowing books" in done.stdout
    assert done.stderr.count("Using Tesseract") == 1


def test_a_failing_engine_costs_one_page():
    class FailsOnce(Blot):
        def read(self, image):
            lines = super().read(image)
            if len(self.images) == 1:
                raise RuntimeError("jammed")
            return lines

    first, second = parse(saved(scan(), "TIFF", save_all=True, append_images=[scan()]), ocr=FailsOnce()).pages
    assert (first.error, texts(second)) == ("RuntimeError: jammed", ["blot"])


def test_a_language_whose_letters_the_model_lacks_is_refused(hub, ocr_models):
    for options in {"ocr_models": ocr_models}, {"ocr": "paddleocr"}:
        with pytest.raises(ParseError, match="lacks letters of the language 'vi'"):
            parse(SCAN, lang="vi", **options)


def test_a_folder_with_only_another_scripts_model_is_refused(no_engine_yet, ocr_models, tmp_path):
    shutil.copytree(ocr_models / "PP-OCRv6_small_det", tmp_path / "detector")
    write_model(
        tmp_path, "eslav_PP-OCRv5_mobile_rec", PostProcess={"character_dict": list("абвгд" + ascii_letters)}
    ).touch()
    with pytest.raises(ParseError, match=r"eslav.* lacks letters of the language 'de' \(ä ö ü ß\)"):
        parse(SCAN, ocr_models=tmp_path, lang="de")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_paddleocr_needs_no_home_and_no_network_and_sends_no_telemetry(ocr_models, tmp_path):
    (tmp_path / "scan.png").write_bytes(SCAN)
    script = (
        "import os, sys; from ernie_layout.parser import parse\n"
        "print(parse('scan.png', ocr_models=sys.argv[1]).pages[0].source, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    command = [
        "strace",
        "--seccomp-bpf",
        "-fqq",
        "-e",
        "connect",
        "-o",
        "trace",
        sys.executable,
        "-c",
        script,
        ocr_models,
    ]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "scan.png")}  # not even root can write there
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "paddleocr 1\n", done.stderr
    assert "AF_INET" not in (tmp_path / "trace").read_text()
