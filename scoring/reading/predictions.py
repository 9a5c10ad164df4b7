"""risk.csv: a table with a row for each id, and one or more columns of predictions.

A kind's own headings always decide. Only where one is absent is another usual name for it looked for.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np

from scoring.arrays import Floats
from scoring.reading import receipt
from scoring.reading.archive import Archive
from scoring.reading.cells import as_cells, matching
from scoring.reading.input_file import InputFile
from scoring.reading.limits import TOP_ROWS
from scoring.reading.numbers import check_thousands, parse_numbers, read_numbers, within
from scoring.reading.rows import Rows, read_rows
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.subjects import find_names, index_order
from scoring.reading.table import Column, Table, heading_keys, table_in
from scoring.reading.wording import listed, pluralised, quoted
from scoring.refusal import Refusal

FILE = "risk.csv"
USUAL_ID = re.compile(
    r"(.+_)?id|(patient|subject|case|sample|participant|study|record|p)_?(id|no|number)?|exam|x|row_names|"
)
USUAL_RISK = re.compile(r"(y_)?(pred(icted)?_?)?(risk|prob(a|ability)?)s?|(y_)?pred(icted|ictions?)?(_1)?")
SURVIVAL = re.compile(r"(.+_)?surv(ival)?(_?(prob(ability)?|\d.*))?")


class PredictionTable:
    """Read its columns with `risks` and `score`, in the file's order. Then `finish` refuses, or gives the notes."""

    def __init__(self, source: InputFile, index: SubjectIndex, is_own: Callable[[str], object], form: str) -> None:
        """`is_own` tells the kind's headings of predictions, which include risk. `form` words that for people."""

        def is_exact(found: list[str]) -> bool:
            return "id" in found and any(map(is_own, found))

        def is_header(found: list[str]) -> bool:
            values = [each for each in found if is_own(each) or USUAL_RISK.fullmatch(each) or SURVIVAL.fullmatch(each)]
            return bool(values) and any(USUAL_ID.fullmatch(each) for each in found if each not in values)

        self._archive = Archive(source, FILE, index.allowance)
        grid = read_rows(self._archive.required(), index.allowance, lambda row: is_header(heading_keys(row)))
        if any(is_exact(heading_keys(grid.row(row))) for row in range(min(len(grid), TOP_ROWS))):
            self.table = table = table_in(grid, is_exact, form)
        else:
            self.table = table = _without_headings(grid, index) or table_in(grid, is_header, form)
        self.is_guessed = not any(map(is_own, table.file_headings)) or table.rows is grid  # that it holds risks
        if not any(map(is_own, table.headings)):
            _name_the_risk(table)
        if "id" not in table.headings:
            _name_the_id(table, index)
        subjects = find_names(table, table["id"], index, "id", "Use the ids in the round's latest template.")
        self.order = index_order(subjects, index, table.faults)  # the file's row for each subject
        self._used, self._percents = ["id"], 0

    def risks(self, column: Column, advice: str = "") -> Floats:
        values = within(self._values(column), 1, self.table.notes)
        column.fault("negative risks", values < 0, f"A risk is a probability from 0 to 1. {advice}".strip())
        column.fault(
            "risks above 1, which look like percentages",
            values > 1,
            f"A risk is a probability from 0 to 1: write 1.5% or 0.015. {advice}".strip(),
        )
        return values

    def score(self, column: Column) -> Floats:
        check_thousands(column)
        return self._values(column)

    def finish(self, summaries: Callable[[], Iterable[str]]) -> tuple[str, ...]:
        """`summaries` is called only if nothing is wrong."""
        table = self.table
        table.faults.refuse_if_any()
        table.note_ignored(*self._used)
        return (
            f"Read {pluralised(len(table), 'row')} from {table.rows.name}.",
            *summaries(),
            *table.notes,
            *receipt.percent_signs(self._percents, "1.5% is 0.015"),
            *self._archive.notes(FILE),
        )

    def _values(self, column: Column) -> Floats:
        numbers = read_numbers(column, percent_power=-2)
        self._used.append(column.name)
        self._percents += int(np.count_nonzero(numbers.percents))
        return numbers.values


def _without_headings(grid: Rows, index: SubjectIndex) -> Table | None:
    """Two columns, if the very first line has one of the round's ids and then a number."""
    if not len(grid) or grid.widths[0] != 2 or grid.has_row_names:
        return None
    first = as_cells(grid.row(0))
    is_id = any(known.find_names(first[:1])[0][0] >= 0 for known in filter(None, (index, index.other)))
    if not (is_id and matching(first[1:], r"^[-+−]?[.,]?\d")[0]):
        return None
    table = Table(grid, ["id", "risk"])
    table.notes.append("Found no headings, and took the first column for the id and the second for the risk.")
    return table


def _name_the_risk(table: Table) -> None:
    usual = [heading for heading in table.others() if USUAL_RISK.fullmatch(heading)]
    if len(usual) > 1:
        raise Refusal(f"{table.rows.name}: more than one column could hold the risk: {listed(usual)}. Head it risk.")
    if not usual:
        survival = next(heading for heading in table.headings if SURVIVAL.fullmatch(heading))
        raise Refusal(
            f"{table.rows.name}: the column {quoted(survival)} seems to hold the chance of no outcome. "
            "Give the chance of the outcome, risk = 1 − survival, and head it risk."
        )
    table.notes.append(f"Took the column {quoted(usual[0])} for the risk.")
    table.rename({usual[0]: "risk"})


def _name_the_id(table: Table, index: SubjectIndex) -> None:
    """Of the columns with a usual name, the one that holds the round's ids. Failing those, R's row names."""
    named = [place for place, heading in enumerate(table.headings) if heading and USUAL_ID.fullmatch(heading)]
    unnamed = [table.headings.index("")] if "" in table.headings else []
    readings = {place: index.find_names(table.rows.column(place))[0] for place in named + unnamed}
    fitting = [place for place, found in readings.items() if (found >= 0).mean() > 0.5]
    fitting = [place for place in fitting if not _is_row_numbers(table, place)] or fitting
    place, *others = fitting or list(readings)[:1]
    if rivals := [other for other in others if not np.array_equal(readings[other], readings[place])]:
        both = [_called(table, each) for each in (place, rivals[0])]
        raise Refusal(f"{table.rows.name}: both {' and '.join(both)} could hold the ids. Head the right one id.")
    if _is_row_numbers(table, place):
        raise Refusal(
            f"{table.rows.name}: {_called(table, place)} counts the rows, so it could be either row numbers or the "
            "ids. Head the column of ids id."
        )
    table.notes.append(f"Took {_called(table, place)} for the id.")
    table.headings[place] = "id"


def _is_row_numbers(table: Table, place: int) -> bool:
    """As pandas and R write them. R calls such a column X when it reads it back."""
    numbers = parse_numbers(table.at(place), None).values
    return table.headings[place] in ("", "x") and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _called(table: Table, place: int) -> str:
    return f"the column {quoted(table.headings[place])}" if table.headings[place] else "the column without a heading"
