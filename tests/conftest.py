import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that start ONNX Runtime themselves
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", max_examples=2000, deadline=None)
settings.load_profile("quick")  # pytest --hypothesis-profile thorough searches harder


@pytest.fixture(scope="session")
def data():
    """The folder of public documents with ground truth."""
    folder = os.environ.get("ERNIE_LAYOUT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("ERNIE_LAYOUT_DATA does not name a folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def examples():
    """The project's own sample documents."""
    return Path(__file__).parent.parent / "examples"
