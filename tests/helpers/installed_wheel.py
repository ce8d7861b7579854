"""Checks an installed wheel: every compiled part loads, and the command parses. python installed_wheel.py PDF"""

import subprocess
import sys
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ernie_layout import parser

root = Path(parser.__file__).parent
assert "site-packages" in root.parts, root
for source in [*root.rglob("*.pxd"), root / "read/pdf/bulk.c"]:
    module = import_module(".".join([parser.__name__, *source.relative_to(root).with_suffix("").parts]))
    assert module.__file__.endswith(tuple(EXTENSION_SUFFIXES)), f"{module.__name__} is not compiled"
printed = subprocess.check_output([sys.executable, "-m", "ernie_layout.pipeline.cli", "parse", sys.argv[1]])
assert printed.decode() == parser.parse(sys.argv[1]).to_markdown() != ""
print("The wheel is compiled, and parses.")
