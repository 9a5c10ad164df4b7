"""A marker sorted once, for every estimator to share."""

from copy import copy
from typing import Self

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.sample import Counts

LARGEST = 1e300  # beyond it, the distance between two markers could overflow


class Ordering:
    """With sampling weights, quantiles are those of the cohort in which each row stands for so many subjects."""

    def __init__(self, marker: Floats, weight: Floats | None = None) -> None:
        self.marker = marker
        order = np.argsort(marker)
        self.sorted = marker[order]
        is_new = np.append(True, self.sorted[1:] != self.sorted[:-1])
        self.sorted = self.sorted.clip(-LARGEST, LARGEST)  # for the smoothers; ranks come from the exact values
        self.distinct = self.sorted[is_new]
        self.firsts = np.flatnonzero(is_new)  # where each distinct value starts in `sorted`
        self.sorted_rank = np.cumsum(is_new) - 1
        # Ties by subject, so that sums run in one order everywhere. A stable sort takes three times as long.
        self.order: Integers = np.sort(self.sorted_rank * len(marker) + order) % len(marker)
        self._weigh(None if weight is None else weight[self.order])

    def _weigh(self, sorted_weight: Floats | None) -> None:
        self.is_weighted = sorted_weight is not None
        self.sorted_weight = np.ones(len(self.order)) if sorted_weight is None else sorted_weight
        self.weight_up_to = np.cumsum(self.sorted_weight)  # each subject's own included

    def with_weights(self, sorted_weight: Floats) -> Self:
        other = copy(self)
        other._weigh(sorted_weight)
        return other

    def arrange(self, counts: Counts) -> Counts:
        """In the order of the marker. Sums over them then stay in the cache, which repays the copy."""
        return counts.take(self.order)

    def at(self, below: Floats) -> Floats:
        """The marker that has so many subjects, or so much weight, under it."""
        place = np.searchsorted(self.weight_up_to, below, "right") if self.is_weighted else below.astype(np.int64)
        return self.sorted.take(place, mode="clip")

    def quantiles(self, numerators: Integers, denominator: int) -> Floats:
        """R's default quantiles. Dividing with a remainder keeps one that falls on a subject exactly there."""
        below, rest = np.divmod((self.weight_up_to[-1] - 1) * numerators, denominator)
        low, high = self.at(below), self.at(below + (rest > 0))
        return np.asarray(low + (high - low) * (rest / denominator))

    def below(self, points: Floats) -> Integers:
        """How many subjects lie under each point."""
        return np.searchsorted(self.sorted, points)
