"""The riskboard command. Each command imports what it needs when it runs, so that --help is instant."""

from riskboard.cli import administration, server, uploads
from riskboard.cli.console import exits_on_refusal
from riskboard.cli.offline import app

__all__ = ["app"]

for command in (
    *(server.demo, server.serve, uploads.submit),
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
