"""Sums over subjects, for every resample of a block at once."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.compiled import compiled
from scoring.estimators.sample import Counts
from scoring.estimators.vectors import BLOCK, add_to, empty_table, load, load_ahead, store, zero_table, zeros

ZERO = -1


class SubjectValues(NamedTuple):
    """A value per subject and resample, stored once per class: subject i has values[row[i]], or is ZERO."""

    row: Integers
    values: Floats

    @classmethod
    def ones(cls, subjects: int) -> "SubjectValues":
        return cls(np.zeros(subjects, np.int64), np.ones((1, BLOCK)))

    def shared_by(self, common: Integers) -> Floats:
        """The one value that these subjects have in each resample; 0 if there are none."""
        return np.asarray(self.values[self.row[common[:1]]].sum(axis=0))

    def point(self) -> Floats:
        """Each subject's value in the block's first resample."""
        return np.where(self.row == ZERO, 0.0, self.values[self.row, 0])


class Classes(NamedTuple):
    """Some subjects, each in one of `size` classes."""

    subjects: Integers
    target: Integers
    size: int

    @classmethod
    def of(cls, target: Integers, size: int, among: Booleans | None = None) -> "Classes":
        """`target` has everyone's class."""
        subjects = np.arange(len(target)) if among is None else np.flatnonzero(among)
        return cls(subjects, target[subjects], size)


@compiled
def tally(counts: Counts, classes: Classes) -> Floats:
    """Σ count in each class."""
    (drawn, weight), (subjects, target, size) = counts, classes
    sums = zero_table(size, weight)
    for k in range(len(subjects)):
        add_to(sums, target[k], load_ahead(drawn, subjects, k) * weight[subjects[k]])
    return sums.astype(np.float64)


@compiled
def weigh(counts: Counts, table: SubjectValues, classes: Classes) -> Floats:
    """Σ count x the table's value in each class."""
    (drawn, weight), (row, values), (subjects, target, size) = counts, table, classes
    sums, rows = zero_table(size, values), row[subjects]
    for k in range(len(subjects)):
        if rows[k] != ZERO:
            add_to(sums, target[k], load(drawn, subjects[k]) * weight[subjects[k]] * load_ahead(values, rows, k))
    return sums


@compiled
def dot(counts: Counts, factor: Floats, table: SubjectValues | None = None) -> Floats:
    """Σ count x factor, and x the table's value if there is one."""
    drawn, weight = counts
    total, sums = zeros(factor), np.empty((1, BLOCK))
    for i in range(len(drawn)):
        if table is None:
            total += load(drawn, i) * (factor[i] * weight[i])
        else:  # multiplying by 0 is quicker than a branch that cannot be foreseen
            r = table.row[i]
            total += load(drawn, i) * (factor[i] * weight[i] * (r != ZERO)) * load(table.values, max(r, 0))
    store(sums, 0, total)
    return np.asarray(sums[0])


class NodeShares(NamedTuple):
    """Some subjects, bin by bin, each with its share in the bin's three nodes."""

    subjects: Integers
    places: Integers  # their rows in the counts
    shares: Floats
    bounds: Integers  # of the bins, among these subjects


@compiled
def spread(counts: Counts, sharing: NodeShares, table: SubjectValues | None = None) -> Floats:
    """As `dot` for each node, with the shares as factors."""
    (drawn, weight), (subjects, places, shares, bounds) = counts, sharing
    sums = empty_table(3 * (len(bounds) - 1), shares)
    if table is not None:
        rows = table.row[subjects]
        known = np.maximum(rows, 0)
    for j in range(len(bounds) - 1):
        first = second = third = zeros(shares)
        for k in range(bounds[j], bounds[j + 1]):
            s, mass = float(weight[places[k]]), load_ahead(drawn, places, k) * 1.0
            if table is not None:
                s, mass = s * (rows[k] != ZERO), mass * load_ahead(table.values, known, k)
            first = first + mass * (shares[k, 0] * s)
            second = second + mass * (shares[k, 1] * s)
            third = third + mass * (shares[k, 2] * s)
        store(sums, 3 * j, first)
        store(sums, 3 * j + 1, second)
        store(sums, 3 * j + 2, third)
    return sums
