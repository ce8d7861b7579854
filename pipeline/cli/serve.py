"""ernie-layout serve"""

from typing import Any

import click

from ..batch.job import MEGABYTE, Job
from ..batch.warm import WarmWorkers
from ..extras import require
from ..tasks.stage import AskStage
from .options import COUNT, SECONDS, device_option, serving_options


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other than loopback needs --token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--token", envvar="ERNIE_LAYOUT_TOKEN", show_envvar=True, help="What callers send as a bearer token.")
@click.option("--max-upload-mb", type=COUNT, metavar="N", default=100, show_default=True, help="Refuse larger files.")
@click.option(
    "--queue", type=click.IntRange(min=0), metavar="N", default=32, show_default=True, help="Files that may wait."
)
@click.option("--keep-jobs", type=SECONDS, metavar="SECONDS", default=600, show_default=True, help="Once finished.")
@device_option
@serving_options
def command(
    host: str,
    port: int,
    token: str | None,
    max_upload_mb: int,
    queue: int,
    keep_jobs: float,
    device: str | None,
    workers: int | None,
    **options: Any,
) -> None:
    """Parse and ask over HTTP. The front page takes a file, and /openapi.json describes the rest."""
    require("serve")
    from ..service.app import create_app
    from ..service.desk import Desk
    from ..service.guard import is_loopback
    from ..service.server import Server, listening

    if not is_loopback(host) and not token:
        raise click.UsageError(
            f"other machines can reach {host or 'that address'}, so set --token or ERNIE_LAYOUT_TOKEN"
        )
    job = Job.from_options(stage=AskStage(device=device), **options)
    try:
        listener = listening(host, port)
    except OSError as error:
        raise click.ClickException(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    with listener, WarmWorkers(job, workers) as warm:
        warm.start()
        desk = Desk(warm, queue, keep_jobs)
        limit = min(max_upload_mb * MEGABYTE, job.settings.limits.file_bytes)
        server = Server(create_app(desk, is_loopback(host), token, limit), desk)
        click.echo(f"Listening on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", err=True)
        server.run([listener])
