"""The Muon optimiser (Jordan et al., 2024) in single precision.

torch's own works in bfloat16, which takes 30 times as long on a CPU without instructions for it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
#: Of the polynomial that takes every singular value towards 1, and how often it is applied.
COEFFICIENTS, ROUNDS = (3.4445, -4.775, 2.0315), 5
ADAM_SIZE = 0.2  # the root mean square of Adam's updates, so that the two can share a rate


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            _update(matrix, self.state[matrix], group)


class MuonWithAdamW(torch.optim.AdamW):
    """Muon for the groups that have a weight decay, which are to hold only hidden matrices."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"] if group["weight_decay"] else ():
                self.state[matrix].setdefault("step", torch.zeros(()))  # AdamW loads no state without it
                _update(matrix, self.state[matrix], group)
                matrix.grad = None
        super().step()


def _update(matrix: Tensor, state: dict, group: dict) -> None:
    average = state.setdefault("average", torch.zeros_like(matrix))
    update = _orthogonalised(matrix.grad.lerp(average.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM))
    matrix.mul_(1 - group["lr"] * group["weight_decay"])
    matrix.sub_(update, alpha=group["lr"] * ADAM_SIZE * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    (a, b, c), matrix = COEFFICIENTS, matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
