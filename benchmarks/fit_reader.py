"""Trains the one-pass reader that `ask` uses: python benchmarks/fit_reader.py -o DIR

It sees generated documents, CORD-r's training receipts and the pages of the `tagged` set, and nothing else. The same
command resumes, in any number of processes (`torchrun --nproc-per-node 2`). DIR/adapter.safetensors is what ships in
pipeline/tasks/asking/reader.
"""

import os
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import torch
from pages.muon import MuonWithAdamW
from questioned.author import Author
from questioned.pages import LabelledPage, labelled_page
from torch import Tensor, nn
from torch.nn import functional as F

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.adapter import FILE, Adapter, make_trainable
from ernie_layout.model.facts import KINDS, LONGEST, ErnieLayoutForFacts, span_loss
from ernie_layout.model.inference import cast_fixed_weights, has_fast_bf16
from ernie_layout.pipeline.tasks.asking.reader.facts import FACTS
from ernie_layout.pipeline.tasks.asking.reader.inputs import page_windows
from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.parsing import with_words
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.training.devices import named_device, start_accelerator
from ernie_layout.pipeline.training.state import SavedState
from ernie_layout.pipeline.training.trainer import MicroBatch, ParameterGroup, Schedule, Trainer

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH_SIZE, WARMUP_STEPS, SAVE_EVERY = 8, 40, 50
#: By a part of the tensor's name.
LEARNING_RATES = {
    ".relative_bias": 2e-2,
    ".up": 2e-3,
    ".down": 2e-3,
    "embeddings": 1.5e-4,
    "traits": 3e-4,
    "neighbours": 1e-3,
    "place": 3e-3,
    "": 1.2e-3,
}
#: Hidden matrices, which Muon trains with this weight decay.
HIDDEN, DECAY = (".up", ".down", "neighbours.weight", "pool.weight", "label.weight", "value.weight"), 0.02
#: Labels that are asked for in a window, and runs of its words that are no label.
LABELS, NO_LABELS = 12, 2
#: Real pages are cut to this many words, since they only show what holds no fact.
REAL_WORDS = 200
PARAGRAPH_WORDS = 60


class Learner(nn.Module):
    """The model with its losses: of the facts, of the labels' values, and of the document's kind."""

    def __init__(self, model: ErnieLayoutForFacts) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        right: Tensor,
        known: Tensor,
        boxes: Tensor,
        labels: Tensor,
        values: Tensor,
        kind: Tensor,
        **inputs: Tensor,
    ) -> Tensor:
        output = self.model(**inputs)
        facts = (span_loss(output.spans, right) * known).sum() / 10
        # Each word is taught too, since a span's loss reaches only the few spans that are most wrong.
        words = F.binary_cross_entropy_with_logits(
            output.inside, _covered(right), known[:, None].float(), reduction="sum"
        )
        facts = facts + words / 40
        pointed = span_loss(self.model.values(output.words, boxes, labels), values).sum() / 20
        return torch.stack([facts, pointed, F.cross_entropy(output.kind_logits, kind) / 10])


def _covered(right: Tensor) -> Tensor:
    """From the right spans of each fact to their words."""
    words = torch.zeros(right.shape[:2])
    for fact, start, more in right.nonzero().tolist():
        words[fact, start : start + more + 1] = 1
    return words.to(right.device)


def initial_model(settings: dict, rank: int) -> tuple[ErnieLayoutForFacts, dict[str, nn.Parameter]]:
    torch.manual_seed(0)
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}  # few documents are seen twice
    model = ErnieLayoutForFacts.from_encoder(BASE, visual=None, **settings, **no_dropout)
    with torch.no_grad():
        model.facts.bias.fill_(-2)  # nearly every span is wrong
        # The words' own embeddings are small, and nothing may drown them.
        model.traits.weight.mul_(0.1)
        model.neighbours.weight.mul_(0.25)
    return model, make_trainable(model, rank)


def feature(processor: ErnieLayoutProcessor, page: LabelledPage, rng: random.Random) -> dict[str, Tensor]:
    window = rng.choice(list(page_windows(processor, page.text.words, 1 in page.text.pages)))
    held = window.held

    def inside(place: range) -> bool:
        return place[0] in held and place[-1] in held and len(place) <= LONGEST

    def marked(queries: Sequence[Sequence[range]]) -> Tensor:
        right = torch.zeros(len(queries), len(held), LONGEST, dtype=torch.bool)
        for number, places in enumerate(queries):
            for place in filter(inside, places):
                right[number, place.start - held.start, len(place) - 1] = True
        return right

    labels = [(label, values) for label, values in page.labels if inside(label)]
    taken = {position for label, _ in labels for position in label}
    labels = rng.sample(labels, min(len(labels), LABELS))
    # An invoice has labels that are not marked, so only prose is sure to have none.
    for start in rng.choices(held, k=NO_LABELS) if page.kind != "bill" or not labels else ():
        if taken.isdisjoint(run := range(start, min(start + rng.randint(1, 3), held.stop))) or not labels:
            labels.append((run, []))
    # "Date" is not the label of what stands beside "Due date".
    labels += [
        (label[1:], []) for label, _ in labels[:2] if len(label) > 1 and taken >= set(label) and rng.random() < 0.5
    ]
    length = len(window.inputs["input_ids"])
    # Real pages are longer. A jump in the positions stands for the text that they have besides.
    jump = (torch.arange(length) > rng.randrange(length)) * rng.randint(0, processor.max_length - length)
    return window.inputs | {
        "position_ids": torch.arange(length) + jump * (rng.random() < 0.5),
        "right": marked([page.facts.get(name, ()) for name in FACTS]),
        "known": torch.tensor([name in page.facts for name in FACTS]),
        "boxes": window.boxes,
        "labels": torch.tensor([[label[0], label[-1]] for label, _ in labels]) - held.start,
        "values": marked([values for _, values in labels]),
        "kind": torch.tensor(KINDS.index(page.kind)),
    }


def batches(trainer: Trainer, cord: Sequence[Example], real: Sequence[Text]) -> Iterator[list[MicroBatch]]:
    processor, accelerator = ErnieLayoutProcessor.from_pretrained(BASE), trainer.accelerator
    for step in trainer.remaining:
        seeds = [
            f"reader/{trainer.schedule.steps}/{step}/{n}"
            for n in range(accelerator.process_index, BATCH_SIZE, accelerator.num_processes)
        ]
        features = (feature(processor, labelled_page(seed, cord, real), random.Random(seed)) for seed in seeds)
        yield [MicroBatch(inputs, 1 / BATCH_SIZE, None) for inputs in features]


def real_pages(folder: Path, cache: Path) -> list[Text]:
    examples = with_words([Example(file) for file in sorted(folder.glob("*.pdf"))], cache, ocr="off")[0]
    texts = [example.text("parser") for example in examples]
    return [
        Text(text.words[span.start : span.stop][:REAL_WORDS], {number: text.pages[number]})
        for text in texts
        for number, span in text.page_spans().items()
    ]


def paragraphs(texts: Sequence[Text]) -> Iterator[list[str]]:
    """From each sentence's start on, where running text follows."""
    for text in texts:
        words = [word.text for word in text.words]
        for start in range(1, len(words) - PARAGRAPH_WORDS):
            own = words[start : start + PARAGRAPH_WORDS]
            if words[start - 1].endswith(".") and own[0].istitle() and sum(map(str.islower, own)) > 0.7 * len(own):
                yield own


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True)
@click.option("--steps", default=3000, show_default=True)
@click.option("--layers", default=8, show_default=True, help="The lowest layers of the text encoder that are kept.")
@click.option("--rank", default=32, show_default=True, help="Of the low-rank updates.")
@click.option("--from", "start", type=click.Path(path_type=Path), help="An earlier run, to go on from its weights.")
@click.option("--device")
def main(output: Path, steps: int, layers: int, rank: int, start: Path | None, device: str | None) -> None:
    place, data = named_device(device), Path(os.environ["ERNIE_LAYOUT_DATA"])
    accelerator = start_accelerator(place, "bf16" if has_fast_bf16(place) else "fp32", BATCH_SIZE)
    torch.set_flush_denormal(True)
    with accelerator.main_process_first():
        real = real_pages(data / "tagged", output / "parsed")
    Author.real_paragraphs = list(paragraphs(real))
    settings = {"attention": "bias", "num_hidden_layers": layers, "id2label": dict(enumerate(FACTS))}
    model, trained = initial_model(settings, rank)
    if start:
        model.load_state_dict(Adapter.load(start / FILE).tensors, strict=False)
    if has_fast_bf16(place):
        cast_fixed_weights(model, torch.bfloat16)
    by_rate = defaultdict(list)
    for name, parameter in trained.items():
        rate = next(rate for part, rate in LEARNING_RATES.items() if part in name)
        by_rate[rate, DECAY * name.endswith(HIDDEN)].append(parameter)
    groups = [ParameterGroup(parameters, *rates) for rates, parameters in by_rate.items()]
    schedule, state, recent = Schedule(steps, WARMUP_STEPS), SavedState(output / "state"), []
    trainer = Trainer(accelerator, Learner(model), groups, schedule, state, print, optimizer=MuonWithAdamW)
    cord = open_data(data / "cord-r", "tag").require("train")
    for losses in trainer.train(batches(trainer, cord, real), lambda learner, inputs: learner(**inputs)):
        recent.append(losses)
        if trainer.step % SAVE_EVERY == 0 or trainer.step == steps:
            trainer.save({})
            if accelerator.is_main_process:
                facts, values, kind = torch.stack(recent).mean(0).tolist()
                print(f"Step {trainer.step}: facts {facts:.3f}, values {values:.3f}, kind {kind:.3f}", flush=True)
                Adapter(BASE, settings, dict(trained)).save(output / FILE)
            recent = []


if __name__ == "__main__":
    main()
