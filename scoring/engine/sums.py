"""Sums over subjects, for every resample of a block at once."""

from typing import NamedTuple

import numpy as np

from scoring.data import Floats, Integers
from scoring.engine.compiled import compiled
from scoring.engine.resamples import BLOCK, Counts

ZERO = -1


class Table(NamedTuple):
    """A value per subject and resample, stored once per class: subject i has values[row[i]], or is ZERO."""

    row: Integers
    values: Floats

    @classmethod
    def ones(cls, subjects: int) -> "Table":
        return cls(np.zeros(subjects, np.int64), np.ones((1, BLOCK)))

    def take(self, subjects: Integers) -> "Table":
        return Table(self.row[subjects], self.values)

    def point(self) -> Floats:
        """Each subject's value in the block's first resample."""
        return np.where(self.row == ZERO, 0.0, self.values[self.row, 0])


@compiled
def tally(counts: Counts, target: Integers, size: int) -> Floats:
    """How many subjects each resample has in each of `size` classes."""
    sums = np.zeros((size, counts.shape[1]), np.int32)
    for i in range(len(counts)):
        t = target[i]
        for b in range(counts.shape[1]):
            sums[t, b] += counts[i, b]
    return sums.astype(np.float64)


@compiled
def weigh(counts: Counts, table: Table, factor: Floats, target: Integers, size: int) -> Floats:
    """Σ count x table x factor in each of `size` classes."""
    row, values = table
    sums = np.zeros((size, counts.shape[1]))
    for i in range(len(counts)):
        r, t, f = row[i], target[i], factor[i]
        if r != ZERO:
            for b in range(counts.shape[1]):
                sums[t, b] += counts[i, b] * values[r, b] * f
    return sums


@compiled
def add_rows(values: Floats, target: Integers, size: int) -> Floats:
    """Several times quicker than np.add.reduceat on short runs."""
    sums = np.zeros((size, values.shape[1]))
    for i in range(len(values)):
        t = target[i]
        for b in range(values.shape[1]):
            sums[t, b] += values[i, b]
    return sums


@compiled
def spread(counts: Counts, table: Table, shares: Floats, target: Integers, size: int) -> Floats:
    """As `weigh`, but each class has three rows, among which a subject's mass is shared."""
    row, values = table
    sums = np.zeros((size, 3 * BLOCK))
    for i in range(len(counts)):
        r, t = row[i], target[i]
        if r != ZERO:
            first, second, third = shares[i, 0], shares[i, 1], shares[i, 2]
            for b in range(counts.shape[1]):
                mass = counts[i, b] * values[r, b]
                sums[t, b] += mass * first
                sums[t, BLOCK + b] += mass * second
                sums[t, 2 * BLOCK + b] += mass * third
    return sums.reshape(3 * size, BLOCK)
