"""ernie-layout mcp"""

from pathlib import Path
from typing import Any

import click

from ..batch.job import Job
from ..batch.warm import WarmWorkers
from ..extras import require
from ..tasks.stage import AskStage
from .options import device_option, serving_options


@click.command("mcp")
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    required=True,
    help="The only folder that the tools read.",
)
@device_option
@serving_options
def command(root: Path, device: str | None, workers: int | None, **options: Any) -> None:
    """Give an agent tools that read, search and ask the documents of a folder: MCP on standard input and output."""
    require("mcp")
    from ..agents.library import Library
    from ..agents.tools import create_server

    with WarmWorkers(Job.from_options(stage=AskStage(device=device), **options), workers) as warm:
        create_server(Library(root, warm)).run()
