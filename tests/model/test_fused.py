"""On a machine with a CUDA GPU, these tests also run the kernel itself."""

import os
import subprocess
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch
from model_tools import random_inputs, small_config, small_model

from ernie_layout.model.attention import selection

CUDA = torch.device("cuda")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")


@pytest.fixture(autouse=True)
def _forget_checks():
    yield
    selection._passes.cache_clear()


@pytest.mark.slow
@pytest.mark.skipif(find_spec("triton") is None, reason="Triton is not installed")
@pytest.mark.parametrize(("check", "interpreted"), [("interpret", "1"), ("compile_for_h100", "0")])
def test_kernel_without_a_gpu(check, interpreted):
    program = Path(__file__).parents[1] / "helpers" / "kernel_checks.py"
    environment = os.environ | {"TRITON_INTERPRET": interpreted}
    result = subprocess.run([sys.executable, program, check], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_gpu_gets_the_kernel_after_one_check(monkeypatch):
    checks = []
    monkeypatch.setattr(selection, "check", lambda *case: checks.append(case))
    assert all(selection.use_fused(small_config(), CUDA, torch.bfloat16, training=True) for _ in range(2))
    assert checks == [(CUDA, torch.bfloat16, 2, 8, (4, 200, 200), 0.1, True)]
    assert not selection.use_fused(small_config(), torch.device("cpu"), torch.bfloat16, True)
    assert not selection.use_fused(small_config(attention_kernel="unfused"), CUDA, torch.bfloat16, True)
    assert not selection.use_fused(small_config(attention="bias"), CUDA, torch.bfloat16, True)


def test_a_failed_check_warns_once_and_falls_back(monkeypatch):
    def check(*case):
        raise ArithmeticError("its output is off by 0.5")

    monkeypatch.setattr(selection, "check", check)
    with pytest.warns(UserWarning, match="unfused path.*off by 0.5") as caught:
        assert not any(selection.use_fused(small_config(), CUDA, torch.bfloat16, False) for _ in range(2))
    assert len(caught) == 1
    with pytest.raises(RuntimeError, match="cannot be used"):
        selection.use_fused(small_config(attention_kernel="fused"), CUDA, torch.bfloat16, False)


def test_a_kernel_that_cannot_start_leaves_the_unfused_result(monkeypatch):
    """The real check, on a CPU that is offered the kernel."""
    model, inputs, passes = small_model(), random_inputs(), selection._passes
    expected = model(**inputs).last_hidden_state
    model.config.attention_kernel = "fused"
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="failed its check"):
        patch.setattr(selection, "_passes", lambda required, *case: passes(False, *case))
        assert torch.equal(model(**inputs).last_hidden_state, expected)


@needs_gpu
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize(("length", "size", "dropout"), [(561, 64, 0.0), (561, 64, 0.1), (64, 24, 0.0), (3, 8, 0.0)])
def test_kernel_on_a_gpu(dtype, length, size, dropout):
    selection.check(CUDA, dtype, 12, size, (128, 256, 256), dropout, gradients=True, length=length)


@needs_gpu
def test_a_model_on_a_gpu_trains_through_the_kernel_as_on_the_cpu():
    results = []
    for device in "cuda", "cpu":
        model = small_model(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0).to(device).train()
        model.activation_checkpointing_enable()
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Fused attention")
            hidden = model(**{name: value.to(device) for name, value in random_inputs(image=False).items()})[0]
        hidden[..., 0].sum().backward()
        results.append([hidden.cpu(), *(weight.grad.cpu() for weight in model.encoder.parameters())])
    assert selection._passes.cache_info().currsize == 1
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)
