"""The riskboard command. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
from typing import Annotated

import typer

from riskboard.cli import analysing, operating, participating, score, serving
from riskboard.cli.console import plainly

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which hold outcomes
    rich_markup_mode=None,  # it would double the time of --help
)
scoring = typer.Typer(help="Score prediction files against a truth file, offline.", no_args_is_help=True)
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


for kind in (score.risk, score.detection):
    scoring.command()(plainly(kind))

for command in (
    *(serving.demo, serving.serve, participating.check, participating.submit, analysing.analyse, analysing.verify),
    *(operating.admin, operating.reset_two_factor, operating.load, operating.backup, operating.restore),
    *(operating.migrate, serving.web, serving.worker, serving.scheduler, operating.health),
):
    app.command()(plainly(command))
