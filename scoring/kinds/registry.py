"""Finds the installed kinds. Their settings load without NumPy, so that `--help` stays instant."""

from functools import cache
from importlib.metadata import entry_points

from scoring.kinds.settings import KindSettings
from scoring.refusal import Refusal


@cache
def installed_kinds() -> dict[str, type[KindSettings]]:
    """Each kind's settings, by its name. Risk comes first, since most challenges are of that kind."""
    found = sorted(entry_points(group="riskboard.kinds"), key=lambda point: (point.name != "risk", point.name))
    return {point.name: point.load() for point in found}


def settings_class(name: str) -> type[KindSettings]:
    if name not in installed_kinds():
        raise Refusal(f"The kind “{name}” is not installed. These are: {', '.join(installed_kinds())}.")
    return installed_kinds()[name]
