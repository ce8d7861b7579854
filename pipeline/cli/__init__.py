"""The `ernie-layout` command. A subcommand's module is imported only when it runs, so that `--help` answers at once."""

from importlib import import_module
from typing import Any

import click

from ..extras import MissingExtraError, extra_for

COMMANDS = {
    "parse": "Write the words, layout, tables and reading order of each file.",
    "ask": "Answer questions and extract fields, with no training.",
    "serve": "Parse and ask over HTTP, with a page to drop files on.",
    "mcp": "Give an agent tools that read, search and ask a folder's documents.",
    "encode": "Parse, then write a vector for every word and page.",
    "ppl": "Compare reading orders by a language model's perplexity.",
    "view": "Draw a document's blocks and reading order in one HTML file.",
    "export": "Turn a parsed folder into a data set, tables or graphs.",
    "pretrain": "Pre-train a model on a folder of documents.",
    "finetune": "Train a model for a task on labelled documents.",
    "evaluate": "Score a model on labelled documents.",
    "predict": "Run a fine-tuned model over files and folders.",
    "ablate": "Rerun the paper's Table 6: pre-train, fine-tune and score six variants.",
}
INTERRUPTED = 130  # the shell's status for Ctrl-C


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        """Turn the errors that users can cause into one line and an exit status."""
        from ernie_layout.parser import ParseError

        from ..batch import BatchError, InputError

        try:
            return super().invoke(ctx)
        except (MissingExtraError, InputError) as error:
            raise click.UsageError(str(error)) from error
        except ModuleNotFoundError as error:
            if extra := extra_for(error.name):
                raise click.UsageError(str(MissingExtraError(extra, str(error.name)))) from error
            raise
        except (ParseError, BatchError) as error:
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="ernie-layout", prog_name="ernie-layout")
def main() -> None:
    """Words, layout, tables and reading order from PDFs and scans, and the ERNIE-Layout model on top of them."""
