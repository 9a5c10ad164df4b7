"""A round's ids: all that a reader of predictions may know about the truth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoring.arrays import Booleans, Integers
from scoring.reading.cells import Cells, as_cells, positions
from scoring.reading.limits import CsvLimits, allowance
from scoring.reading.template import unguarded
from scoring.reading.wording import quoted


@dataclass(frozen=True, eq=False)
class SubjectIndex:
    """Look-ups are built on first use and never change, so threads can share one.

    A name is an entry of the first column: a subject's id, or one that several rows share, such as an exam's.
    """

    ids: pd.DataFrame
    other_rounds: pd.DataFrame | None = None

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def other(self) -> "SubjectIndex | None":
        return None if self.other_rounds is None else SubjectIndex(self.other_rounds)

    @cached_property
    def name_of_row(self) -> Integers:
        """Each row's place among the names."""
        return np.asarray(self._encoded.indices, np.int64)

    @property
    def allowance(self) -> CsvLimits:
        """Fits another round's file too, so that sending that one is refused for the right reason."""
        return allowance(max(len(self), len(self.other or ())))

    def find_names(self, cells: Cells) -> tuple[Integers, Booleans]:
        """Each cell's place among the names or -1, and whether it took undoing a spreadsheet's changes."""
        follows_template = cells.equals(self._first_column)
        found = self.name_of_row.copy() if follows_template else positions(cells, self._names)
        inexact = found < 0
        if inexact.any():
            forms, owners = self._short_forms
            found[inexact] = owners[positions(_short_form(unguarded(cells.filter(inexact))), forms)]
        return found, inexact & (found >= 0)

    def describe(self, row: int) -> str:
        return " ".join([quoted(self.ids.iloc[row].iloc[0]), *self.ids.iloc[row].iloc[1:]])

    @cached_property
    def _first_column(self) -> Cells:
        return as_cells(self.ids.iloc[:, 0].to_numpy())

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self._first_column.dictionary_encode()

    @property
    def _names(self) -> Cells:
        return self._encoded.dictionary

    @cached_property
    def _short_forms(self) -> tuple[Cells, Integers]:
        """The distinct short forms and the one name that has each, or -1. A last -1 answers for no form."""
        unpadded = pc.replace_substring_regex(self._names, r"^0+(\d+(\.0+)?)$", r"\1")
        encoded = _short_form(unpadded).dictionary_encode()
        forms = np.asarray(encoded.indices)
        owners = np.full(len(encoded.dictionary) + 1, -1)
        owners[forms] = np.where(np.bincount(forms)[forms] == 1, np.arange(len(forms)), -1)
        return encoded.dictionary, owners


def _short_form(names: Cells) -> Cells:
    """Leading zeros stay: spreadsheets drop them but never add any, so exam 017 is not exam 000017."""
    return pc.utf8_normalize(pc.replace_substring_regex(names, r"^(\d+)[.,]0+$", r"\1"), "NFC")
