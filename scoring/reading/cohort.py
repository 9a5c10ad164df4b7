"""What the truth files and templates of both kinds share: ids, codes and covariates."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from scoring.data import Floats, Integers, Truth
from scoring.reading.cells import Cells, as_cells, filled, rewritten, word_positions
from scoring.reading.limits import LARGEST
from scoring.reading.numbers import MISSING, fault_ambiguous, parse_numbers, read_numbers
from scoring.reading.source import Source
from scoring.reading.subjects import check_repeats
from scoring.reading.table import Column, Table, read_table

WORDS = {"false": "0", "true": "1", "no": "0", "yes": "1"}
LARGEST_CODE = 999_999_999


def read_cohort(source: Source, *headings: str) -> Table:
    return read_table(source, LARGEST, lambda found: set(headings) <= set(found), ", ".join(headings))


def sorted_ids(table: Table, *columns: Column) -> tuple[pd.DataFrame, Integers]:
    """The ids in code point order, and the file's row for each."""
    named = filled(columns[0].cells)
    columns[0].fault(f"rows without an {columns[0].name}", ~named, "Fill it in, or remove the row.")
    # No cell holds a NUL, and it sorts first, so the joined key sorts as its parts do.
    keys = pc.binary_join_element_wise(*(column.cells for column in columns), "\0")
    subjects = np.where(named, np.asarray(keys.dictionary_encode().indices), -1)
    check_repeats(subjects, table.faults, lambda row: " ".join(column.describe(row) for column in columns))
    order = np.asarray(pc.sort_indices(keys), dtype=np.int64)
    return pd.DataFrame({column.name: _text(column.cells.take(order)) for column in columns}), order


def read_codes(column: Column, largest: int, problem: str, fix: str) -> Integers:
    """Whole numbers from 0, which may be written 1.0 or TRUE."""
    words = word_positions(column.cells, WORDS)
    digits = as_cells(list(WORDS.values())).take(words[words >= 0])
    values = read_numbers(replace(column, cells=rewritten(column.cells, words >= 0, lambda _: digits))).values
    valid = (values >= 0) & (values <= largest) & (values == np.floor(values))
    column.fault(problem, ~valid & ~np.isnan(values), fix)
    return np.where(valid, values, 0).astype(np.int64)


def read_binary(column: Column) -> Integers:
    return read_codes(column, 1, "values other than 0 and 1", "Write 1 for yes and 0 for no.")


def assemble_truth(table: Table, ids: list[Column], time: Floats, event: Integers, *outcomes: str) -> Truth:
    """Adds `primary` and the covariates, which are all other named columns, and sorts by id."""
    frame, order = sorted_ids(table, *ids)
    primary = read_binary(table["primary"]) == 1 if "primary" in table.headings else np.ones(len(table), bool)
    names = table.others(*(column.name for column in ids), *outcomes, "primary")
    covariates = {name: _covariate(table[name])[order] for name in names}
    table.faults.refuse_if_any()
    return Truth(frame, time[order], event[order], primary[order], pd.DataFrame(covariates, frame.index))


def _covariate(column: Column) -> np.ndarray:
    numbers = parse_numbers(column, percent_power=0)
    if (word_positions(column.cells.filter(~np.isfinite(numbers.values)), MISSING) < 0).any():
        return _text(column.cells)
    fault_ambiguous(column, numbers)
    return numbers.values


def _text(cells: Cells) -> np.ndarray:
    return np.asarray(cells, dtype=object)
