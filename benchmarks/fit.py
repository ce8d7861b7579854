"""Fits the parser's scorers on generated pages, and writes their weights into the package.

python benchmarks/fit.py GENERATED      generates the pages first, if the folder does not exist

The parser runs over the pages with every scorer replaced by the truth, so that no earlier weights have a part in it.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import lightgbm
import numpy as np
from generate import COUNT, generate
from generated.decisions import DECISIONS
from generated.labelled import as_a_scan, read_labelled, redrawn, with_unnamed_weights

from ernie_layout.parser.assemble import assemble
from ernie_layout.parser.scoring.scorer import Scorer, Trees, Verdict

WEIGHTS = Path(__file__).resolve().parent.parent / "parser" / "scoring" / "weights"
DEPTH, TREES = 5, 160
SCANS, REDRAWN, UNNAMED_WEIGHTS, SINGLE_PAGES = 0.15, 0.4, 0.1, 0.4  # shares of the documents
SURE = 9.0  # log odds

#: By scorer: the measurements of each case, and its label.
Cases = dict[str, list[tuple[Any, bool]]]


def cases_of(path: Path) -> Cases:
    (pages, units), random, cases = read_labelled(path), Random(path.stem), defaultdict(list)
    if random.random() < REDRAWN:
        pages = [redrawn(page, random) for page in pages]
    if random.random() < UNNAMED_WEIGHTS:
        pages = list(map(with_unnamed_weights, pages))
    if random.random() < SCANS:
        pages = [as_a_scan(page, random) for page in pages]

    def by_the_truth(scorer: Scorer, subjects: list[Any], explain: bool = False) -> list[Verdict]:
        labels = [DECISIONS[scorer.name].label(subject, units) for subject in subjects]
        cases[scorer.name] += [(scorer.measure(s), y) for s, y in zip(subjects, labels, strict=True) if y is not None]
        return [Verdict(SURE if label else -SURE) for label in labels]

    with patch.object(Scorer, "__call__", by_the_truth):
        files = [[page] for page in pages] if random.random() < SINGLE_PAGES else [pages]
        errors = [page.error for own in files for page in assemble(own).pages if page.error]
    if errors:
        raise RuntimeError(f"{path}: {errors[0]}")
    return cases


def cases_in(folder: Path, workers: int | None) -> Cases:
    cases: Cases = defaultdict(list)
    with ProcessPoolExecutor(workers) as pool:
        for own in pool.map(cases_of, sorted(folder.glob("*.pdf")), chunksize=8):
            for name, found in own.items():
                cases[name] += found
    return cases


def fit(name: str, cases: list[tuple[Any, bool]]) -> lightgbm.Booster:
    """Measurements whose sense is known may act in that sense only, which is what carries over to real pages."""
    names, decision = cases[0][0]._fields, DECISIONS[name]
    random = Random(0)
    twins = [(decision.twin(own, label, random), label) for own, label in cases] if decision.twin else []
    cases = cases + [(twin, label) for twin, label in twins if twin]
    senses = dict.fromkeys(decision.rising.split(), 1) | dict.fromkeys(decision.falling.split(), -1)
    assert set(senses) <= set(names), set(senses) - set(names)
    settings = {
        **{"objective": "binary", "max_depth": DEPTH, "num_leaves": 2**DEPTH, "learning_rate": 0.08},
        **{"min_data_in_leaf": 20, "lambda_l2": 10, "feature_fraction": 0.35, "max_bin": 63},
        **{"monotone_constraints": [senses.get(own, 0) for own in names], "monotone_constraints_method": "advanced"},
        **{"seed": 0, "deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1},
    }
    data = lightgbm.Dataset(
        np.array([own for own, _ in cases], np.float32), [label for _, label in cases], feature_name=list(names)
    )
    return lightgbm.train(settings, data, TREES)


def as_arrays(booster: lightgbm.Booster) -> Trees:
    """A leaf above the last level becomes a chain of nodes that no case turns off."""
    shape = booster.num_trees(), 2 ** (DEPTH + 1) - 1
    trees = Trees(
        booster.feature_name(),
        np.zeros(shape, np.uint8),
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.float32),
    )

    def place(tree: int, n: int, node: dict[str, Any]) -> None:
        trees.values[tree, n] = node.get("leaf_value", node.get("internal_value"))
        if "split_feature" in node:
            trees.measurements[tree, n], trees.thresholds[tree, n] = node["split_feature"], node["threshold"]
        if 2 * n + 1 < shape[1]:
            place(tree, 2 * n + 1, node.get("left_child", node))
            place(tree, 2 * n + 2, node.get("right_child", node))

    for tree, info in enumerate(booster.dump_model()["tree_info"]):
        place(tree, 0, info["tree_structure"])
    return trees


def error_rate(booster: lightgbm.Booster, cases: list[tuple[Any, bool]]) -> float:
    guesses = booster.predict(np.array([own for own, _ in cases], np.float32)) > 0.5
    return float(np.mean(guesses != [label for _, label in cases]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generated", type=Path)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if not options.generated.exists():
        generate(options.generated, range(COUNT), workers=options.workers)
    fitted, held_out = (cases_in(options.generated / part, options.workers) for part in ("fitted", "held-out"))
    print("| Scorer | Cases | Share of yes | Wrong | Wrong in held-out families |\n|---|--:|--:|--:|--:|")
    for name, cases in sorted(fitted.items()):
        booster = fit(name, cases)
        np.savez_compressed(WEIGHTS / f"{name}.npz", **as_arrays(booster)._asdict())
        figures = (
            np.mean([label for _, label in cases]),
            error_rate(booster, cases),
            error_rate(booster, held_out[name]),
        )
        print(f"| {name} | {len(cases):,} |", " | ".join(f"{figure:.3f}" for figure in figures), "|")


if __name__ == "__main__":
    main()
