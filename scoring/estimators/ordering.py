"""A marker sorted once, for every estimator to share."""

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.sample import Counts

LARGEST = 1e300  # beyond it, the distance between two markers could overflow


class Ordering:
    def __init__(self, marker: Floats) -> None:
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
        self.rank = np.empty(len(marker), np.int64)  # each subject's place among the distinct values
        self.rank[self.order] = self.sorted_rank

    def arrange(self, counts: Counts) -> Counts:
        """In the order of the marker. Sums over them then stay in the cache, which repays the copy."""
        return counts.take(self.order, axis=0)

    def quantiles(self, numerators: Integers, denominator: int) -> Floats:
        """R's default quantiles. Whole-number arithmetic keeps one that falls on a subject exactly there."""
        below, rest = np.divmod((len(self.sorted) - 1) * numerators, denominator)
        low, high = self.sorted[below], self.sorted[below + (rest > 0)]
        return np.asarray(low + (high - low) * (rest / denominator))

    def below(self, points: Floats) -> Integers:
        """How many subjects lie under each point."""
        return np.searchsorted(self.sorted, points)
