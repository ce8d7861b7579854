"""The optional compiled parts. All else about the package is in pyproject.toml."""

import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

#: A fused multiply and add rounds otherwise than Python does.
FLAGS = [] if sys.platform == "win32" else ["-O1", "-g0", "-w", "-ffp-contract=off"]
#: Only the functions that a .pxd file declares are typed. All else keeps Python's meaning.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "cpow": True, "infer_types": True}
TYPES = Path("build/types")


def extension(source: Path) -> Extension:
    name = ".".join(["ernie_layout", *source.with_suffix("").parts])
    return Extension(name, [source.as_posix()], extra_compile_args=FLAGS)


typed = []
for types in sorted(Path("parser").rglob("*.pxd")):
    typed.append(extension(types.with_suffix(".py")))
    # Cython looks for them by the module's name, and the checkout has no folder ernie_layout.
    (folder := TYPES / "ernie_layout" / types.parent).mkdir(parents=True, exist_ok=True)
    shutil.copy2(types, folder)

extensions = [
    extension(Path("parser/read/pdf/bulk.c")),
    *cythonize(typed, build_dir="build", include_path=[str(TYPES)], compiler_directives=DIRECTIVES, quiet=True),
]
for own in extensions:
    own.optional = True  # with no compiler the same source runs as Python
setup(ext_modules=extensions, options={"build_ext": {"parallel": True}})
