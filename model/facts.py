"""A head that finds all of a window's facts in one pass, and the value of any label that the window prints."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration import ErnieLayoutConfig
from .modeling import ErnieLayoutModel
from .pretrained import ErnieLayoutPreTrainedModel

#: The most words of a span.
LONGEST = 32
#: The number of different traits, and of the neighbours whose words a token is shown.
TRAITS, NEIGHBOURS = 32, 5
#: The kinds of document that it tells apart.
KINDS = ("bill", "agreement", "other")
IMPOSSIBLE = -1e4
_POINTER_WIDTH, _PLACE_WIDTH = 64, 32


class FactOutput(NamedTuple):
    #: (facts, words, LONGEST): the log odds of the span with that first word and that many further ones.
    spans: Tensor
    #: (facts, words): the log odds that a word is part of such a span.
    inside: Tensor
    #: (words, hidden size)
    words: Tensor
    kind_logits: Tensor


class ErnieLayoutForFacts(ErnieLayoutPreTrainedModel):
    """Takes one window. Its labels are the facts."""

    _keys_to_ignore_on_load_unexpected = ["pooler"]  # noqa: RUF012

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__(config)
        width, facts = config.hidden_size, config.num_labels or 1
        self.ernie_layout = ErnieLayoutModel(config, add_pooling_layer=False)
        self.traits = nn.Embedding(TRAITS, width)
        self.neighbours = nn.Linear(NEIGHBOURS * width, width, bias=False)
        self.pool = nn.Linear(width, width)
        self.facts = nn.Linear(width, 3 * facts)
        self.kind = nn.Linear(width, len(KINDS))
        self.label = nn.Linear(width, 3 * (_POINTER_WIDTH + _PLACE_WIDTH + 1))
        self.value = nn.Linear(width, _POINTER_WIDTH)
        self.place = nn.Sequential(nn.Linear(7, 64), nn.GELU(), nn.Linear(64, _PLACE_WIDTH))
        self.post_init()

    def forward(
        self, input_ids: Tensor, bbox: Tensor, word_ids: Tensor, traits: Tensor, neighbour_ids: Tensor, **options: Any
    ) -> FactOutput:
        """`word_ids` count from 0, with -1 for special tokens. `traits` and `neighbour_ids` have a row for each word.

        `neighbour_ids` is (words, NEIGHBOURS, tokens), padded with 0.
        """
        table, on_page = self.ernie_layout.embeddings.word_embeddings, word_ids >= 0
        around = F.embedding_bag(neighbour_ids.flatten(0, 1), table.weight, padding_idx=0)
        shown = self.neighbours(around.reshape(len(traits), -1)) + self.traits(traits).sum(1)
        tokens = table(input_ids) + shown[word_ids] * on_page[:, None]
        hidden = self.ernie_layout(inputs_embeds=tokens[None], bbox=bbox[None], **options).last_hidden_state[0].float()
        sums = hidden.new_zeros(len(traits), hidden.shape[1]).index_add(0, word_ids[on_page], hidden[on_page])
        words = sums / torch.bincount(word_ids[on_page])[:, None]
        words = words + F.gelu(self.pool(words))
        scores = self.facts(words).float().T.unflatten(0, (3, -1))
        return FactOutput(span_scores(*scores), scores[2], words, self.kind(words.mean(0)).float())

    def values(self, words: Tensor, boxes: Tensor, labels: Tensor) -> Tensor:
        """(labels, words, LONGEST): the log odds of each label's value. `labels` holds their first and last words."""
        first, last = labels.T
        order, boxes = torch.arange(len(words), device=words.device), boxes.float()
        asked = self.label(words[first] + words[last]).unflatten(1, (3, -1))
        distances = [
            order - last[:, None],
            *((boxes[:, mine] - boxes[of, theirs, None]) / 8 for mine, of, theirs in _distances(first, last)),
        ]
        place = self.place(torch.stack(distances, -1).asinh())
        value = (self.value(words) * _POINTER_WIDTH**-0.5).expand(len(labels), -1, -1)
        scores = asked @ F.pad(torch.cat([value, place], -1), (0, 1), value=1).mT
        return span_scores(*scores.float().transpose(0, 1))


def _distances(first: Tensor, last: Tensor) -> list[tuple[int, Tensor, int]]:
    """An edge of the word's box, and the label's word and edge that it is measured from."""
    return [(0, first, 0), (0, last, 2), (2, first, 0), (2, last, 2), (1, first, 1), (3, last, 3)]


def span_scores(start: Tensor, end: Tensor, inside: Tensor) -> Tensor:
    """From (queries, words) scores. Each word that does not belong costs, so no span joins two places."""
    belongs = F.logsigmoid(inside)
    before = belongs.cumsum(1)
    ends = F.pad(end + before, (0, LONGEST - 1), value=IMPOSSIBLE).unfold(1, LONGEST, 1)
    return (start - before + belongs)[..., None] + ends


def span_loss(scores: Tensor, right: Tensor) -> Tensor:
    """For each query: right spans are to score above 0 and all others below, so no span at all is an answer too."""
    scores, right = scores.flatten(1), right.flatten(1)
    wrong, missed = scores.masked_fill(right, IMPOSSIBLE), (-scores).masked_fill(~right, IMPOSSIBLE)
    return F.softplus(wrong.logsumexp(1)) + F.softplus(missed.logsumexp(1))
