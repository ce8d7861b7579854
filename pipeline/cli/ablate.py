"""ernie-layout ablate"""

import shlex
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

import click

from ..extras import require
from ..pretraining.recipe import PRESETS
from ..tasks.ablation import ROWS, Grid
from ..tasks.datasets import open_data
from ..training.private import move_out
from . import INTERRUPTED, main
from .options import COUNT, device_option, inputs_argument, order_option

TABLE = "ablation.md"


@click.command("ablate")
@inputs_argument
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    required=True,
    help="The folder of FUNSD or of CORD; give it twice for both.",
)
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", required=True)
@click.option("--preset", type=click.Choice(list(PRESETS)), default="large", show_default=True, help="Of pretrain.")
@click.option("--row", "rows", type=click.IntRange(1, len(ROWS)), multiple=True, help="Run only these rows.")
@click.option("--processes", type=COUNT, default=1, metavar="N", help="Pre-train on this many GPUs.")
@click.option("--max-steps", type=COUNT, metavar="N", help="Cut every training short.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@order_option
@device_option
@click.option("--dry-run", is_flag=True, help="Print the commands, to adapt them to a cluster, and run none.")
def command(
    inputs: tuple[str, ...],
    data: tuple[Path, ...],
    output: Path,
    preset: str,
    rows: tuple[int, ...],
    processes: int,
    max_steps: int | None,
    seed: int,
    order: str,
    device: str | None,
    dry_run: bool,
) -> None:
    """Rerun the paper's Table 6: pre-train six variants on INPUT, then fine-tune and score each.

    The table goes to DIR/ablation.md. The same command resumes.
    """
    placed = ["--device", device] if device else []
    training = [*placed, "--order", order, "--seed", str(seed), *(["--max-steps", str(max_steps)] if max_steps else [])]
    grid = Grid(
        inputs,
        {open_data(folder, "tag").name: folder for folder in data},
        output,
        sorted(set(rows or ROWS)),
        {"pretrain": ["--preset", preset, *training], "finetune": training, "evaluate": placed},
    )
    if not dry_run:
        require("model")
        move_out(output, say=partial(click.echo, err=True))
    for arguments in grid.commands():
        click.echo(shlex.join(["ernie-layout", *arguments]), err=not dry_run)
        if not dry_run:
            _run(arguments, processes if arguments[0] == "pretrain" else 1)
    if not dry_run:
        (output / TABLE).write_text(grid.table(), encoding="utf-8")
        click.echo(grid.table(), nl=False)


def _run(arguments: list[str], processes: int) -> None:
    """Pre-training also ends with status 1 when some input was unreadable, which is no reason to stop the grid."""
    if processes > 1:
        launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", f"--nproc-per-node={processes}"]
        failed = subprocess.run([*launcher, "-m", str(__package__), *arguments], stdout=sys.stderr).returncode
        if failed and not Path(arguments[arguments.index("-o") + 1], "config.json").is_file():
            raise click.ClickException("pre-training failed")
        return
    with redirect_stdout(sys.stderr), suppress(SystemExit):
        if main(arguments, "ernie-layout", standalone_mode=False) == INTERRUPTED:
            raise click.exceptions.Exit(INTERRUPTED)
