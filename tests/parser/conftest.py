import pytest


@pytest.fixture(scope="session")
def ocr_models(tmp_path_factory):
    """A folder for --ocr-models."""
    from paddle_weights import write_models

    return write_models(tmp_path_factory.mktemp("ocr-models"))
