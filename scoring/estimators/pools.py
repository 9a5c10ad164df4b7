"""Pools of subjects with neighbouring predictions. A published curve depends on their totals alone.

The one rule: each pool's totals are shared out among its subjects by their predictions, and the curves are those
of that imputed cohort. With risks r, subject i of a pool gets the share rᵢ/Σr of its cases and (1 − rᵢ)/Σ(1 − r)
of its controls. With any other marker the shares are equal.
"""

import math
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.nodes import Nodes
from scoring.estimators.ordering import Ordering
from scoring.estimators.recalibration import CLIP
from scoring.estimators.sample import Counts
from scoring.estimators.sums import SubjectValues, add_rows, tally, weigh

FEWEST_SUBJECTS = 10
FEWEST_OF_RARER_CLASS = 5  # expected in a pool
NO_CUTS = np.zeros(0, np.int64)


def least_pool_size(subjects: int, cases: int, controls: int) -> int:
    return max(FEWEST_SUBJECTS, math.ceil(FEWEST_OF_RARER_CLASS * subjects / min(cases, controls)))


def pool_bounds(ordering: Ordering, least: int, most: int) -> Integers:
    """From 0 to n, as numbers of subjects below. A tie is never split.

    Pools are smaller towards both ends of the ranking, where the curves bend most: they aim at Chebyshev's spacing.
    """
    n, bounds = len(ordering.order), [0]
    for aim in n * (1 - np.cos(np.pi * np.arange(1, most) / most)) / 2:
        lowest, highest = bounds[-1] + least, n - least
        first, last = np.searchsorted(ordering.firsts, [lowest, highest + 1])
        if first >= last:
            break
        bounds.append(int(ordering.firsts[np.searchsorted(ordering.firsts, aim).clip(first, last - 1)]))
    return np.array([*bounds, n])


class Share(NamedTuple):
    """How one kind of total is shared out among the pieces."""

    pool: Integers  # of each piece
    of_pool: Floats  # pieces x 3: a piece's share of its pool, at each of its three nodes
    node: Integers  # those nodes, flattened
    nodes: int

    def by_piece(self, totals: Floats) -> Floats:
        return np.asarray(totals[self.pool] * self.of_pool.sum(axis=1, keepdims=True))

    def by_node(self, totals: Floats) -> Floats:
        shared = totals[self.pool, None, :] * self.of_pool[:, :, None]
        return add_rows(shared.reshape(-1, totals.shape[1]), self.node, self.nodes)


class Pools:
    """A piece is a run of subjects in one pool and one bin of the nodes, which no other `cuts` divide."""

    def __init__(
        self, ordering: Ordering, cohort: Cohort, nodes: Nodes, most: int, by_risk: bool, cuts: Integers = NO_CUTS
    ) -> None:
        n = len(cohort)
        self.least = least_pool_size(n, int(cohort.is_case.sum()), int(cohort.is_control.sum()))
        bounds = pool_bounds(ordering, self.least, most)
        self.count = len(bounds) - 1
        sorted_pool = np.repeat(np.arange(self.count), np.diff(bounds))
        self.piece_starts = np.unique(np.concatenate([bounds, nodes.bin_starts, cuts]))[:-1]
        piece_pool = sorted_pool[self.piece_starts]
        piece_nodes = (3 * nodes.sorted_bin[self.piece_starts, None] + np.arange(3)).ravel()

        def share(weight: Floats) -> Share:
            by_piece = np.add.reduceat(weight[:, None] * nodes.sorted_shares, self.piece_starts)
            by_pool = np.add.reduceat(weight, bounds[:-1])
            return Share(piece_pool, by_piece / by_pool[piece_pool, None], piece_nodes, len(nodes.at))

        self.subjects = self.cases = self.controls = share(np.ones(n))
        if by_risk:
            risk = ordering.sorted.clip(CLIP, 1 - CLIP)
            self.cases, self.controls = share(risk), share(1 - risk)

        # Most subjects share one weight, so counting them is enough. The rest are weighed one by one.
        common = cohort.censoring.common
        self._common, self._others = np.flatnonzero(common), np.flatnonzero(~common)
        pool = np.empty(n, np.int64)
        pool[ordering.order] = sorted_pool
        self._pool_and_common = 2 * pool + common
        self._others_pool = pool[self._others]
        self._others_pool_and_class = 2 * self._others_pool + cohort.case_class[self._others]

    def totals(self, block: Block) -> "Totals":
        counts, ipc = block.counts.take(self._others, axis=0), block.weights.ipc
        drawn = tally(block.counts, self._pool_and_common, 2 * self.count)
        common = drawn[1::2]
        by_class = weigh(
            counts, ipc.take(self._others), np.ones(len(counts)), self._others_pool_and_class, 2 * self.count
        )
        controls = by_class[::2] + common * ipc.shared_by(self._common)
        return Totals(drawn[::2] + common, controls, by_class[1::2], common, counts)

    def total_of(self, table: SubjectValues, totals: "Totals") -> Floats:
        """Pools x resamples: Σ count x the table's value."""
        ones = np.ones(len(self._others))
        others = weigh(totals.other_counts, table.take(self._others), ones, self._others_pool, self.count)
        return others + totals.common * table.shared_by(self._common)


class Totals(NamedTuple):
    """Pools x resamples."""

    subjects: Floats  # counts
    controls: Floats  # weights
    cases: Floats
    common: Floats  # counts of those who share one weight
    other_counts: Counts  # the others, one by one
