"""The encoder with the heads of the pre-training tasks."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from ..configuration import TASKS, ErnieLayoutConfig
from ..modeling import ErnieLayoutModel
from ..pretrained import ErnieLayoutPreTrainedModel
from .alignment import AlignmentHead
from .masked_words import WordHead
from .reading_order import OrderHead
from .replaced_regions import RegionHead

HEADS = {"rop": OrderHead, "rrp": RegionHead, "mvlm": WordHead, "tia": AlignmentHead}


@dataclass
class PreTrainingOutput(ModelOutput):
    """`loss` is the sum of the others, which are None for tasks without labels."""

    loss: Tensor | None = None
    rop_loss: Tensor | None = None
    rrp_loss: Tensor | None = None
    mvlm_loss: Tensor | None = None
    tia_loss: Tensor | None = None


class ErnieLayoutForPreTraining(ErnieLayoutPreTrainedModel):
    """Has a head for each of `config.pretraining_tasks`."""

    accepts_loss_kwargs = False
    _source_head = "mvlm"
    _keys_to_ignore_on_load_unexpected = ["objectives"]  # noqa: RUF012

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        # No task trains the pooler. It is kept so that the checkpoint also loads as a whole ErnieLayoutModel.
        self.ernie_layout = ErnieLayoutModel(config)
        self.objectives = nn.ModuleDict(
            {task: HEADS[task](config) for task in TASKS if task in config.pretraining_tasks}
        )
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        bbox: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        rop_labels: Tensor | None = None,
        rrp_labels: Tensor | None = None,
        mvlm_labels: Tensor | None = None,
        tia_labels: Tensor | None = None,
    ) -> PreTrainingOutput:
        """`ExampleMaker` makes all of these."""
        arguments = {
            "rop": (attention_mask, rop_labels),
            "rrp": (rrp_labels,),
            "mvlm": (self.ernie_layout.embeddings.word_embeddings.weight, mvlm_labels),
            "tia": (tia_labels,),
        }
        labelled = [task for task in TASKS if arguments[task][-1] is not None]
        if not labelled or not set(labelled) <= set(self.objectives):
            raise ValueError(f"there are labels for {labelled}, and heads for {list(self.objectives)}")
        output = self.ernie_layout(input_ids, bbox, attention_mask, pixel_values, return_dict=True)
        text = output.last_hidden_state[:, : input_ids.shape[1]]
        losses = {f"{task}_loss": self.objectives[task](text, *arguments[task]) for task in labelled}
        return PreTrainingOutput(loss=torch.stack(list(losses.values())).sum(), **losses)
