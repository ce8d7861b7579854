"""Time and memory of the parse command as folders and files grow: the tables of docs/scale.md.

    python benchmarks/scale.py FOLDER_OF_DIGITAL_PDFS [workers] [growth] [long-file]

The folders and the long file are made by repeating the PDFs in FOLDER.
"""

import argparse
import itertools
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pypdfium2

MEGABYTE = 1024**2
PARTS = ("workers", "growth", "long-file")


class Run(NamedTuple):
    seconds: float
    #: Of all processes together, and of the largest.
    cpu_seconds: float
    total_mb: float
    largest_mb: float


def peak_memory(process):
    """Linux keeps each process's peak. Elsewhere it is sampled."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return process.memory_info().rss


def run(source, output, workers):
    command = [sys.executable, "-m", "ernie_layout.pipeline.cli", "parse", source, "-o", output, "--ocr", "off"]
    before, start = psutil.Process().cpu_times(), time.perf_counter()
    process = psutil.Popen([*command, "--workers", str(workers)])
    total = largest = 0
    while True:
        with suppress(psutil.Error):
            peaks = [peak_memory(member) for member in (process, *process.children(recursive=True))]
            total, largest = max(total, sum(peaks)), max(largest, *peaks)
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.1)
            break
    seconds, after = time.perf_counter() - start, psutil.Process().cpu_times()
    if status:
        sys.exit(f"parse ended with status {status}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(seconds, cpu, total / MEGABYTE, largest / MEGABYTE)


def median_runs(scratch, counts, repeats):
    """The folder's run for each count of workers, in turns so that a busy moment of the machine hits all."""
    runs = {workers: [] for workers in counts}
    for _, workers in itertools.product(range(repeats), runs):
        shutil.rmtree(scratch / f"by-{workers}", ignore_errors=True)
        runs[workers].append(run(scratch / "small", scratch / f"by-{workers}", workers))
    return {workers: statistics.median_low(own) for workers, own in runs.items()}


def page_count(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return len(pdf)


def fill(folder, pdfs, pages):
    """Copies files until the folder has that many pages, or a few more, and returns how many."""
    folder.mkdir()
    total = 0
    for number, path in enumerate(itertools.cycle(pdfs)):
        shutil.copy(path, folder / f"{number}.pdf")
        total += page_count(path)
        if total >= pages:
            return total


def merge(folder, target):
    with pypdfium2.PdfDocument.new() as merged:
        for path in sorted(folder.iterdir()):
            with pypdfium2.PdfDocument(path) as pdf:
                merged.import_pages(pdf)
        merged.save(target)


def show(name, pages, result):
    print(
        f"| {name} | {pages:,} | {result.seconds:.2f} | {pages / result.seconds:,.0f} | {result.cpu_seconds:.1f} "
        f"| {result.largest_mb:.0f} | {result.total_mb:.0f} |",
        flush=True,
    )
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--pages", type=int, default=2000, help="of the small folder and the long file")
    parser.add_argument("--repeats", type=int, default=5, help="of the small folder's runs, whose median is shown")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pages = fill(scratch / "small", sorted(arguments.folder.rglob("*.pdf")), arguments.pages)
        print("| Run | Pages | Seconds | Pages a second | CPU seconds | Largest process, MB | All processes, MB |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        medians = median_runs(scratch, (2, 1) if "workers" in arguments.parts else (2,), arguments.repeats)
        two = show("Folder, two workers", pages, medians[2])
        size = sum(path.stat().st_size for path in (scratch / "by-2").glob("*.pdf.*"))
        ratios = [f"Output: {size / pages / 1024:.0f} KB a page"]
        if "workers" in arguments.parts:
            one = show("Folder, one worker", pages, medians[1])
            again = show("The same again, all finished", pages, run(scratch / "small", scratch / "by-2", 2))
            ratios.append(f"Two workers against one: {one.seconds / two.seconds:.2f} times as fast (at least 1.8)")
            ratios.append(f"Rerun: {again.seconds / two.seconds:.1%} of the first run (under 10%)")
        if "growth" in arguments.parts:
            for copy in range(10):
                shutil.copytree(scratch / "small", scratch / f"large/{copy}")
            large = show("Ten such folders, two workers", 10 * pages, run(scratch / "large", scratch / "ten", 2))
            ratios.append(f"Ten times the pages: {large.seconds / two.seconds:.1f} times the time (at most 11)")
            ratios.append(f"Ten times the pages: {large.total_mb / two.total_mb:.2f} times the memory (at most 1.2)")
            ratios.append(f"Largest worker: {large.largest_mb:.0f} MB (under 400)")
        if "long-file" in arguments.parts:
            merge(scratch / "small", scratch / "long.pdf")
            long = show("The folder as one file, one worker", pages, run(scratch / "long.pdf", scratch / "long", 1))
            shared = show("The same, two workers", pages, run(scratch / "long.pdf", scratch / "shared", 2))
            tenth = fill(scratch / "tenth", sorted(arguments.folder.rglob("*.pdf")), arguments.pages // 10)
            merge(scratch / "tenth", scratch / "short.pdf")
            short = show("A tenth of it, one worker", tenth, run(scratch / "short.pdf", scratch / "short", 1))
            ratios.append(f"One long file: {long.seconds / shared.seconds:.2f} times as fast with two workers")
            ratios.append(
                f"Ten times the pages in a file: {long.largest_mb / short.largest_mb:.2f} times the memory of the "
                f"largest process, and {long.total_mb / short.total_mb:.2f} times that of all (at most 2)"
            )
        print("", *ratios, sep="\n")


if __name__ == "__main__":
    main()
