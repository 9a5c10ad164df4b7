"""riskboard serve and demo, and the processes that they are made of."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from riskboard import startup

DataDir = Annotated[Path, Option(envvar="RISKBOARD_DATA_DIR", help="Holds the database, the files and the secret key.")]
Host = Annotated[str, Option(envvar="RISKBOARD_HOST", help="The address to listen on.")]
Port = Annotated[int, Option(envvar="RISKBOARD_PORT")]
DATA_DIR, LOOPBACK = Path(startup.DEFAULT_DATA_DIR), "127.0.0.1"
SLOW_START_SECONDS = 30


def serve(port: Port = 8000, data_dir: DataDir = DATA_DIR, host: Host = LOOPBACK) -> None:
    """Run a real site: web server, workers and scheduler."""
    with _site(data_dir, host, port):
        from riskboard.accounts.models import User

        if not User.objects.filter(is_admin=True).exists():
            typer.echo("Make the first administrator, in another terminal:")
            typer.echo(f"  {sys.argv[0]} admin you@example.org --data-dir {data_dir}")


def demo(
    port: Port = 8000,
    data_dir: Annotated[Path, Option(help="Kept from one start to the next.")] = Path("demo-data"),
    host: Host = LOOPBACK,
) -> None:
    """Run a site with example challenges."""
    (data_dir / "demo.json").unlink(missing_ok=True)  # it says that this start is ready
    os.environ.setdefault("RISKBOARD_LOG_LEVEL", "WARNING")
    with _site(data_dir, host, port):
        from riskboard.demo.seeding import seed

        seed(data_dir.resolve(), typer.echo)


@contextmanager
def _site(data_dir: Path, host: str, port: int) -> Iterator[None]:
    """The block runs once the site answers; the site then runs until Ctrl-C."""
    from riskboard import processes

    with processes.folder_lock(startup.configure(data_dir)) as lock:
        processes.require_free(host, port)
        url = os.environ.setdefault("RISKBOARD_URL", processes.local_url(host, port))
        startup.start_django(data_dir)
        startup.upgrade()
        from riskboard.health import require_storage

        require_storage()
        with processes.running(host, port, lock):
            slow_from = time.monotonic() + SLOW_START_SECONDS
            while not processes.is_healthy(host, port):
                if time.monotonic() > slow_from:
                    typer.echo(f"Still waiting: {processes.local_url(host, port)}/healthz says which part fails.")
                    slow_from = float("inf")
                time.sleep(0.2)
            typer.echo(f"Riskboard is at {url}/ (Ctrl-C stops it).")
            yield
            signal.pause()


def web(port: Port = 8000, host: Host = LOOPBACK, processes: Annotated[int, Option(min=1)] = 2) -> None:
    """Run the web server alone."""
    from django.core.management import call_command
    from gunicorn.app.wsgiapp import WSGIApplication

    from riskboard.processes import host_and_port

    startup.start_django()
    from riskboard.webserver import threads_of_each

    call_command("collectstatic", interactive=False, verbosity=0, ignore=["datasets", "templates", "widgetbundle.js"])
    sys.argv = [
        *("gunicorn", "riskboard.wsgi", "--preload", "--bind", host_and_port(host, port), "--log-level", "warning"),
        *("--workers", str(processes), "--worker-class", "riskboard.webserver.WaitressWorker"),
        *("--threads", str(threads_of_each(processes)), "--graceful-timeout", "5", "--no-control-socket"),
    ]
    WSGIApplication().run()


def worker(
    background: Annotated[bool, Option("--background", help="Run analyses and send mail, instead of scoring.")] = False,
) -> None:
    """Run one Celery worker. It takes one job at a time, on all cores."""
    from riskboard.jobs.queues import BACKGROUND, SCORING

    if background:
        os.nice(10)
    alone = ("--pool", "solo", "--without-gossip", "--without-mingle", "--without-heartbeat")
    _celery("worker", "--queues", BACKGROUND if background else SCORING, *alone)


def scheduler() -> None:
    """Run the sweep, which finds work whose message or worker was lost."""
    _celery("beat")


def _celery(*arguments: str) -> None:
    startup.start_django()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every view
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # it advises an option that we lack
    from riskboard.jobs.celery import app

    app.start(["--quiet", *arguments])
