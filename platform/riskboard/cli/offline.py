"""The commands that need no site. The scoring code that a site offers for download has these alone."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated, cast

import typer

from riskboard.cli import analysis, uploads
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
    # Redirected on Windows, these would use a code page that lacks Greek letters and many people's names.
    for stream in (sys.stdout, sys.stderr):
        cast(io.TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    # The libraries make many lasting objects. Searching those for garbage is a fifth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Arrow's own allocator keeps what a large file needed. Child processes inherit the choice.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Scoring runs its own threads. BLAS's would only spin, from the moment that it is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


for command in (uploads.check, analysis.analyse, analysis.verify):
    app.command()(exits_on_refusal(command))
