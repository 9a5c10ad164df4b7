"""Checks that a file of predictions names each of the round's subjects exactly once."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Integers
from scoring.reading.cells import filled, matching
from scoring.reading.row_errors import RowErrors
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.table import Column, Table
from scoring.reading.wording import pluralised


def find_names(table: Table, column: Column, index: SubjectIndex, noun: str, fix: str) -> Integers:
    """Each row's place among the index's names, or -1 where a fault is recorded."""
    names, restored = index.find_names(column.cells)
    if restored.any():
        example = column.describe(int(restored.argmax()))
        table.notes.append(
            f"Matched {pluralised(int(restored.sum()), noun)} in {table.rows.name} to the round's spelling "
            f"(leading zeros, a trailing .0 or an apostrophe), such as {example}."
        )
    unknown = names < 0
    if not unknown.any():
        return names
    empty = ~filled(column.cells)
    column.fault(f"rows with no {noun}", empty, f"Give each row its {noun}, or remove the row.")
    unknown &= ~empty
    if index.other:
        elsewhere = unknown & (index.other.find_names(column.cells)[0] >= 0)
        column.fault(
            f"{noun}s that belong to another round",
            elsewhere,
            "Upload the predictions for this round's subjects, as listed in its template.",
        )
        unknown &= ~elsewhere
    if (unknown & matching(column.cells, r"^\d([.,]\d+)?E\+\d+$")).any():
        fix += " A spreadsheet has rounded long ones: import that column as text."
    column.fault(f"unknown {noun}s", unknown, fix)
    return names


def check_repeats(subjects: Integers, faults: RowErrors, describe: Callable[[int], str]) -> None:
    """`subjects` gives each row's subject as a number, or -1."""
    rows = np.arange(len(subjects))
    first = np.full(subjects.max(initial=0) + 2, len(subjects))
    np.minimum.at(first, subjects, rows)
    faults.add(
        "repeated subjects",
        (subjects >= 0) & (first[subjects] != rows),
        lambda row: f"{describe(row)} (first on line {faults.lines[first[subjects[row]]]})",
        "Keep one row for each subject.",
    )


def index_order(subjects: Integers, index: SubjectIndex, faults: RowErrors) -> Integers:
    """The file's row for each subject of the index."""
    check_repeats(subjects, faults, lambda row: index.describe(subjects[row]))
    known = np.flatnonzero(subjects >= 0)
    order = np.full(len(index), -1)
    order[subjects[known]] = known
    faults.add_absent(
        "missing subjects",
        order < 0,
        index.describe,
        f"Add a row for each: the round's template lists all {len(index):,}.",
    )
    return order
