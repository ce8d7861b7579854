"""Trains and calibrates the adapter that `ask` uses: python benchmarks/fit_adapter.py -o DIR

It sees generated documents and CORD-r's training receipts, and nothing else. The same command resumes, in any number of
processes (`torchrun --nproc-per-node 2`). DIR/model is what ships as pipeline/tasks/asking/default.
"""

import os
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import torch
from accelerate.utils import gather_object
from msgspec.structs import replace
from questioned.samples import Sample, sample
from torch import Tensor, nn

from ernie_layout.model import ErnieLayoutForQuestionAnswering, ErnieLayoutProcessor
from ernie_layout.model.adapter import FILE, Adapter, make_trainable
from ernie_layout.model.inference import cast_fixed_weights, has_fast_bf16
from ernie_layout.pipeline.tasks.asking.inquiry import Inquiry
from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.evaluation import open_checkpoint
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.models import MAX_WINDOWS
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.values import same_value, trim
from ernie_layout.pipeline.tasks.windows import cut
from ernie_layout.pipeline.training.devices import named_device, start_accelerator
from ernie_layout.pipeline.training.state import SavedState
from ernie_layout.pipeline.training.trainer import MicroBatch, ParameterGroup, Schedule, Trainer

BASE = "deepset/roberta-base-squad2"
SETTINGS = {
    "attention": "disentangled",
    "max_rel_pos": 16,
    "max_rel_2d_pos": 48,
    "rel_2d_steps": [16, 4],
    "relative_size": 16,
}
BATCH_SIZE, WARMUP_STEPS, SAVE_EVERY = 4, 60, 25
#: By a part of the tensor's name.
LEARNING_RATES = {
    ".relative.": 1e-2,
    ".relative_tables": 2e-3,
    ".up": 8e-4,
    ".down": 3e-4,
    "embeddings": 4e-4,
    "": 2e-4,
}
CALIBRATION_QUESTIONS = 300


def initial_model(rank: int) -> tuple[ErnieLayoutForQuestionAnswering, dict[str, nn.Parameter]]:
    torch.manual_seed(0)
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}  # no document is seen twice
    model = ErnieLayoutForQuestionAnswering.from_encoder(BASE, visual=None, **SETTINGS, **no_dropout)
    for table in model.ernie_layout.encoder.relative_tables.parameters():
        table.data = bumps(*table.shape)
    return model, make_trainable(model, rank)


def bumps(rows: int, width: int) -> Tensor:
    """Each column stands for a band of distances, narrow near zero, so "on this line" is one weight to learn."""
    distances = torch.arange(rows) - rows // 2
    scaled = (distances / 1.5).asinh()
    centres = torch.linspace(float(scaled[0]), float(scaled[-1]), width)
    return (-(((scaled[:, None] - centres) / (centres[1] - centres[0])) ** 2)).exp()


def feature(processor: ErnieLayoutProcessor, drawn: Sample, rng: random.Random) -> dict[str, Tensor]:
    """One window's inputs, and for each of its answers the tokens that may start and end it."""
    page_window = rng.choice(list(cut(processor, drawn.text, question=drawn.field.question)))
    inputs, positions = processor.collate([page_window.window]), page_window.window.word_ids
    places = [place for place in drawn.places if place[0] in page_window.held and place[-1] in page_window.held]
    no_answer = torch.arange(len(positions)) == 0
    ends = [torch.stack([positions == place[0], positions == place[-1]]) for place in places]
    inputs["targets"] = torch.stack(ends or [torch.stack([no_answer, no_answer])])
    inputs["all_needed"] = torch.tensor(drawn.field.many)
    # Short documents are cheap to train on. A jump in the positions stands for the text that real ones have besides.
    jump = rng.randrange(len(positions) // 3, len(positions))
    if rng.random() < 0.5 and not any(int(positions[jump]) in place for place in places):
        inputs["position_ids"][:, jump:] += rng.randint(0, processor.max_length - len(positions))
    return inputs


def loss(model: nn.Module, inputs: dict[str, Tensor]) -> Tensor:
    targets, all_needed = inputs.pop("targets"), inputs.pop("all_needed")
    output = model(**inputs)
    scores = torch.cat([output.start_logits, output.end_logits]).log_softmax(-1)
    likelihoods = scores.masked_fill(~targets, -torch.inf).logsumexp(-1).sum(-1)
    return -(likelihoods.mean() if all_needed else likelihoods.logsumexp(0)) / 2


def batches(trainer: Trainer, cord: Sequence[Example]) -> Iterator[list[MicroBatch]]:
    processor, accelerator = ErnieLayoutProcessor.from_pretrained(BASE), trainer.accelerator
    for step in trainer.remaining:
        seeds = [f"train/{step}/{n}" for n in range(accelerator.process_index, BATCH_SIZE, accelerator.num_processes)]
        features = (feature(processor, sample(seed, cord), random.Random(seed)) for seed in seeds)
        yield [MicroBatch(inputs, 1 / BATCH_SIZE, None) for inputs in features]


def judge(folder: Path, spec: Spec, cord: Sequence[Example], numbers: range) -> list[tuple[str, float | None, bool]]:
    """For new questions: the document's kind, the answer's probability if there is one, and whether that is right."""
    predictor, judged = open_checkpoint(folder, spec, None)[1], []
    for number in numbers:
        kind, text, field, places = sample(f"calibration/{number}", cord)
        truths = [trim(text.quote(place), field.kind) or "" for place in places]
        spans = Inquiry(predictor, text, None, {"it": field}, spec).prediction().spans
        judged += [(kind, span.confidence, any(map(partial(same_answer, span.text), truths))) for span in spans]
        judged += [] if spans else [(kind, None, not truths)]
    return judged


def same_answer(given: str, truth: str) -> bool:
    return same_value(given.rstrip("."), truth.rstrip("."))


def platt_scaling(probabilities: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """With Platt's softened targets, which keep a few hundred answers from promising certainty."""
    log_odds, hits = torch.tensor(probabilities).logit(eps=1e-4), sum(right)
    targets = torch.tensor(right).float()
    targets = targets * (hits + 1) / (hits + 2) + (1 - targets) / (len(right) - hits + 2)
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def error() -> Any:
        optimizer.zero_grad()
        value = nn.functional.binary_cross_entropy_with_logits(line[0] * log_odds + line[1], targets)
        value.backward()
        return value

    optimizer.step(error)
    return round(line[0].item(), 3), round(line[1].item(), 3)


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True)
@click.option("--steps", default=800, show_default=True)
@click.option("--rank", default=8, show_default=True, help="Of the low-rank updates; 0 leaves them out.")
@click.option("--device")
def main(output: Path, steps: int, rank: int, device: str | None) -> None:
    place = named_device(device)
    accelerator = start_accelerator(place, "bf16" if has_fast_bf16(place) else "fp32", BATCH_SIZE)
    torch.set_flush_denormal(True)  # the tails of the bumps would slow a CPU down
    receipts = open_data(Path(os.environ["ERNIE_LAYOUT_DATA"], "cord-r"), "tag")
    model, trained = initial_model(rank)
    if has_fast_bf16(place):
        cast_fixed_weights(model, torch.bfloat16)
    by_rate = defaultdict(list)
    for name, parameter in trained.items():
        by_rate[next(rate for part, rate in LEARNING_RATES.items() if part in name)].append(parameter)
    groups = [ParameterGroup(parameters, rate, 0.0) for rate, parameters in by_rate.items()]
    trainer = Trainer(accelerator, model, groups, Schedule(steps, WARMUP_STEPS), SavedState(output / "state"), print)

    spec, folder, recent = Spec(task="qa", order="parser", abstains=True, max_windows=MAX_WINDOWS), output / "model", []
    for losses in trainer.train(batches(trainer, receipts.require("train")), loss):
        recent.append(float(losses))
        if trainer.step % SAVE_EVERY == 0 or trainer.step == steps:
            trainer.save({})
            if accelerator.is_main_process:
                print(f"Step {trainer.step}: loss {fmean(recent):.3f}", flush=True)
                folder.mkdir(exist_ok=True)
                Adapter(BASE, SETTINGS, dict(trained)).save(folder / FILE)
                spec.save(folder)
            recent = []

    accelerator.wait_for_everyone()
    own = range(accelerator.process_index, CALIBRATION_QUESTIONS, accelerator.num_processes)
    judged = gather_object(judge(folder, spec, receipts.require("validation"), own))
    if accelerator.is_main_process:
        for kind in sorted({kind for kind, _, _ in judged}):
            results = [right for of, _, right in judged if of == kind]
            print(f"{kind}: {sum(results)} of {len(results)} right")
        given = [(probability, right) for _, probability, right in judged if probability is not None]
        replace(spec, calibration=platt_scaling(*zip(*given, strict=True))).save(folder)


if __name__ == "__main__":
    main()
