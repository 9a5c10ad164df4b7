"""How commands refuse, and how they print results."""

import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import typer

from scoring.refusal import Refusal

Item = TypeVar("Item")


def exits_on_refusal(command: Callable[..., None]) -> Callable[..., None]:
    """A refusal, or a file that cannot be written, ends the command with its cause on standard error."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            command(*args, **kwargs)
        except (Refusal, OSError) as cause:
            typer.echo(cause, err=True)
            raise typer.Exit(1) from None

    return run


def with_progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """A bar on a terminal, which is gone afterwards. Scripts and logs get nothing."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total, console=Console(stderr=True), transient=True)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Iterable[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(heading, justify="right" if place else "left") for place, heading in enumerate(headings))
    table = Table(*columns, title=Text(title), title_justify="left", title_style="bold", box=None)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table, "")


def print_metrics(title: str, rows: Iterable[Iterable[str]]) -> None:
    print_table(title, ["Metric", "Estimate", "95% interval"], rows)
