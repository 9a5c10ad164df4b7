"""The rows of a CSV that hold anything, before their columns have a meaning."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from scoring.arrays import Integers
from scoring.reading.cells import Cells, filled
from scoring.reading.fields import split_fields
from scoring.reading.input_file import InputFile
from scoring.reading.limits import COLUMNS, TOP_ROWS, CsvLimits, check_shape
from scoring.reading.row_errors import RowErrors
from scoring.reading.size_checks import SEPARATORS, top_lines
from scoring.reading.text import plain_lines
from scoring.reading.wording import printable, quoted

RowTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Rows:
    name: str
    separator: str
    fields: Cells
    starts: Integers  # by row: the index of its first field,
    widths: Integers  # its number of fields without the empty ones at the end,
    lines: Integers  # and its line in the file
    starts_quoted: bool = False

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def has_row_names(self) -> bool:
        """R's write.table gives them no heading, so every row has a field more than the first line.

        Decimal commas can do that too, but R then puts the headings in quotes.
        """
        is_wider = len(self) > 1 and self.widths[1:].max() == self.widths[1] == self.widths[0] + 1
        return bool(is_wider and (self.starts_quoted or self.separator != ","))

    def row(self, index: int) -> list[str]:
        return list(self.fields.slice(self.starts[index], min(self.widths[index], COLUMNS)).to_pylist())

    def column(self, index: int) -> Cells:
        return self.fields.take(pa.array(self.starts + index, mask=self.widths <= index)).fill_null("")

    def below(self, row: int) -> Self:
        rest = slice(row + 1, None)
        return replace(self, starts=self.starts[rest], widths=self.widths[rest], lines=self.lines[rest])

    def check_width(self, width: int, faults: RowErrors) -> None:
        faults.add(
            f"too many fields (more than {width})",
            self.widths > width,
            lambda row: quoted(self.separator.join(self.row(row))),
            "Give every column a heading (R: row.names=FALSE), write decimals with a point, "
            "and put quotes around text that holds the separator.",
        )


def read_rows(source: InputFile, allowance: CsvLimits, is_expected: RowTest) -> Rows:
    """The separator is the one that yields an expected row, since titles and decimals hold commas too."""
    name = printable(source.name)
    text = plain_lines(name, source.data, allowance)
    if hint := re.match(rb'"?sep=[,;\t]"?[,;\t]*(?=\n)', text):  # a line that only Excel is meant to read
        text = text[hint.end() :]
    separator = _separator(text, is_expected)
    if separator == " ":  # the early check does not count spaces
        check_shape(name, 1, text.count(b" ") + text.count(b"\n"), allowance)
    fields, starts, lines = split_fields(name, text, separator)
    filled_ends = np.arange(1, len(fields) + 1, dtype=np.int32) * filled(fields)
    widths = np.maximum.reduceat(filled_ends, starts) - starts
    kept = widths > 0
    # The meter cannot see past a line break in quotes.
    check_shape(name, widths[kept][:TOP_ROWS].max(initial=0), kept.sum(), allowance)
    return Rows(name, separator, fields, starts[kept], widths[kept], lines[kept], text.startswith(b'"'))


def _separator(text: bytes, is_expected: RowTest) -> str:
    top = [line.decode() for line in top_lines(text)]
    for line in top:
        for separator in SEPARATORS:
            row = [field.strip().strip('"').strip() for field in line.split(separator, COLUMNS)]
            if len(row) > 1 and is_expected(row):
                return separator
    # Spaces, as R's write.table has them, only where nothing else separates. Text in quotes may hold anything.
    bare = [re.sub(r'(?:^[^" ]*"|"[^"]*")', "", line) for line in top]
    for separator in ";\t":  # beside decimal commas, which may be as many
        if len(top) > 1 and all(separator in line for line in bare[1:]):
            return separator
    commonest = max(SEPARATORS, key=lambda separator: sum(line.count(separator) for line in top))
    is_spaced = all(" " in line for line in bare[1:]) and not any(commonest in line for line in bare)
    return " " if is_spaced and len(top) > 1 else commonest
