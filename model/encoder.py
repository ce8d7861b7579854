"""The multi-modal Transformer: BERT's post-LayerNorm blocks around our attention."""

import torch
from torch import Tensor, nn
from transformers.activations import ACT2FN
from transformers.modeling_layers import GradientCheckpointingLayer

from .attention.geometry import Geometry
from .attention.module import Pass, SelfAttention
from .attention.relative import RelativeBias, RelativeTables
from .attention.selection import use_fused
from .configuration import ErnieLayoutConfig


class Residual(nn.Module):
    def __init__(self, inputs: int, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, config.hidden_size)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, eps=config.layer_norm_eps)

    def forward(self, update: Tensor, hidden: Tensor) -> Tensor:
        return self.LayerNorm(self.dropout(self.dense(update)) + hidden)


class ErnieLayoutLayer(GradientCheckpointingLayer):
    """Parameters are named as in BERT, so that checkpoints map directly and adapters find their targets."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.attention = nn.ModuleDict({"self": SelfAttention(config), "output": Residual(config.hidden_size, config)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(config.hidden_size, config.intermediate_size)})
        self.activation = ACT2FN[config.hidden_act]
        self.output = Residual(config.intermediate_size, config)

    def forward(self, hidden: Tensor, this: Pass, *shared: Tensor) -> tuple[Tensor, Tensor | None]:
        context, weights = self.attention["self"](hidden, this, shared)
        hidden = self.attention["output"](context, hidden)
        return self.output(self.activation(self.intermediate["dense"](hidden)), hidden), weights


class Encoder(nn.Module):
    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.config = config
        self.layer = nn.ModuleList(ErnieLayoutLayer(config) for _ in range(config.num_hidden_layers))
        self.relative_tables = RelativeTables(config) if config.attention == "disentangled" else None
        self.relative_bias = RelativeBias(config) if config.attention == "bias" else None

    def forward(
        self, hidden: Tensor, geometry: Geometry, keep_states: bool, keep_weights: bool
    ) -> tuple[Tensor, tuple[Tensor, ...] | None, tuple[Tensor, ...] | None]:
        """The last hidden state and, if asked for, every hidden state and every layer's attention weights."""
        device = hidden.device
        dtype = torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else hidden.dtype
        fused = not keep_weights and use_fused(self.config, device, dtype, self.training)
        this, shared = Pass(geometry, fused, keep_weights), self._shared(geometry, dtype)
        states, weights = [hidden], []
        for layer in self.layer:
            hidden, layer_weights = layer(hidden, this, *shared)
            weights.append(layer_weights)
            if keep_states:
                states.append(hidden)
        return hidden, tuple(states) if keep_states else None, tuple(weights) if keep_weights else None

    def _shared(self, geometry: Geometry, dtype: torch.dtype) -> tuple[Tensor, ...]:
        if self.relative_tables is not None:
            return self.relative_tables()
        bias = geometry.padding_bias(dtype)
        return (bias if self.relative_bias is None else bias + self.relative_bias(geometry).to(dtype),)
