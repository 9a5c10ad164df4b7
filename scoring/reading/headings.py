"""Proposes which of a truth's columns is which. A proposal is shown to the organiser, and never used unasked."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from scoring.reading.numbers import parse_numbers
from scoring.reading.table import Column, Table

FEW_VALUES = 12
WORDS = {  # in a heading
    "id": r"id$|patient|subject|participant|case|record|exam|accession|study|name|number",
    "time": r"time|day|month|year|surv|follow|duration|(^|_)(os|pfs|rfs|dfs|fu|t)(_|$)",
    "side": r"side|lateral|breast",
    "event": r"event|status|dea(d|th)|died|outcome|label|cens|relapse|recur|cancer|malign|respon|target|class|^y$",
}
ROLES = {"exam": "id", "laterality": "side", "outcome": "event", "cancer": "event"}


def propose_columns(table: Table, roles: Iterable[str], stated: Mapping[str, str]) -> dict[str, str]:
    """For each of a kind's own headings: the file's, or "" if none will do. What is `stated` comes first."""
    free = [heading for heading in table.headings if heading and table.headings.count(heading) == 1]
    found = {role: next((each for each in (stated.get(role), role) if each in free), "") for role in roles}
    for role in (role for role, heading in found.items() if not heading):
        kind = ROLES.get(role, role)
        fitting = [each for each in free if each not in found.values() and _fits(role, table[each])]
        named = [each for each in fitting if re.search(WORDS.get(kind, kind), each)]
        found[role] = next(iter(named or fitting[:1] * (kind == "id" or len(fitting) == 1)), "")
    return {role: heading or "" for role, heading in found.items()}


def _fits(role: str, column: Column) -> bool:
    distinct, rows = len(column.cells.unique()), len(column.cells)
    if role in ("id", "exam"):
        return distinct >= (rows if role == "id" else rows / 2)
    if role == "time":
        return distinct > 2 and bool(np.mean(parse_numbers(column, None).values >= 0) > 0.9)
    return 1 < distinct <= min(FEW_VALUES, max(rows // 2, 2))
