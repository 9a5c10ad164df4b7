"""A CSV's columns by heading, with the faults found in them so far."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from scoring.arrays import Booleans
from scoring.reading.cells import Cells
from scoring.reading.input_file import InputFile
from scoring.reading.limits import TOP_ROWS, CsvLimits
from scoring.reading.row_errors import RowErrors
from scoring.reading.rows import Rows, read_rows
from scoring.reading.wording import listed, pluralised, printable, quoted
from scoring.refusal import Refusal

SYNONYMS = dict.fromkeys(("examid", "exam_id", "exam_number"), "exam")


@dataclass(frozen=True)
class Column:
    name: str
    cells: Cells
    separator: str
    faults: RowErrors

    def describe(self, row: int) -> str:
        return f"{printable(self.name)} {quoted(self.cells[row].as_py())}"

    def fault(self, problem: str, rows: Booleans, fix: str) -> None:
        self.faults.add(problem, rows, self.describe, fix)


class Table:
    def __init__(self, rows: Rows, headings: list[str]) -> None:
        self.rows = rows
        self.headings = headings  # "" for a column without one
        self.file_headings = tuple(headings)
        self.faults = RowErrors(rows.name, rows.lines)
        self.notes: list[str] = []
        rows.check_width(len(headings), self.faults)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, heading: str) -> Column:
        if self.headings.count(heading) > 1:
            raise Refusal(f"{self.rows.name}: more than one column is headed {quoted(heading)}. Keep only one of them.")
        return self.at(self.headings.index(heading))

    def at(self, place: int) -> Column:
        return Column(self.headings[place], self.rows.column(place), self.rows.separator, self.faults)

    def rename(self, names: dict[str, str]) -> None:
        """A column that had one of the new names is then called, say, other_time."""
        self.headings = [names.get(old) or (f"other_{old}" if old in names.values() else old) for old in self.headings]

    def heading_for(self, name: str) -> str:
        """What the column that the file calls `name` is called now."""
        key = heading_key(name)
        return self.headings[self.file_headings.index(key)] if key in self.file_headings else key

    def others(self, *used: str) -> list[str]:
        return [heading for heading in dict.fromkeys(self.headings) if heading and heading not in used]

    def note_ignored(self, *used: str) -> None:
        if others := self.others(*used):
            self.notes.append(f"Ignored {pluralised(len(others), 'other column')}: {listed(others)}.")
        if unnamed := self.headings.count(""):
            self.notes.append(f"Ignored {pluralised(unnamed, 'column')} without a heading.")


def snake_case(heading: str) -> str:
    """A percent sign stays, so that "risk (%)" is never taken for a probability."""
    key = "_".join(re.findall(r"[^\W_]+|%", unicodedata.normalize("NFKC", heading).lower()))
    return "" if re.fullmatch(r"unnamed_\d+", key) else key  # pandas' name for an index read back in


def heading_key(heading: str) -> str:
    """What a table calls the column with this heading."""
    key = snake_case(heading)
    return SYNONYMS.get(key, key)


def read_table(
    source: InputFile, allowance: CsvLimits, is_header: Callable[[list[str]], bool], form: str, or_widest: bool = False
) -> Table:
    """The rows below the first one whose headings pass `is_header`. `form` words that test for people."""
    return table_in(read_rows(source, allowance, lambda row: is_header(heading_keys(row))), is_header, form, or_widest)


def table_in(grid: Rows, is_header: Callable[[list[str]], bool], form: str, or_widest: bool = False) -> Table:
    if not len(grid):
        raise Refusal(f"{grid.name} is empty. It needs the headings {form}, then one row for each subject.")
    top = [heading_keys(grid.row(index)) for index in range(min(len(grid), TOP_ROWS))]
    if grid.has_row_names:
        top[0].insert(0, "")
    widest = max(range(len(top)), key=lambda index: len(top[index]))
    header = next((index for index, row in enumerate(top) if is_header(row)), widest if or_widest else None)
    if header is None:
        raise Refusal(
            f"{grid.name}: no line has the headings {form}; line {grid.lines[widest]} has "
            f"{listed(grid.row(widest))}. Put those headings above the rows, "
            "separated by commas, semicolons or tabs."
        )
    table = Table(grid.below(header), top[header])
    if not len(table):
        raise Refusal(f"{grid.name} has headings but no rows. Add one row for each subject.")
    if header:
        table.notes.append(f"Ignored {pluralised(header, 'line')} above the headings.")
    return table


def heading_keys(row: list[str]) -> list[str]:
    return list(map(heading_key, row))
