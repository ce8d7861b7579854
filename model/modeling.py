"""The ERNIE-Layout encoder."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutputWithPooling
from transformers.utils import can_return_tuple

from .attention.geometry import Geometry
from .attention.relative import limits
from .configuration import ErnieLayoutConfig
from .embeddings import Embeddings, VisualEmbeddings, check_boxes
from .encoder import Encoder
from .pretrained import ErnieLayoutPreTrainedModel
from .visual import VisualEncoder, cell_boxes


class ErnieLayoutModel(ErnieLayoutPreTrainedModel):
    """Tokens, their boxes and the page's image to a vector for each token."""

    _keys_to_ignore_on_load_unexpected = ["objectives", "pooler"]  # noqa: RUF012

    def __init__(self, config: ErnieLayoutConfig, add_pooling_layer: bool = True) -> None:
        super().__init__(config)
        self.embeddings = Embeddings(config)
        self.visual = VisualEncoder(config)
        self.visual_embeddings = VisualEmbeddings(config)
        self.encoder = Encoder(config)
        width = config.hidden_size
        self.pooler = nn.ModuleDict({"dense": nn.Linear(width, width)}) if add_pooling_layer else None
        self.post_init()

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def set_input_embeddings(self, value: Any) -> None:
        self.embeddings.word_embeddings = value

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        bbox: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        position_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
    ) -> BaseModelOutputWithPooling:
        """`last_hidden_state` holds the text tokens and then, if there is an image, the 49 visual tokens.

        `bbox` is (batch, length, 4), integers in 0..1000. `pixel_values` is (batch, 3, 224, 224), RGB in 0..255.
        The released variant has visual tokens even without an image.
        """
        if (input_ids is None) == (inputs_embeds is None):
            raise ValueError("pass either input_ids or inputs_embeds")
        words = self.embeddings.word_embeddings(input_ids) if inputs_embeds is None else inputs_embeds
        hidden, geometry = self._embed(words, bbox, attention_mask, pixel_values, token_type_ids, position_ids)
        keep_states = self.config.output_hidden_states if output_hidden_states is None else output_hidden_states
        keep_weights = self.config.output_attentions if output_attentions is None else output_attentions
        hidden, states, weights = self.encoder(hidden, geometry, keep_states, keep_weights)
        pooled: Any = None if self.pooler is None else torch.tanh(self.pooler["dense"](hidden[:, 0]))
        return BaseModelOutputWithPooling(hidden, pooled, states, weights)

    def _embed(
        self,
        words: Tensor,
        bbox: Tensor | None,
        attention_mask: Tensor | None,
        pixel_values: Tensor | None,
        token_type_ids: Tensor | None,
        position_ids: Tensor | None,
    ) -> tuple[Tensor, Geometry]:
        config, (batch, length, _), device = self.config, words.shape, words.device
        zeros = torch.zeros(batch, length, dtype=torch.long, device=device)
        if position_ids is None:
            if length > config.max_position_embeddings:
                raise ValueError(
                    f"{length} tokens are more than the model's {config.max_position_embeddings}; "
                    "ErnieLayoutProcessor cuts a page into windows"
                )
            position_ids = torch.arange(length, device=device)
        positions = position_ids.expand(batch, length)
        bbox = zeros[..., None].expand(-1, -1, 4) if bbox is None else bbox
        check_boxes(bbox, config.max_2d_position_embeddings)
        visible = zeros == 0 if attention_mask is None else attention_mask.bool()
        hidden = self.embeddings(words, zeros if token_type_ids is None else token_type_ids, positions, bbox)

        if pixel_values is not None or config.variant == "released":
            cells = cell_boxes(*self.visual.grid, device)
            cell_positions = torch.arange(len(cells), device=device)
            place = self.embeddings.place(cell_positions, cells).expand(batch, -1, -1)
            features = None if pixel_values is None else self.visual(pixel_values)
            hidden = torch.cat([hidden, self.visual_embeddings(features, place)], dim=1)
            positions = torch.cat([positions, cell_positions.expand(batch, -1)], dim=1)
            bbox = torch.cat([bbox, cells.expand(batch, -1, -1)], dim=1)
            visible = nn.functional.pad(visible, (0, len(cells)), value=True)
        across, down = config.rel_2d_steps
        coordinates = torch.stack([positions, bbox[..., 0] // across, bbox[..., 3] // down], dim=1)
        return hidden, Geometry(coordinates, limits(config), visible)
