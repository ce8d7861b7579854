"""Pickled dictionaries of arrays, as Paddle and Detectron2 write them, read without running their code."""

import codecs
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

# Asking an array how it pickles finds this function in both NumPy 1 and 2.
_FROM_BUFFER = np.empty(1).__reduce_ex__(5)[0]


def _latin1(text: str, encoding: str) -> bytes:
    """Protocol 2 has no bytes, and spells them as a call to encode."""
    if encoding != "latin1":
        raise pickle.UnpicklingError(f"it asks for the codec {encoding}")
    return codecs.latin_1_encode(text)[0]


def _numeric_dtype(*args: Any) -> np.dtype:
    dtype = np.dtype(*args)
    if dtype.kind not in "biuf":
        raise pickle.UnpicklingError(f"it holds an array of {dtype}, and only numbers are allowed")
    return dtype


def _empty_array(*_: Any) -> np.ndarray:
    """The pickle fills it afterwards. NumPy's own constructor would also take a buffer of object pointers."""
    return np.empty(0)


_ALLOWED = {
    ("numpy", "ndarray"): None,  # only ever an argument of _reconstruct
    ("numpy", "dtype"): _numeric_dtype,
    ("numpy.core.multiarray", "_reconstruct"): _empty_array,
    ("numpy._core.multiarray", "_reconstruct"): _empty_array,
    ("numpy.core.numeric", "_frombuffer"): _FROM_BUFFER,
    ("numpy._core.numeric", "_frombuffer"): _FROM_BUFFER,
    ("collections", "OrderedDict"): OrderedDict,
    ("_codecs", "encode"): _latin1,
}


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only arrays are allowed")
        return _ALLOWED[module, name]


def load_arrays(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            content = _ArraysOnly(file, encoding="latin1").load()  # Detectron's oldest files come from Python 2
        except (pickle.UnpicklingError, EOFError, ValueError, TypeError, IndexError) as error:
            raise ValueError(f"{path} cannot be loaded: {error}") from error
    if not isinstance(content, dict):
        raise ValueError(f"{path} cannot be loaded: it holds a {type(content).__name__}, not named arrays")
    return content
