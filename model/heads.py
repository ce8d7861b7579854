"""Token classification, extractive question answering and document classification (section 4.2)."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import QuestionAnsweringModelOutput, SequenceClassifierOutput, TokenClassifierOutput
from transformers.utils import can_return_tuple

from .configuration import ErnieLayoutConfig
from .losses import mean_cross_entropy, mean_span_loss
from .modeling import ErnieLayoutModel
from .pretrained import ErnieLayoutPreTrainedModel


class _Head(ErnieLayoutPreTrainedModel):
    """The heads name their inputs, because Trainer keeps only the columns that `forward` names."""

    # The losses are means, so Trainer has to divide them when it accumulates gradients.
    accepts_loss_kwargs = False
    _keys_to_ignore_on_load_unexpected = ["pooler", "objectives"]  # noqa: RUF012

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        self.ernie_layout = ErnieLayoutModel(config, add_pooling_layer=False)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)


class ErnieLayoutForTokenClassification(_Head):
    """`logits` is (batch, text length, labels). Tokens labelled -100 are left out of the loss."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        self.classifier = nn.Linear(config.hidden_size, config.num_labels or 2)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        bbox: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        position_ids: Tensor | None = None,
        labels: Tensor | None = None,
        **options: Any,
    ) -> TokenClassifierOutput:
        output = self.ernie_layout(
            input_ids, bbox, attention_mask, pixel_values, token_type_ids, position_ids, return_dict=True, **options
        )
        logits = self.classifier(self.dropout(output.last_hidden_state[:, : input_ids.shape[1]]))
        loss: Any = None if labels is None else mean_cross_entropy(logits, labels)
        return TokenClassifierOutput(loss, logits, output.hidden_states, output.attentions)


class ErnieLayoutForQuestionAnswering(_Head):
    """Scores each text token as the answer's start and end. The question (type 1) and padding cannot be chosen.

    The first token always can: it stands for "no answer". A row of positions, padded with -100, names several
    places of which any one is right.
    """

    _source_head = "qa_outputs"

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        self.qa_outputs = nn.Linear(config.hidden_size, 2)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        bbox: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        position_ids: Tensor | None = None,
        start_positions: Tensor | None = None,
        end_positions: Tensor | None = None,
        **options: Any,
    ) -> QuestionAnsweringModelOutput:
        output = self.ernie_layout(
            input_ids, bbox, attention_mask, pixel_values, token_type_ids, position_ids, return_dict=True, **options
        )
        logits = self.qa_outputs(output.last_hidden_state[:, : input_ids.shape[1]]).float()
        if token_type_ids is not None:
            asked = (token_type_ids == 1) & (torch.arange(logits.shape[1], device=logits.device) > 0)
            logits = logits.masked_fill(asked[..., None], -1e8)
        if attention_mask is not None:
            logits = logits.masked_fill(attention_mask[..., None] == 0, -1e8)
        start, end = logits.unbind(-1)
        loss: Any = None
        if start_positions is not None and end_positions is not None:
            loss = mean_span_loss(start, end, start_positions, end_positions)
        return QuestionAnsweringModelOutput(loss, start, end, output.hidden_states, output.attentions)


class ErnieLayoutForSequenceClassification(_Head):
    """Classifies a page from [CLS]. The released variant adds the mean visual token before and after the encoder."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        vectors = 3 if config.variant == "released" else 1
        self.classifier = nn.Linear(vectors * config.hidden_size, config.num_labels or 2)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        bbox: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        position_ids: Tensor | None = None,
        labels: Tensor | None = None,
        **options: Any,
    ) -> SequenceClassifierOutput:
        released = self.config.variant == "released"
        keep_states = options.get("output_hidden_states", self.config.output_hidden_states)
        options["output_hidden_states"] = keep_states or released
        output = self.ernie_layout(
            input_ids, bbox, attention_mask, pixel_values, token_type_ids, position_ids, return_dict=True, **options
        )
        page = output.last_hidden_state[:, 0]
        if released:
            visual = [output.hidden_states[layer][:, input_ids.shape[1] :].mean(1) for layer in (0, -1)]
            page = torch.cat([page, *visual], dim=-1)
        logits = self.classifier(self.dropout(page))
        # transformers' own loss, for its regression and multi-label problem types.
        loss = None if labels is None else self.loss_function(labels, logits.float(), self.config)
        return SequenceClassifierOutput(loss, logits, output.hidden_states if keep_states else None, output.attentions)
