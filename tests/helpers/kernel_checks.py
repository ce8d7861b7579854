"""Run as a program, because Triton chooses between its interpreter and its compiler on import."""

import sys

import pytest
import torch

from ernie_layout.model.attention import fused, kernels, selection


def interpret():
    cpu, case = torch.device("cpu"), (1, 24, (4, 9, 9))
    selection.check(cpu, torch.float32, *case, dropout=0.2, gradients=True, length=21)
    selection.check(cpu, torch.float16, *case, dropout=0.0, gradients=True, length=40)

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
        selection.check(cpu, torch.float32, *case, dropout=0.0, gradients=False, length=9)


def compile_for_h100():
    import triton
    from triton.backends.compiler import GPUTarget

    types = {"COORDINATES": "*i32", "VISIBLE": "*i32", "length": "i32", "seed": "i32"}
    types |= {"scale": "fp32", "dropout": "fp32"}
    types |= dict.fromkeys(["LOG_SUMS", "DELTAS", "D_Q", "D_K", "D_BY_QUERY", "D_BY_KEY"], "*fp32")
    query = torch.empty(1, 561, 12, 64, dtype=torch.bfloat16)
    for name in "forward", "backward":
        kernel, constants = getattr(kernels, name), fused.kernel_constants(name, query, (128, 256, 256), 0.1)
        signature = {arg: "constexpr" if arg in constants else types.get(arg, "*bf16") for arg in kernel.arg_names}
        # As at a real launch, where aligned pointers lead to other, vectorised instructions.
        aligned = {(n,): [["tt.divisibility", 16]] for n, kind in enumerate(signature.values()) if kind[0] == "*"}
        source = triton.compiler.ASTSource(kernel, signature, constants, aligned)
        compiled = triton.compile(source, target=GPUTarget("cuda", 90, 32), options=fused.LAUNCH_OPTIONS)
        assert compiled.asm["cubin"] and compiled.metadata.shared < 48 * 1024  # what every CUDA GPU has


if __name__ == "__main__":
    globals()[sys.argv[1]]()
