"""`serve` beside `parse` and the batch, in one run: python benchmarks/serving.py [--requests 10000]"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import httpx
import psutil

from ernie_layout.parser import parse
from ernie_layout.pipeline.batch import run_batch

ONE_PAGE = Path(__file__).parents[1] / "examples" / "invoice" / "invoice.pdf"
CLIENTS, ROUNDS, SAMPLES = 16, 200, 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@click.command()
@click.option("--requests", default=10_000, show_default=True, help="For the memory.")
def main(requests: int) -> None:
    contracts = Path(os.environ["ERNIE_LAYOUT_DATA"], "kleister-nda", "documents")
    command = [sys.executable, "-m", "ernie_layout.pipeline.cli", "serve", "--port", "0", "--ocr", "off"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(CLIENTS) as clients:
        client = httpx.Client(base_url=server.stderr.readline().split()[-1], timeout=600, trust_env=False)

        def post(content: bytes) -> int:
            return int(client.post("/v1/parse", files={"file": content}).raise_for_status().headers["x-pages"])

        try:
            page = ONE_PAGE.read_bytes()
            pairs = [
                (seconds(lambda: parse(page, ocr="off").to_markdown()), seconds(lambda: post(page)))
                for _ in range(ROUNDS)
            ]
            direct, served = (1000 * median(column) for column in zip(*pairs, strict=True))
            click.echo(f"One page: parse {direct:.1f} ms, served {served:.1f} ms, {served - direct:+.1f} ms")

            with TemporaryDirectory() as output:
                batch = seconds(lambda: run_batch(contracts, output, formats=["md"], ocr="off"))
            files = [file.read_bytes() for file in sorted(contracts.glob("*.pdf"))]
            together = seconds(lambda: list(clients.map(post, files)))
            click.echo(
                f"{len(files)} contracts: batch {batch:.1f} s, {CLIENTS} clients {together:.1f} s, "
                f"{batch / together:.2f} of its speed"
            )

            sizes = []
            for _ in range(SAMPLES):
                list(clients.map(post, [page] * (requests // SAMPLES)))
                family = [own := psutil.Process(server.pid), *own.children(recursive=True)]
                sizes.append(
                    f"{own.memory_info().rss / 2**20:.0f}/{sum(p.memory_info().rss for p in family) / 2**20:.0f}"
                )
            click.echo(
                f"MB of the server/of all its processes, every {requests // SAMPLES:,} requests: {', '.join(sizes)}"
            )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
