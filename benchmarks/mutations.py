"""Damages the sample files at random, and checks that each ends in a result or a clear error.

python benchmarks/mutations.py [--count 500] [--seed 0]
"""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ernie_layout.parser import Document
from ernie_layout.pipeline.batch import run_batch

SAMPLES = sorted(
    path for path in (Path(__file__).parent.parent / "examples").iterdir() if path.suffix in (".pdf", ".png")
)
#: An exception that no reader expected, or a lost worker. The batch survives these, but the message does not help.
UNCLEAR = re.compile(r"\b[A-Z]\w*(Error|Exception)\b|crashed|timed out|out of memory")


def mutate(content, chance):
    if chance.random() < 1 / 3:
        return content[: chance.randrange(len(content))]
    damaged = bytearray(content)
    for _ in range(chance.choice([1, 2, 5, 20, 100])):
        damaged[chance.randrange(len(damaged))] ^= chance.randrange(1, 256)
    return bytes(damaged)


def run(folder, count, seed):
    chance = random.Random(seed)
    for number in range(count):
        sample = SAMPLES[number % len(SAMPLES)]
        (folder / f"{number}-{sample.name}").write_bytes(mutate(sample.read_bytes(), chance))
    records = run_batch(folder, folder / "out", ocr="tesseract", timeout=120).records
    for record in records:
        if record.status != "failed":
            Document.from_json((folder / f"out/{record.file}.json").read_bytes())
    return records


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        records = run(Path(scratch), arguments.count, arguments.seed)
    outcomes = Counter((record.status, re.sub(r"\d+", "N", record.error or "")) for record in records)
    for (status, error), number in outcomes.most_common():
        print(f"{number:5} {status} {error}")
    unclear = [record.file for record in records if UNCLEAR.search(record.error or "")]
    print(f"{len(records) - len(unclear)} of {arguments.count} ended in a result or a clear error.", *unclear)
    sys.exit(bool(unclear) or len(records) != arguments.count)


if __name__ == "__main__":
    main()
