"""Pre-train the tiny model and plot each task's loss on held-out documents beside its trivial baseline.

python benchmarks/pretraining.py $ERNIE_LAYOUT_DATA OUT [--plot docs/images/pretraining.png]

The tasks join one after another: beside the far larger gradients of the others, a run this short never learns RRP.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from ernie_layout.model import ErnieLayoutConfig, ErnieLayoutProcessor
from ernie_layout.model.pretraining.examples import ExampleMaker
from ernie_layout.model.windows import IGNORED
from ernie_layout.pipeline.pretraining.cache import SUFFIX
from ernie_layout.pipeline.pretraining.data import Examples
from ernie_layout.pipeline.pretraining.recipe import PRESETS, Recipe, Running
from ernie_layout.pipeline.pretraining.run import pretrain, split
from ernie_layout.pipeline.pretraining.steps import eval_size

SETS = ("articles", "layouts", "tables", "kleister-nda/documents")
#: Each stage goes on from the one before, with these changes to the tiny preset.
STAGES = {
    "regions": {"tasks": ("rrp",), "max_steps": 1200, "max_length": 3, "batch_size": 32, "learning_rate": 1e-3},
    "image": {"tasks": ("rrp", "tia"), "max_steps": 600},
    "all": {"max_steps": 4200},
}
BASELINES = {
    "rop": "the next token, or itself, at fixed odds",
    "rrp": "the same odds for every cell",
    "mvlm": "word frequencies, or the token shown",
    "tia": "the same odds for every token",
}


def entropy(outcomes: np.ndarray) -> float:
    """The loss of the best constant prediction, which is fitted to the held-out labels themselves."""
    shares = np.unique(outcomes, return_counts=True)[1] / len(outcomes)
    return float(-(shares * np.log(shares)).sum())


def baselines(pages: Path, out: Path, recipe: Recipe) -> dict[str, float]:
    names = [file.relative_to(pages).as_posix().removesuffix(SUFFIX) for file in pages.rglob(f"*{SUFFIX}")]
    training, held_out = split(pages, names, recipe.holdout)
    print(f"{len(training)} pages to train on; {len(held_out)} pages of {len(held_out.files)} documents held out")
    processor = ErnieLayoutProcessor.from_pretrained(out)
    maker = ExampleMaker(processor, ErnieLayoutConfig.from_pretrained(out))
    examples = Examples(held_out, maker, recipe.order, recipe.seed)
    batch = maker.collate([examples[number] for number in range(eval_size(len(held_out)))])
    labels = {task: batch[f"{task}_labels"].numpy() for task in BASELINES}
    counted = {task: values != IGNORED for task, values in labels.items()}

    # Frequencies as the windows see them: each page counts the same, however long it is.
    frequencies = np.full(len(processor.tokenizer), 0.1)
    for number in range(len(training)):
        tokens = np.concatenate(processor.pieces(training.page(number).words))
        np.add.at(frequencies, tokens, min(500 / len(tokens), 500 / recipe.max_length))
    answers, shown = labels["mvlm"][counted["mvlm"]], batch["input_ids"].numpy()[counted["mvlm"]]
    likelihood = frequencies[answers] / frequencies.sum()
    unmasked = shown != processor.tokenizer.mask_token_id
    likelihood = np.where(unmasked, (likelihood + (shown == answers)) / 2, likelihood)
    return {
        "rop": entropy((labels["rop"] - np.arange(labels["rop"].shape[1]))[counted["rop"]]),
        "rrp": entropy(labels["rrp"].ravel()),
        "mvlm": float(-np.log(likelihood).mean()),
        "tia": entropy(labels["tia"][counted["tia"]]),
    }


def plot(log: list[dict], trivial: dict[str, float], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.2), layout="constrained")
    for axes, (task, baseline) in zip(figure.subplots(1, 4), trivial.items(), strict=True):
        for name, colour in ("train", "silver"), ("held-out", "tab:blue"):
            rows = [row for row in log if row["split"] == name and task in row]
            axes.plot([row["step"] for row in rows], [row[task] for row in rows], color=colour, label=name)
        axes.axhline(baseline, color="tab:red", linestyle="--", label="baseline")
        lowest = min(baseline, *(row[task] for row in log if task in row))
        top = max(baseline, rows[-1][task])  # the last held-out loss stays in view
        reach = max(top - lowest, 0.05 * top)
        axes.set(xlabel="step", ylim=(max(lowest - 0.15 * reach, 0), top + reach))
        axes.set_title(f"{task.upper()}\nbaseline: {BASELINES[task]}", fontsize=8)
    figure.axes[0].set_ylabel("loss (nats)")
    figure.axes[0].legend(fontsize=8)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()

    files = sorted(file for name in SETS for file in (args.data / name).glob("*.pdf"))
    recipe, pages, log, start = replace(PRESETS["tiny"], holdout=0.15), args.out / "pages", [], 0
    for folder, changes in STAGES.items():
        out, stage_recipe = args.out / folder, replace(recipe, **changes)
        if not (out / "config.json").exists():
            running = Running(micro_batch=32, log_every=150, eval_every=300, progress=True)
            pretrain(files, out, stage_recipe, running, cache=pages, ocr="off", workers=1)
        rows = map(json.loads, (out / "log.jsonl").read_text().splitlines())
        log += [row | {"step": start + row["step"]} for row in rows]
        recipe, start = replace(recipe, model=str(out)), start + stage_recipe.max_steps
    trivial, scored = baselines(pages, out, recipe), [row for row in log if row["split"] == "held-out"]
    print("| Task | Untrained | Baseline | Trained |\n|---|---|---|---|")
    for task, baseline in trivial.items():
        first, *_, last = (row[task] for row in scored if task in row)
        print(f"| {task.upper()} | {first:.4f} | {baseline:.4f} | {last:.4f} |")
    plot(log, trivial, args.plot or args.out / "losses.png")


if __name__ == "__main__":
    main()
