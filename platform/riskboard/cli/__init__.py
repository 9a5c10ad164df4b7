"""The riskboard command. Each command imports what it needs when it runs, so that --help is instant."""

import typer

from riskboard.cli import analysing, operating, participating, score, serving
from riskboard.cli.console import plainly

# Tracebacks must not print local variables: they hold outcomes.
app = typer.Typer(
    help="Host, enter and score medical prediction challenges.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
scoring = typer.Typer(help="Score prediction files against a truth file, offline.", no_args_is_help=True)
app.add_typer(scoring, name="score", rich_help_panel="Offline")

for kind in (score.risk, score.detection):
    scoring.command()(plainly(kind))

for panel, commands in {
    "Offline": (participating.check, analysing.analyse, analysing.verify),
    "With a site": (participating.submit,),
    "Running a site": (
        serving.demo,
        serving.serve,
        operating.admin,
        operating.load,
        operating.backup,
        operating.restore,
    ),
    "Parts of a site": (operating.migrate, serving.web, serving.worker, serving.scheduler, operating.health),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(plainly(command))
