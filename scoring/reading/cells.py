"""Columns of text are Arrow arrays, which hold millions of cells without a Python object for each."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.arrays import Booleans, Integers

Cells: TypeAlias = pa.StringArray


def as_cells(values: Iterable[str]) -> Cells:
    return pa.array(values, pa.string())


def flags(mask: pa.BooleanArray) -> Booleans:
    return np.asarray(mask, dtype=np.bool_)


def filled(cells: Cells) -> Booleans:
    return np.asarray(pc.binary_length(cells)) > 0


def matching(cells: Cells, pattern: str) -> Booleans:
    return flags(pc.match_substring_regex(cells, pattern))


def positions(cells: Cells, among: Cells) -> Integers:
    """Where each cell is found, or -1."""
    if len(among) > 1000 > len(cells):  # Arrow would make a table of all the others, to look up a few
        present = np.flatnonzero(flags(pc.is_in(among, cells)))
        return np.append(present, -1).take(np.asarray(pc.index_in(cells, among.take(present)).fill_null(-1)))
    return np.array(pc.index_in(cells, among).fill_null(-1), dtype=np.int64)


def word_positions(cells: Cells, words: Iterable[str]) -> Integers:
    """The same for a few lower-case words, which the cells may spell in any case."""
    return positions(pc.ascii_lower(cells), as_cells(list(words)))


def rewritten(cells: Cells, where: Booleans, rewrite: Callable[[Cells], Cells]) -> Cells:
    return pc.replace_with_mask(cells, where, rewrite(cells.filter(where))) if where.any() else cells
