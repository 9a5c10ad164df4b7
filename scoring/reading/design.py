"""The columns of a truth that describe the study: sampling weights, and who each row belongs to."""

from collections.abc import Collection
from typing import Protocol

import numpy as np

from scoring.arrays import Floats
from scoring.reading.cells import word_positions
from scoring.reading.numbers import MISSING, check_thousands, read_numbers
from scoring.reading.table import Column, Table
from scoring.reading.wording import listed, quoted
from scoring.refusal import Refusal

WIDEST_WEIGHTS = 1e6  # the largest over the smallest; beyond it the jackknife loses its digits


class Design(Protocol):
    """The part of a kind's settings that names them. Neither is ever guessed from a heading."""

    @property
    def weight_column(self) -> str: ...

    @property
    def cluster_column(self) -> str: ...


def design_column(table: Table, name: str, role: str, taken: Collection[str]) -> Column:
    """`taken` are the headings that have another meaning."""
    heading = table.heading_for(name)
    if heading in taken:
        raise Refusal(f"The column {quoted(name)} has another meaning, and cannot also hold {role}.")
    if not heading or heading not in table.headings:
        others = f"Its other columns are {listed(free)}." if (free := table.others(*taken)) else "Add it."
        raise Refusal(f"{table.rows.name} has no column {quoted(name)}, which should hold {role}. {others}")
    return table[heading]


def read_weights(column: Column) -> Floats:
    weights = read_numbers(column).values
    check_thousands(column)
    column.fault(
        "sampling weights that are zero or negative",
        weights <= 0,
        "A weight is 1 over the subject’s chance of being sampled. To leave a subject out, remove the row.",
    )
    column.fault(
        f"sampling weights under a {WIDEST_WEIGHTS:,.0f}th of the largest",
        (weights > 0) & (weights < np.nanmax(weights, initial=0) / WIDEST_WEIGHTS),
        "Check that this is the right column, and check its largest values.",
    )
    return weights


def check_people(column: Column) -> Column:
    column.fault(
        "rows that name no person",
        word_positions(column.cells, MISSING) >= 0,
        "Give each row its person, the same for all of that person’s rows.",
    )
    return column
