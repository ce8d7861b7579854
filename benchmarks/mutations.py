"""Damages files at random, and checks that each ends whole, as partial, or with a clear error: never with silent loss.

python benchmarks/mutations.py [FOLDER...] [--count 500] [--seed 0] [--keep DIR]

The files are those of examples/ and of the folders. A damaged copy loses in silence if it is `done`, and it
lacks words that the clean file has.
"""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ernie_layout.parser import Document
from ernie_layout.pipeline.batch import Record, run_batch

EXAMPLES = Path(__file__).parent.parent / "examples"
#: An exception that no reader expected, or a lost worker. The batch survives these, but the message does not help.
UNCLEAR = re.compile(r"\b[A-Z]\w*(Error|Exception)\b|crashed|timed out|out of memory")
LARGEST = 500_000  # bytes


def mutate(content: bytes, chance: random.Random) -> tuple[str, bytes]:
    """What a failed download, a bad sector or a bad line does."""
    kind, at, damaged = (
        chance.choice(["cut", "zeroed", "dropped", "flipped"]),
        chance.randrange(len(content)),
        bytearray(content),
    )
    length = min(chance.choice([16, 64, 512, 4096]), len(content) - at)
    if kind == "cut":
        del damaged[at:]
    elif kind == "flipped":
        for _ in range(chance.choice([1, 2, 5, 20, 100])):
            damaged[chance.randrange(len(damaged))] ^= chance.randrange(1, 256)
    else:
        damaged[at : at + length] = bytes(length if kind == "zeroed" else 0)
    return kind, bytes(damaged)


def words_of(path: Path) -> Counter[str]:
    """Without their order and their roles, on which damage to tags or rulings may rightly bear."""
    return Counter(word.text for page in Document.from_json(path.read_bytes()).pages for word in page.words)


def run(samples: list[Path], folder: Path, count: int, seed: int, ocr: str) -> tuple[list[Record], dict[str, int]]:
    """The damaged files' records, and how many words each `done` one has lost."""
    chance, originals = random.Random(seed), {}
    for own in "clean", "damaged":
        (folder / own).mkdir(parents=True)
    for number, sample in enumerate(chance.sample(samples, len(samples))[:count]):
        (folder / "clean" / f"{number}-{sample.name}").write_bytes(sample.read_bytes())
    clean = [r.file for r in run_batch(folder / "clean", folder / "clean-out", ocr=ocr).records if r.status == "done"]
    for number in range(count):
        name = clean[number % len(clean)]
        kind, content = mutate((folder / "clean" / name).read_bytes(), chance)
        (folder / "damaged" / f"{number}-{kind}-{name}").write_bytes(content)
        originals[f"{number}-{kind}-{name}"] = name
    records = run_batch(folder / "damaged", folder / "out", ocr=ocr, timeout=120).records
    losses = {
        r.file: (
            words_of(folder / f"clean-out/{originals[r.file]}.json") - words_of(folder / f"out/{r.file}.json")
        ).total()
        for r in records
        if r.status == "done"
    }
    return records, {name: lost for name, lost in losses.items() if lost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ocr", default="auto")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the files")
    options = parser.parse_args()
    found = [
        path for folder in options.folders for path in sorted(folder.rglob("*.pdf")) if path.stat().st_size < LARGEST
    ]
    samples = [*sorted(path for path in EXAMPLES.iterdir() if path.suffix in (".pdf", ".png")), *found]
    with tempfile.TemporaryDirectory() as scratch:
        records, losses = run(samples, options.keep or Path(scratch), options.count, options.seed, options.ocr)
    print(*(f"{number} {status}" for status, number in Counter(r.status for r in records).most_common()), sep=", ")
    unclear = [f"{record.file}: {record.error}" for record in records if UNCLEAR.search(record.error or "")]
    print(f"{len(unclear)} ended with an unclear error.", *unclear, sep="\n")
    print(f"{len(losses)} lost words in silence.", *(f"{name}: {lost}" for name, lost in losses.items()), sep="\n")
    sys.exit(bool(unclear or losses))


if __name__ == "__main__":
    main()
