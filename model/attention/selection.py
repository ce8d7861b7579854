"""Whether to use the fused kernel. It has not run on a GPU in our tests, so it has to prove itself on each one."""

import warnings
from functools import cache

import torch
from torch import Tensor

from ..configuration import ErnieLayoutConfig
from .fused import fused_attention
from .geometry import Geometry
from .relative import limits
from .unfused import disentangled_attention

#: The largest error, relative to the largest value of the reference.
TOLERANCE = {torch.float32: 2e-3, torch.float16: 1e-2, torch.bfloat16: 5e-2}


def use_fused(config: ErnieLayoutConfig, device: torch.device, dtype: torch.dtype, training: bool) -> bool:
    if config.attention != "disentangled" or config.attention_kernel == "unfused" or torch.compiler.is_compiling():
        return False
    required = config.attention_kernel == "fused"
    if not (required or (device.type == "cuda" and dtype in TOLERANCE)):
        return False
    heads, dropout = config.num_attention_heads, config.attention_probs_dropout_prob if training else 0.0
    case = device, dtype, heads, config.hidden_size // heads, limits(config), dropout, torch.is_grad_enabled()
    return _passes(required, *case)


@cache
def _passes(required: bool, *case: object) -> bool:
    try:
        check(*case)  # type: ignore[arg-type]
    except Exception as error:  # no Triton, no C compiler, an old GPU, a wrong result: all have the same remedy
        reason = f"{type(error).__name__}: {error}"
        if required:
            raise RuntimeError(f"the fused attention kernel cannot be used ({reason})") from error
        warnings.warn(f"Fused attention failed its check, so the slower unfused path is used ({reason})", stacklevel=2)
        return False
    return True


def check(
    device: torch.device,
    dtype: torch.dtype,
    heads: int,
    size: int,
    limits: tuple[int, int, int],
    dropout: float,
    gradients: bool,
    length: int = 150,
) -> None:
    """Raise ArithmeticError unless the kernel agrees with the unfused path, in fp32, on a random padded batch."""
    with torch.inference_mode(False), torch.set_grad_enabled(gradients), torch.autocast(device.type, enabled=False):
        random, scale = torch.Generator().manual_seed(0), (3 * size) ** -0.5
        shapes = [*[(2, heads, length, size)] * 4, *[(heads, 2 * k, size) for k in limits * 2]]
        grad, *inputs = (torch.randn(shape, generator=random).to(device, dtype) for shape in shapes)
        coordinates = torch.stack([torch.randint(3 * k, (2, length), generator=random) for k in limits], dim=1)
        visible = torch.arange(length) < torch.tensor([[length], [length // 3]])
        geometry = Geometry(coordinates.to(device), limits, visible.to(device))

        def fused(query: Tensor, key: Tensor, value: Tensor, *tables: Tensor) -> Tensor:
            return fused_attention(query, key, value, tables, geometry, scale, dropout, seed=1)

        exact = [tensor.float().clone().requires_grad_(gradients) for tensor in inputs]
        weights = disentangled_attention(exact[0], exact[1], exact[2], exact[3:], geometry, scale, 0.0, True)[1]
        assert weights is not None
        if dropout:  # With rows of the identity for values, the output shows which weights the kernel drops.
            identity = torch.eye(length, length + size, device=device, dtype=dtype).expand(2, heads, -1, -1)
            parts = [fused(*inputs[:2], identity[..., n : n + size], *inputs[3:]) for n in range(0, length, size)]
            kept = torch.cat(parts, dim=-1)[..., :length] > 0
            likely = kept[weights > 1e-4].float()
            if abs(1 - likely.mean() - dropout) > 3 * len(likely) ** -0.5:
                raise ArithmeticError(f"it drops {1 - likely.mean():.3f} of the weights, not {dropout}")
            weights = weights * kept / (1 - dropout)

        expected, found = [weights @ exact[2]], [fused(*(tensor.requires_grad_(gradients) for tensor in inputs))]
        if gradients:
            expected += torch.autograd.grad(expected[0], exact, grad.float())
            found += torch.autograd.grad(found[0], inputs, grad)
        for number, (theirs, ours) in enumerate(zip(expected, found, strict=True)):
            error = ((ours - theirs).abs().max() / theirs.abs().max()).item()
            if not error <= TOLERANCE[dtype]:
                raise ArithmeticError(f"its {'gradient' if number else 'output'} is off by {error:.2g}")
