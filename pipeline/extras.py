"""Which optional extra provides which library, and what to say when one is missing."""

from importlib.util import find_spec

#: The modules that show an extra to be installed.
EXTRAS = {
    "model": (
        "torch",
        "transformers",
        "safetensors",
        "accelerate",
        "rapidfuzz",
        "dateparser",
        "price_parser",
        "chardet",
        "xlrd",
        "babel",
        "stdnum",
        "defusedxml",
    ),
    "ocr": ("paddleocr", "onnxruntime"),
    "ray": ("ray", "fsspec"),
    "serve": ("fastapi", "uvicorn", "python_multipart"),
    "mcp": ("mcp",),
    "parquet": ("pyarrow",),
    "tables": ("openpyxl", "pandas"),
    "layoutparser": ("layoutparser",),
}


class MissingExtraError(ImportError):
    def __init__(self, extra: str, module: str) -> None:
        super().__init__(extra, module)

    def __str__(self) -> str:
        extra, module = self.args
        return f"this needs the '{extra}' extra ({module} is missing). Install it: pip install 'ernie-layout[{extra}]'"


def require(extra: str) -> None:
    """Raise MissingExtraError unless the extra is installed. Imports nothing."""
    for module in EXTRAS[extra]:
        if find_spec(module) is None:
            raise MissingExtraError(extra, module)


def extra_for(module: str | None) -> str | None:
    return next((extra for extra, modules in EXTRAS.items() if module in modules), None)
