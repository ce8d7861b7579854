"""Writes labelled documents: SEED.pdf and SEED.truth.json, in `fitted/` and, by whole families, in `held-out/`.

python benchmarks/generate.py OUT --count 200
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from generated.documents import compose, truth
from generated.families import HELD_OUT
from generated.typesetters import TYPESETTERS
from PIL import Image

COUNT, BATCH = 1600, 50


def write_source(seed: int, output: Path, false_tags: float = 0.0) -> tuple[str, Path]:
    family, typesetter, source = compose(seed, false_tags)
    folder = output / ("held-out" if family in HELD_OUT else "fitted")
    if not folder.exists():
        folder.mkdir(parents=True)
        noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (6, 8, 3), np.uint8))
        noise.resize((96, 72), Image.Resampling.BICUBIC).save(folder / "picture.png")
    path = folder / f"{seed:05}{TYPESETTERS[typesetter].suffix}"
    path.write_text(TYPESETTERS[typesetter].write(source), encoding="utf-8")
    path.with_suffix(".truth.json").write_text(json.dumps(truth(family, typesetter, source)), encoding="utf-8")
    return typesetter, path


def typeset(typesetter: str, paths: list[Path]) -> None:
    TYPESETTERS[typesetter].run(paths)
    for path in paths:
        if not path.with_suffix(".pdf").exists():
            raise RuntimeError(f"{typesetter} made no PDF of {path}")
        path.unlink()


def generate(output: Path, seeds: range, false_tags: float = 0.0, workers: int | None = None) -> None:
    groups: dict[tuple[str, Path], list[Path]] = {}
    for seed in seeds:
        typesetter, path = write_source(seed, output, false_tags)
        groups.setdefault((typesetter, path.parent), []).append(path)
    batches = [(name, own[n : n + BATCH]) for (name, _), own in groups.items() for n in range(0, len(own), BATCH)]
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(typeset, *zip(*batches, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path, help="a folder outside the checkout")
    parser.add_argument("--count", type=int, default=COUNT)
    parser.add_argument(
        "--false-tags", type=float, default=0.0, help="the share of paragraphs and headings that swap tags"
    )
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    generate(options.output, range(options.count), options.false_tags, options.workers)


if __name__ == "__main__":
    main()
