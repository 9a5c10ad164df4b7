"""breast.csv and finding.csv, whose columns go by position under one optional header line."""

from dataclasses import replace

import numpy as np

from scoring.arrays import Integers
from scoring.reading.cells import as_cells, matching, word_positions
from scoring.reading.input_file import InputFile
from scoring.reading.limits import TOP_ROWS
from scoring.reading.rows import Rows, read_rows
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.table import Column, Table
from scoring.reading.wording import pluralised, quoted
from scoring.refusal import Refusal

SIDES = ("l", "r", "left", "right")


def read_sides(column: Column) -> Integers:
    """0 for left, 1 for right, and -1 where a fault is recorded."""
    words = word_positions(column.cells, SIDES)
    column.fault("lateralities other than l and r", words < 0, "Write l for left and r for right.")
    return np.where(words < 0, -1, words % 2)


def read_positional(source: InputFile, index: SubjectIndex, *headings: str) -> Table:
    grid = read_rows(source, index.allowance, _has_side)
    grid, notes = _without_index(grid, index)
    top = [grid.row(index) for index in range(min(len(grid), TOP_ROWS))]
    if not top:
        return Table(grid, list(headings))
    is_exam = index.find_names(grid.fields.take(grid.starts[: len(top)]))[0] >= 0
    has_header = not is_exam[0] and not _has_side(top[0][1:2])
    rows = grid.below(0) if has_header else grid
    last, respelled = index.find_names(as_cells([row[-1] for row in top[has_header:]]))
    exams_last = bool(((last >= 0) & ~respelled).all() and is_exam.mean() < 0.5)
    _check_order(rows, top[has_header:], headings, exams_last)
    if has_header:
        _check_no_title(rows, top[1:], is_exam[1:].tolist())

    width = max(len(headings), len(top[0]) if has_header else _unheaded_width(rows, len(headings)))
    table = Table(rows, [*headings, *[""] * (width - len(headings))])
    table.notes += notes
    if width > len(headings):
        extra = pluralised(width - len(headings), "column")
        table.notes.append(f"Ignored {extra} after the first {len(headings)} in {grid.name}.")
    return table


def _without_index(grid: Rows, index: SubjectIndex) -> tuple[Rows, list[str]]:
    """pandas and R write one by default. It shows in that the exams come second, and the sides third."""
    data = [grid.row(row) for row in range(min(len(grid), TOP_ROWS))][len(grid) > 1 :]
    if not data or not all(_has_side(row[2:3]) and not _has_side(row[1:2]) for row in data):
        return grid, []
    exams = as_cells([row[1] for row in data])
    is_exam = sum(known.find_names(exams)[0] >= 0 for known in filter(None, (index, index.other)))
    if np.mean(is_exam) < 0.5 or len({row[0] for row in data} - {""}) not in (0, len(data)):
        return grid, []
    skipped = np.append(not grid.has_row_names, np.ones(len(grid) - 1, bool))
    rest = replace(grid, starts=grid.starts + skipped, widths=grid.widths - skipped)
    return rest, [f"Took the first column of {grid.name} for an index, and ignored it."]


def _has_side(row: list[str]) -> bool:
    return any(field.lower() in SIDES for field in row)


def _unheaded_width(rows: Rows, needed: int) -> int:
    """Extra columns fill every row, and are not the decimals of 12,5 cut off at the comma."""
    if rows.separator == "," and matching(rows.column(needed), r"^\d+%?$").all():
        return needed
    return int(rows.widths.min())


def _check_order(rows: Rows, top: list[list[str]], headings: tuple[str, ...], exams_last: bool) -> None:
    """Columns out of place would fault every cell, so they get one message instead."""
    sided = [index for index, row in enumerate(top) if _has_side(row)]
    if not sided or (any(_has_side(row[1:2]) for row in top) and not exams_last):
        return
    row = top[sided[0]]
    raise Refusal(
        f"{rows.name}: line {rows.lines[sided[0]]}, {quoted(rows.separator.join(row))}, has its columns in "
        f"another order. Columns go by position: {', '.join(headings)}. Reorder them."
    )


def _check_no_title(rows: Rows, top: list[list[str]], is_exam: list[bool]) -> None:
    """More lines before the first row of data mean that the first line was a title, not the header."""
    first = next((index for index, row in enumerate(top) if is_exam[index] or _has_side(row)), 0)
    if first:
        raise Refusal(
            f"{rows.name}: line {rows.lines[0]}, {quoted(rows.separator.join(top[0]))}, has no "
            "valid exam number; there seems to be a title above the header. "
            f"Keep at most one line above line {rows.lines[first]}, where the data start."
        )
