"""The tables of docs/benchmarks.md: the parser's quality and speed beside its peers', and how its time grows."""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median

import pypdfium2
from growth import growth_rows
from peers import PEERS
from quality import SETS, form_scores_by_part, scores_by_part, write_markdown
from score import Scores
from score_order import raster_scan, score_forms

from ernie_layout.parser import reading_order

PARTS = ("quality", "speed", "growth")
TIMED_SETS = ("kleister-nda/documents", "wide")
SMALL_PDF = Path(__file__).parents[1] / "examples/article.pdf"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def print_scores(title: str, rows: dict[str, Scores]) -> None:
    metrics = list(next(iter(rows.values())))
    print_table(
        [title, *metrics],
        ([name, *(f"{row[metric]:.3f}" if metric in row else "" for metric in metrics)] for name, row in rows.items()),
    )


def parse_command(source: Path, output: Path) -> list[str | Path]:
    return [sys.executable, "-m", "ernie_layout.pipeline.cli", "parse", source, "-o", output]


def peer_command(python: Path, peer: str, pdfs: Path, output: Path) -> list[str | Path]:
    return [python, Path(__file__).with_name("peers.py"), peer, pdfs, output]


def quality(data: Path, output: Path, python: Path, peers: Sequence[str], sets: Sequence[str], ocr: str) -> None:
    for name in sets:
        write_markdown(data / name, output / "ours" / name, ocr)
        rows = {f"ours, {part}": row for part, row in scores_by_part(data / name, output / "ours" / name).items()}
        for peer in peers:
            subprocess.run(peer_command(python, peer, data / name, output / peer / name), check=True, stdout=sys.stderr)
            parts = scores_by_part(data / name, output / peer / name)
            rows |= {peer: parts["all"], f"{peer}, held out": parts["held out"]}
        print_scores(name, rows)
    forms = data / "roor" / "jsons"
    rows = {f"ours, {part}": row for part, row in form_scores_by_part(forms, reading_order).items()}
    print_scores("roor", rows | {"raster scan": score_forms(forms, raster_scan)})


def seconds(command: Sequence[str | Path], output: Path) -> float:
    shutil.rmtree(output, ignore_errors=True)
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def speed_rows(data: Path, output: Path, python: Path, peers: Sequence[str], repeats: int) -> Iterable[list[object]]:
    """Whole commands, start-up included. They take turns, so that a busy spell of the machine falls on all."""
    for name in TIMED_SETS:
        pdfs = data / name
        pages = sum(len(pypdfium2.PdfDocument(pdf)) for pdf in pdfs.glob("*.pdf"))
        parse = parse_command(pdfs, output)
        commands = {peer: peer_command(python, peer, pdfs, output) for peer in peers}
        commands |= {f"ours, `--ocr off --workers {n}`": [*parse, "--ocr", "off", "--workers", str(n)] for n in (1, 2)}
        commands |= {"ours, defaults": parse} if name == TIMED_SETS[0] else {}  # `wide` has many pictures of text
        rounds = [[seconds(command, output) for command in commands.values()] for _ in range(repeats)]
        times = [median(column) for column in zip(*rounds, strict=True)]
        for tool, taken in zip(commands, times, strict=True):
            yield [
                f"{name}, {pages} pages",
                tool,
                f"{taken:.2f}",
                f"{1000 * taken / pages:.1f}",
                f"{taken / times[0]:.2f}",
            ]


def small_file_row(output: Path) -> list[object]:
    """Beside what any program on these libraries has to pay."""
    commands = parse_command(SMALL_PDF, output), [sys.executable, "-c", "import numpy, pypdfium2"]
    rounds = [[seconds(command, output) for command in commands] for _ in range(9)]
    ours, floor = map(median, zip(*rounds, strict=True))
    return [f"{ours:.2f}", f"{floor:.2f}", f"{ours / floor:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="of the peers' environment")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["pdf-inspector", "liteparse", "pymupdf4llm"])
    parser.add_argument("--timed-peers", nargs="+", choices=PEERS, default=["pdf-inspector"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="on which quality is scored")
    parser.add_argument("--ocr", choices=("off", "auto"), default="off", help="with which quality is scored")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if "quality" in options.parts:
        quality(options.data, options.output, options.python, options.peers, options.sets, options.ocr)
    if "speed" in options.parts:
        rows = speed_rows(options.data, options.output / "timed", options.python, options.timed_peers, options.repeats)
        print_table(["Data", "Tool", "Seconds", "ms a page", f"Times {options.timed_peers[0]}'s"], rows)
        print_table(
            ["One small PDF", "Importing numpy and pypdfium2", "Ratio"], [small_file_row(options.output / "timed")]
        )
    if "growth" in options.parts:
        print_table(["What grows", "Usual", "Large", "Times the words", "Times the time"], growth_rows(options.repeats))


if __name__ == "__main__":
    main()
