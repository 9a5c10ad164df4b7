"""Sums over subjects, for every resample of a block at once."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.compiled import compiled
from scoring.estimators.sample import BLOCK, Counts

ZERO = -1


class SubjectValues(NamedTuple):
    """A value per subject and resample, stored once per class: subject i has values[row[i]], or is ZERO."""

    row: Integers
    values: Floats

    @classmethod
    def ones(cls, subjects: int) -> "SubjectValues":
        return cls(np.zeros(subjects, np.int64), np.ones((1, BLOCK)))

    def take(self, subjects: Integers) -> "SubjectValues":
        return SubjectValues(self.row[subjects], self.values)

    def shared_by(self, common: Integers) -> Floats:
        """The one value that these subjects have in each resample; 0 if there are none."""
        return np.asarray(self.values[self.row[common[:1]]].sum(axis=0))

    def point(self) -> Floats:
        """Each subject's value in the block's first resample."""
        return np.where(self.row == ZERO, 0.0, self.values[self.row, 0])


@compiled
def tally(counts: Counts, target: Integers, size: int) -> Floats:
    """Σ count in each of `size` classes."""
    drawn, weight = counts
    sums = np.zeros((size, drawn.shape[1]), weight.dtype)
    for i in range(len(drawn)):
        t, s = target[i], weight[i]
        for b in range(drawn.shape[1]):
            sums[t, b] += drawn[i, b] * s
    return sums.astype(np.float64)


@compiled
def weigh(counts: Counts, table: SubjectValues, factor: Floats, target: Integers, size: int) -> Floats:
    """Σ count x table x factor in each of `size` classes."""
    (drawn, weight), (row, values) = counts, table
    sums = np.zeros((size, drawn.shape[1]))
    for i in range(len(drawn)):
        r, t, f = row[i], target[i], factor[i] * weight[i]
        if r != ZERO:
            for b in range(drawn.shape[1]):
                sums[t, b] += drawn[i, b] * values[r, b] * f
    return sums


@compiled
def dot(counts: Counts, factor: Floats) -> Floats:
    """Σ count x factor. Four subjects at a time halve the time spent on storing sums."""
    drawn, weight = counts
    sums, odd = np.zeros(drawn.shape[1]), len(drawn) % 4
    for i in range(odd):
        sums += drawn[i] * (factor[i] * weight[i])
    for i in range(odd, len(drawn), 4):
        f0, f1 = factor[i] * weight[i], factor[i + 1] * weight[i + 1]
        f2, f3 = factor[i + 2] * weight[i + 2], factor[i + 3] * weight[i + 3]
        for b in range(drawn.shape[1]):
            sums[b] += (drawn[i, b] * f0 + drawn[i + 1, b] * f1) + (drawn[i + 2, b] * f2 + drawn[i + 3, b] * f3)
    return sums


class NodeShares(NamedTuple):
    """Some subjects, each with a class of three rows and its share in each of them."""

    subjects: Integers
    places: Integers  # their rows in the counts
    target: Integers
    shares: Floats
    classes: int


@compiled
def spread(counts: Counts, table: SubjectValues, sharing: NodeShares) -> Floats:
    """As `weigh`, with three rows for each class. The table is of the sharing subjects alone."""
    (drawn, weight), (row, values) = counts, table
    _, places, target, shares, classes = sharing
    sums = np.zeros((classes, 3 * BLOCK))
    for k in range(len(places)):
        i, r, t = places[k], row[k], target[k]
        if r != ZERO:
            first, second, third = shares[k, 0] * weight[i], shares[k, 1] * weight[i], shares[k, 2] * weight[i]
            for b in range(drawn.shape[1]):
                mass = drawn[i, b] * values[r, b]
                sums[t, b] += mass * first
                sums[t, BLOCK + b] += mass * second
                sums[t, 2 * BLOCK + b] += mass * third
    return sums.reshape(3 * classes, BLOCK)
