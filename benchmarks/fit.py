"""Fits the page model from a seed, and writes its weights into the package.

python benchmarks/fit.py DATA        DATA holds the folder `tagged`
"""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from pages.corpus import MANUALS, Corpus
from pages.examples import UNKNOWN, Example, example_of, padding
from pages.kinds import generate
from pages.muon import Muon
from pages.network import PageModel, batch_of, loss_of, right_roles
from pages.noise import varied
from pages.tagged import read_tagged, sources
from pages.units import ANY, Labelled
from tqdm import tqdm

from ernie_layout.parser.content import BOLD, ITALIC, MONOSPACE
from ernie_layout.parser.evidence.network import Relation, SpanRole
from ernie_layout.parser.lines.body import Body, body_type
from ernie_layout.parser.lines.upright import split_by_direction

WEIGHTS = Path(__file__).resolve().parent.parent / "parser" / "evidence" / "weights.npz"
PAGES, STEPS = 80_000, 12_000
SPANS_IN_A_STEP = 2048
REAL_SHARE = 0.1  # of the pages in a step
VARIANTS = 4  # of each real page
CHUNK = 500  # pages
LEARNING_RATE, WEIGHT_DECAY, WARM_UP = 3e-3, 0.03, 100


def generated_examples(seeds: range, corpus: Corpus) -> list[Example]:
    examples = []
    for seed in seeds:
        (kind, house, (page, units)), chance = generate(seed, corpus), np.random.default_rng(seed)
        if page.texts:
            page, own = varied(page, chance, 0.45 if kind == "form" else 0.05), house.body
            body = Body(own.size, own.bits, 1 + 16 * own.face + (own.bits & (BOLD | ITALIC | MONOSPACE)))
            is_known = page.fonts is not None and body.font in page.fonts and chance.random() < 0.5
            examples.append(example_of(Labelled(page, units), body if is_known else None))
    return [example for example in examples if example]


def real_examples(pages: list[Labelled], seed: int = 0, variants: int = 1) -> list[Example]:
    """Those of one file: as they are, and then alone and with noise."""
    body = body_type({page.number: split_by_direction(page)[0] for page, _ in pages})
    examples, chance = [example_of(own, body) for own in pages], np.random.default_rng(seed)
    examples += [example_of(Labelled(varied(page, chance, 0.08), units)) for page, units in pages * (variants - 1)]
    return [example for example in examples if example]


def _read(source: dict, folder: Path) -> list[Labelled]:
    return list(read_tagged(folder, source))


def gather(data: Path, seed: int, pages: int, workers: int | None) -> dict[str, list[Example]]:
    with ProcessPoolExecutor(workers) as pool:
        read = partial(_read, folder=data / "tagged")
        fitted, held_out = (
            [own for own in pool.map(read, sources(data / "tagged", part)) if own] for part in (False, True)
        )
        corpus = Corpus()
        corpus.add_tagged(chain(*fitted))
        corpus.add_manuals(MANUALS)
        chunks = [range(n, n + CHUNK) for n in range(seed << 24, (seed << 24) + pages + CHUNK, CHUNK)]
        *generated, unseen = tqdm(
            pool.map(partial(generated_examples, corpus=corpus), chunks), "pages", len(chunks), disable=None
        )
        real = pool.map(partial(real_examples, variants=VARIANTS), fitted, range(seed << 24, (seed + 1) << 24))
        return {
            "generated": [*chain(*generated)],
            "real": [*chain(*real)],
            "Generated, unseen": unseen,
            "Real, other publishers": [*chain(*map(real_examples, held_out))],
        }


def steps_of(
    generated: Sequence[Example], real: Sequence[Example], chance: np.random.Generator
) -> Iterator[list[Example]]:
    """Each has the same number of spans, so that memory is used again."""
    step, room = list[Example](), SPANS_IN_A_STEP
    while True:
        for n in chance.permutation(len(generated)).tolist():
            for example in [
                generated[n],
                *([real[chance.integers(len(real))]] if chance.random() < REAL_SHARE else []),
            ]:
                if len(example.spans) >= room:
                    yield [*step, padding(example, room)]
                    step, room = [], SPANS_IN_A_STEP
                step.append(example)
                room -= len(example.spans)


def train(
    model: PageModel,
    generated: Sequence[Example],
    real: Sequence[Example],
    steps: int,
    seed: int,
    rate: float = LEARNING_RATE,
) -> None:
    """Muon for the inner matrices, and Adam for the rest. The rate falls to zero in a straight line."""
    inner = [
        p for name, p in model.named_parameters() if p.ndim == 2 and not name.startswith(("roles", "relations", "pair"))
    ]
    optimisers = (
        Muon(inner, rate, WEIGHT_DECAY),
        torch.optim.AdamW(
            [p for p in model.parameters() if all(p is not own for own in inner)], rate, weight_decay=0, fused=True
        ),
    )
    batches = map(batch_of, steps_of(generated, real, np.random.default_rng(seed)))
    for step, batch in zip(tqdm(range(steps), "steps", disable=None), batches, strict=False):
        loss_of(batch, *model(batch)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP, 1 - step / steps)
            optimiser.step()
            optimiser.zero_grad()


@torch.no_grad()
def error_rates(model: PageModel, examples: Sequence[Example]) -> dict[str, float]:
    """Of the spans and pairs whose answer is known."""
    roles, relations = model.eval()(batch := batch_of(examples))
    is_wrong = ~right_roles(batch).gather(1, roles.argmax(1, keepdim=True))[:, 0]
    rates = {"role": is_wrong[batch.roles != ANY], "role of headings": is_wrong[batch.roles == 1 << SpanRole.HEADING]}
    for relation in Relation:
        truth = batch.relations[..., relation]
        rates[relation.name.lower().replace("_", " ")] = ((relations[..., relation] > 0) != truth)[truth != UNKNOWN]
    return {name: wrong.float().mean().item() for name, wrong in rates.items()}


def save(model: PageModel, path: Path) -> None:
    np.savez(path, **{name: values.astype(np.float16) for name, values in model.weights().items()})


def report(model: PageModel, examples: dict[str, list[Example]]) -> None:
    rates = {name: error_rates(model, own) for name, own in examples.items() if name[0].isupper()}
    print("| Wrong |", " | ".join(rates), "|\n|---|--:|--:|")
    for name in next(iter(rates.values())):
        print(f"| {name} |", " | ".join(f"{own[name]:.1%}" for own in rates.values()), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pages", type=int, default=PAGES, help="how many to generate; each takes 60 kB of memory")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--workers", type=int, help="processes that generate pages")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    examples = gather(options.data, options.seed, options.pages, options.workers)
    torch.set_num_threads(1)  # so that the weights do not depend on the number of cores
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    model = PageModel(examples["generated"][0])
    train(model, examples["generated"], examples["real"], options.steps, options.seed)
    save(model, options.output)
    report(model, examples)


if __name__ == "__main__":
    main()
