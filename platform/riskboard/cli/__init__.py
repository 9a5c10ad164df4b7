"""The riskboard command. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import os
from typing import Annotated

import typer

from riskboard.cli import administration, analysis, server, uploads
from riskboard.cli.console import exits_on_refusal
from riskboard.cli.score_options import KindCommands

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which hold outcomes
    rich_markup_mode=None,  # it would double the time of --help
)
scoring = typer.Typer(
    cls=KindCommands, help="Score prediction files against a truth file, offline.", no_args_is_help=True
)
app.add_typer(scoring, name="score")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("riskboard"))
        raise typer.Exit


@app.callback()
def main(version: Annotated[bool, typer.Option("--version", callback=_print_version)] = False) -> None:
    """Host, enter and score medical prediction challenges."""
    # The libraries make many lasting objects. Searching those for garbage is a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Arrow's own allocator keeps what a large file needed. Child processes inherit the choice.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


for command in (
    *(server.demo, server.serve, uploads.check, uploads.submit, analysis.analyse, analysis.verify),
    *(
        administration.admin,
        administration.reset_two_factor,
        administration.load,
        administration.backup,
        administration.restore,
    ),
    *(administration.migrate, server.web, server.worker, server.scheduler, administration.health),
):
    app.command()(exits_on_refusal(command))
