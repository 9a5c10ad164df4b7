"""risk.csv: a table with a row for each id, and one or more columns of predictions."""

from collections.abc import Callable, Iterable

import numpy as np

from scoring.arrays import Floats
from scoring.reading import receipt
from scoring.reading.archive import Archive
from scoring.reading.input_file import InputFile
from scoring.reading.numbers import check_thousands, read_numbers
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.subjects import find_names, index_order
from scoring.reading.table import Column, read_table
from scoring.reading.wording import counted

FILE = "risk.csv"


class PredictionTable:
    """Read its columns with `risks` and `score`, in the file's order. Then `finish` refuses, or gives the notes."""

    def __init__(
        self, source: InputFile, index: SubjectIndex, is_prediction: Callable[[str], object], form: str
    ) -> None:
        """`is_prediction` tells the kind's headings, and `form` words that for people."""
        self._archive = Archive(source, FILE, index.allowance)
        self.table = table = read_table(
            self._archive.required(),
            index.allowance,
            lambda found: "id" in found and any(map(is_prediction, found)),
            form,
        )
        subjects = find_names(table, table["id"], index, "id", "Use the ids in the round's latest template.")
        self.order = index_order(subjects, index, table.faults)  # the file's row for each subject
        self._used, self._percents = ["id"], 0

    def risks(self, column: Column, advice: str = "") -> Floats:
        values = self._values(column)
        column.fault("negative risks", values < 0, "A risk is a probability from 0 to 1.")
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
            f"Read {counted(len(table), 'row')} from {table.rows.name}.",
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
