"""What is installed, and which part may import which."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest
from batch_tools import COMMAND, outputs
from packaging.requirements import Requirement

from ernie_layout.pipeline.cli import COMMANDS
from ernie_layout.pipeline.extras import EXTRAS

ROOT = Path(__file__).parent.parent
PARTS = ("parser", "model", "pipeline")
#: Libraries that the plain install does not have.
OPTIONAL = {module for modules in EXTRAS.values() for module in modules} | {"cv2", "huggingface_hub", "scipy", "pandas"}


def source_files(part):
    return [path for path in (ROOT / part).rglob("*") if path.is_file() and path.suffix not in (".pyc", ".so")]


def imported_modules(path):
    package = ".".join(["ernie_layout", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "forbidden", "exempt"),
    [
        ("parser", ("ernie_layout.model", "ernie_layout.pipeline"), None),
        ("parser", ("torch", "transformers"), "detect"),
        ("model", ("ernie_layout.parser", "ernie_layout.pipeline"), None),
    ],
)
def test_import_rules(part, forbidden, exempt):
    files = [path for path in source_files(part) if path.suffix == ".py" and path.parent.name != exempt]
    prefixes = tuple(f"{name}." for name in forbidden)
    assert files
    assert not [(path, name) for path in files for name in imported_modules(path) if f"{name}.".startswith(prefixes)]


@pytest.mark.parametrize("module", ["cli.serve", "service.app", "cli.mcp"])
def test_the_servers_start_without_the_model_extra(module):
    absent = "".join(f"sys.modules[{name!r}] = None; " for name in EXTRAS["model"])
    subprocess.run([sys.executable, "-c", f"import sys; {absent}import ernie_layout.pipeline.{module}"], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """As it is built where there is no compiler."""
    copy = tmp_path_factory.mktemp("wheel")
    for part in PARTS:
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-I", "-c", build], cwd=copy, env={"CC": "/none"}, check=True, capture_output=True)
    return next(copy.glob("dist/*.whl"))


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_nothing_under_a_bare_name(wheel):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert names == {f"ernie_layout/{path.relative_to(ROOT).as_posix()}" for p in PARTS for path in source_files(p)}


@pytest.mark.slow
def test_compiled_and_uncompiled_give_the_same_bytes_and_the_slower_says_so(wheel, examples, tmp_path):
    if not (shutil.which("cc") and Path(sysconfig.get_path("include"), "Python.h").exists()):
        pytest.skip("nothing can be compiled here")
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    sources = [examples / "article.pdf", examples / "table.pdf"]
    if data := os.environ.get("ERNIE_LAYOUT_DATA"):
        sources += [path for name in ("faults", "pages", "cases") for path in sorted(Path(data, name).glob("*.pdf"))]
    said = {}
    for name, path in (("compiled", ""), ("uncompiled", str(tmp_path / "installed"))):
        command = [*COMMAND, "parse", *sources, "-o", name, "--ocr", "off"]
        said[name] = subprocess.run(command, env={"PYTHONPATH": path}, cwd=tmp_path, capture_output=True).stderr
    assert [b"not compiled" in own for own in said.values()] == [False, True]
    assert "article.pdf.json" in outputs(tmp_path / "compiled")
    assert outputs(tmp_path / "compiled") == outputs(tmp_path / "uncompiled")


def test_only_development_pins_torch_and_the_plain_install_has_no_optional_library():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert not OPTIONAL & {Requirement(line).name for line in project["dependencies"]}
    extras = project["optional-dependencies"]
    assert [name for name, lines in extras.items() if any(line.startswith("torch==") for line in lines)] == ["dev"]


@pytest.fixture
def plain(tmp_path):
    """Runs the command as on a plain install with no network, workers included."""
    (tmp_path / "sitecustomize.py").write_text(
        f"import socket, sys\nsys.modules.update(dict.fromkeys({sorted(OPTIONAL)}))\nsocket.socket.connect = None\n"
    )

    def run(*arguments):
        command = [sys.executable, "-m", "ernie_layout.pipeline.cli", *map(str, arguments)]
        return subprocess.run(command, env={"PYTHONPATH": str(tmp_path)}, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.slow
def test_the_plain_install_parses_digital_pdfs(plain, tmp_path, examples):
    for name in ("model.py", "parser.py", "pipeline.py"):  # users have their own
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    result = plain("parse", examples / "article.pdf", examples / "table.pdf", "-o", "out")
    assert result.returncode == 0, result.stderr
    assert "The Meadow That Stopped a Flood" in (tmp_path / "out/article.pdf.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "extra"), [(["encode"], "model"), (["ppl"], "model"), (["parse", "--executor", "ray"], "ray")]
)
def test_a_command_whose_extra_is_missing_says_what_to_install(plain, examples, arguments, extra):
    result = plain(*arguments, examples / "table.pdf", "-o", "out")
    assert result.returncode == 2
    assert f"pip install 'ernie-layout[{extra}]'" in result.stderr
    assert "Traceback" not in result.stderr


def test_help_loads_no_optional_library():
    script = (
        "import sys\nfrom ernie_layout.pipeline.cli import COMMANDS, main\n"
        "for name in COMMANDS: main([name, '--help'], standalone_mode=False)\n"
        f"print(sorted(set(sys.modules) & {OPTIONAL}))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.count("Usage:") == len(COMMANDS), result.stderr
    assert result.stdout.endswith("\n[]\n")
