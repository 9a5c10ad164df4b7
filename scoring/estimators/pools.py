"""Pools of subjects with neighbouring predictions. A published curve depends on their totals alone.

The one rule: each pool's totals are shared out among its subjects by their predictions, and the curves are those
of that imputed cohort. With risks r, subject i of a pool gets the share rᵢ/Σr of its cases and (1 − rᵢ)/Σ(1 − r)
of its controls. With any other marker the shares are equal.

A sampling weight often tells the outcome, so it is shared out too, equally. Grids and bandwidths then come from those.
"""

import math
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.nodes import Nodes
from scoring.estimators.ordering import Ordering
from scoring.estimators.recalibration import CLIP
from scoring.estimators.sample import Clusters, Counts
from scoring.estimators.sums import Classes, SubjectValues, tally, weigh

FEWEST_PEOPLE = 10
FEWEST_OF_RARER_CLASS = 5  # expected in a pool
NO_CUTS = np.zeros(0, np.int64)


def least_pool_size(people: int, cases: int, controls: int) -> int:
    return max(FEWEST_PEOPLE, math.ceil(FEWEST_OF_RARER_CLASS * people / min(cases, controls)))


def pool_bounds(ordering: Ordering, least: int, most: int, clusters: Clusters | None = None) -> Integers:
    """From 0 to n, as numbers of subjects below. A tie is never split, and each pool has rows of `least` people.

    Pools are smaller towards both ends of the ranking, where the curves bend most: they aim at Chebyshev's spacing.
    """
    n, bounds = len(ordering.order), [0]
    person = clusters.of_row[ordering.order] if clusters else None

    def rows_needed(walk: slice) -> int:
        return least if person is None else _rows_with(least, person[walk])

    highest = n - rows_needed(slice(None, None, -1))
    for aim in n * (1 - np.cos(np.pi * np.arange(1, most) / most)) / 2:
        lowest = bounds[-1] + rows_needed(slice(bounds[-1], None))
        first, last = np.searchsorted(ordering.firsts, [lowest, highest + 1])
        if first >= last:
            break
        bounds.append(int(ordering.firsts[np.searchsorted(ordering.firsts, aim).clip(first, last - 1)]))
    return np.array([*bounds, n])


def _rows_with(people: int, person: Integers) -> int:
    """How many rows it takes to meet so many people: all of them, if there are fewer."""
    rows = people
    while len(firsts := np.unique(person[:rows], return_index=True)[1]) < people:
        if rows >= len(person):
            return len(person)
        rows *= 2
    return int(np.sort(firsts)[people - 1]) + 1


class Totals(NamedTuple):
    """Pools x resamples."""

    subjects: Floats  # counts
    controls: Floats  # weights
    cases: Floats
    common: Floats  # counts of those who share one weight


class Pools:
    def __init__(self, ordering: Ordering, cohort: Cohort, most: int) -> None:
        sample = cohort.sample
        self.least = least_pool_size(sample.people(), sample.people(cohort.is_case), sample.people(cohort.is_control))
        self.bounds = pool_bounds(ordering, self.least, most, sample.clusters)
        self.count = len(self.bounds) - 1
        sizes = np.diff(self.bounds)
        self.ordering = ordering  # of the imputed cohort
        if ordering.is_weighted:
            mean_weight = np.add.reduceat(ordering.sorted_weight, self.bounds[:-1]) / sizes
            self.ordering = ordering.with_weights(np.repeat(mean_weight, sizes))

        # Most subjects share one censoring weight, so counting them is enough. The rest are weighed one by one.
        common = cohort.censoring.common
        pool = np.empty(len(cohort), np.int64)
        pool[ordering.order] = np.repeat(np.arange(self.count), sizes)
        self._common, self._others = (Classes.of(pool, self.count, among) for among in (common, ~common))
        self._others_by_class = Classes.of(2 * pool + cohort.case_class, 2 * self.count, ~common)

    def totals(self, block: Block) -> Totals:
        counts, ipc = block.counts, block.weights.ipc
        common, by_class = tally(counts, self._common), weigh(counts, ipc, self._others_by_class)
        controls = by_class[::2] + common * ipc.shared_by(self._common.subjects)
        return Totals(tally(counts, self._others) + common, controls, by_class[1::2], common)

    def total_of(self, counts: Counts, table: SubjectValues, totals: Totals) -> Floats:
        """Pools x resamples: Σ count x the table's value."""
        return weigh(counts, table, self._others) + totals.common * table.shared_by(self._common.subjects)


class Share(NamedTuple):
    """How one kind of total is shared out."""

    pool: Integers  # of each piece
    of_pool: Floats  # each piece's share of its pool
    of_nodes: Floats  # nodes x pools

    def by_piece(self, totals: Floats) -> Floats:
        return np.asarray(totals[self.pool] * self.of_pool[:, None])


class Shares:
    """A piece is a run of subjects in one pool and one bin of the nodes, which no other `cuts` divide."""

    def __init__(self, pools: Pools, nodes: Nodes, by_risk: bool, cuts: Integers = NO_CUTS) -> None:
        self.piece_starts = starts = np.unique(np.concatenate([pools.bounds, nodes.bin_starts, cuts]))[:-1]
        pool = np.searchsorted(pools.bounds, starts, "right") - 1
        piece_nodes = 3 * nodes.sorted_bin[starts, None] + np.arange(3)

        def share(part: Floats) -> Share:
            at_nodes = np.add.reduceat(part[:, None] * nodes.sorted_shares, starts)
            at_nodes /= np.add.reduceat(part, pools.bounds[:-1])[pool, None]
            of_nodes = np.zeros((len(nodes.at), pools.count))
            np.add.at(of_nodes, (piece_nodes, pool[:, None]), at_nodes)
            return Share(pool, at_nodes.sum(axis=1), of_nodes)

        self.subjects = self.cases = self.controls = share(np.ones(pools.bounds[-1]))
        if by_risk:
            risk = pools.ordering.sorted.clip(CLIP, 1 - CLIP)
            self.cases, self.controls = share(risk), share(1 - risk)
