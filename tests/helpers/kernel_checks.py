"""Run as a program, because Triton chooses between its interpreter and its compiler on import."""

import sys

import pytest
import torch

from ernie_layout.model.attention import fused, kernels, selection


def interpret():
    cpu, case = torch.device("cpu"), (1, 24, (4, 9, 9))
    selection.check(cpu, torch.float32, *case, dropout=0.2, gradients=True, length=40)
    selection.check(cpu, torch.float16, *case, dropout=0.0, gradients=False, length=70)

    # A whole model through the kernel, with several heads and visual tokens.
    from model_tools import random_inputs, small_model

    selection._passes = lambda *case: True
    results = []
    for kernel in "fused", "unfused":
        model = small_model(attention_kernel=kernel, num_hidden_layers=1, image_feature_pool_shape=[2, 2, 8])
        hidden = model(**random_inputs()).last_hidden_state
        hidden[..., 0].sum().backward()
        results.append([hidden, *(weight.grad for weight in model.encoder.parameters())])
    assert not torch.equal(results[0][0], results[1][0])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)

    selection.fused_attention = lambda *args, **options: 1.01 * fused.fused_attention(*args, **options)
    with pytest.raises(ArithmeticError, match="output is off"):
        selection.check(cpu, torch.float32, *case, dropout=0.0, gradients=False, length=20)


def compile_for_h100():
    import triton
    from triton.backends.compiler import GPUTarget

    types = {"COORDINATES": "*i32", "VISIBLE": "*i32", "length": "i32", "seed": "i32"}
    types |= {"scale": "fp32", "dropout": "fp32"}
    types |= dict.fromkeys(["LOG_SUMS", "DELTAS", "D_Q", "D_K", "D_BY_QUERY", "D_BY_KEY"], "*fp32")
    for kernel, tiles in (kernels.forward, fused.FORWARD_TILES), (kernels.backward, fused.BACKWARD_TILES):
        constants = fused.kernel_constants(12, 64, (128, 256, 256), 0.1) | tiles
        options = {name: constants.pop(name) for name in ("num_warps", "num_stages")}
        signature = {name: "constexpr" if name in constants else types.get(name, "*bf16") for name in kernel.arg_names}
        source = triton.compiler.ASTSource(kernel, signature, constants)
        compiled = triton.compile(source, target=GPUTarget("cuda", 90, 32), options=options)
        assert compiled.asm["cubin"] and compiled.metadata.shared < 48 * 1024  # what every CUDA GPU has


if __name__ == "__main__":
    globals()[sys.argv[1]]()
