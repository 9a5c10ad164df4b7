"""Uno's concordance truncated at the horizon (Uno et al. 2011), with competing events (Wolbers et al. 2014)."""

import numpy as np

from scoring.data import Flags, Floats, Integers
from scoring.engine.censoring import Weights
from scoring.engine.compiled import compiled
from scoring.engine.ordering import Ordering
from scoring.engine.resamples import Counts
from scoring.engine.sums import ZERO, Table
from scoring.outcomes import CENSORED, COMPETING, EVENT_FREE, Outcomes


class Pairing:
    """Two walks through time. A step i ≥ 0 adds subject i to a pool; ~i pairs case i with that pool."""

    def __init__(self, outcomes: Outcomes) -> None:
        time, status = outcomes.time, outcomes.status
        self.is_case = outcomes.is_case
        cases, ended = np.flatnonzero(self.is_case), np.flatnonzero(status != EVENT_FREE)
        # Backwards. A case meets those censored at its own time, but not the events at that time.
        turn = np.append(np.where(status[ended] == CENSORED, 0, 2), np.ones(len(cases), int))
        order = np.lexsort((turn, -np.append(time[ended], time[cases])))
        self.event_free = np.flatnonzero(status == EVENT_FREE)
        self.outlasting = np.append(ended, ~cases)[order]
        # Forwards. A case meets the competing events up to and at its own time.
        competing = np.flatnonzero(status == COMPETING)
        order = np.argsort(np.append(time[competing], time[cases]), kind="stable")
        self.competing = np.append(competing, ~cases)[order] if len(competing) else competing


class Concordance:
    """Higher markers mean earlier events; tied markers count one half."""

    def __init__(self, ordering: Ordering, pairing: Pairing) -> None:
        self._pairing = pairing
        self._everyone = _levels(ordering, pairing.is_case, np.arange(len(ordering.marker)))
        self._competing = _levels(ordering, pairing.is_case, pairing.competing[pairing.competing >= 0])

    def __call__(self, counts: Counts, weights: Weights) -> Floats:
        pairing, ipc = self._pairing, weights.ipc
        ones, nobody = Table.ones(len(counts)), pairing.event_free[:0]
        sums = _pair(counts, nobody, pairing.competing, ipc, ones, ipc, *self._competing)
        for of_case, of_other in weights.outlasting():
            sums += _pair(counts, pairing.event_free, pairing.outlasting, ipc, of_case, of_other, *self._everyone)
        return np.asarray(sums[0] / sums[1]).clip(0, 1)


def _levels(ordering: Ordering, is_case: Flags, pool: Integers) -> tuple[Integers, Integers]:
    """Each subject's level, and the number of its tie with a case (0 for none).

    Cases with no member of the pool between them share a level, which keeps the tree small.
    """
    cases, members = (np.bincount(ordering.rank[part], minlength=len(ordering.distinct)) for part in (is_case, pool))
    below = np.cumsum(members) - members
    level = np.searchsorted(np.unique(below[cases > 0]), below, "right")
    tied = (cases > 0) & (members > 0) & (np.diff(ordering.firsts, append=len(is_case)) > 1)
    return level[ordering.rank], np.where(tied, np.cumsum(tied, dtype=np.int64), 0)[ordering.rank]


@compiled
def _pair(
    counts: Counts,
    initial: Integers,
    steps: Integers,
    ipc: Table,
    of_case: Table,
    of_other: Table,
    level: Integers,
    tie: Integers,
) -> Floats:
    """The weight of the concordant pairs, and of all pairs. The pool is a Fenwick tree over the levels."""
    width = counts.shape[1]
    sums = np.zeros((2, width))
    if len(steps) == 0:
        return sums
    row, values = of_other
    levels = level.max()
    tree, ties = np.zeros((levels + 2, width)), np.zeros((tie.max() + 1, width))
    pool, mass = np.zeros(width), np.empty(width)
    for i in initial:  # most of the cohort: add them plainly, and build the tree afterwards
        r, k, t = row[i], level[i], tie[i]
        if r != ZERO:
            for b in range(width):
                tree[k + 1, b] += counts[i, b] * values[r, b]
            if t:
                for b in range(width):
                    ties[t, b] += counts[i, b] * values[r, b]
    for k in range(1, levels + 2):
        for b in range(width):
            pool[b] += tree[k, b]
    for k in range(1, levels + 1):
        parent = k + (k & -k)
        if parent <= levels:
            for b in range(width):
                mass[b] = tree[k, b]
            for b in range(width):
                tree[parent, b] += mass[b]
    for step in steps:
        if step < 0:
            i = ~step
            k, t, own, other = level[i], tie[i], ipc.row[i], of_case.row[i]
            for b in range(width):
                mass[b] = 0.5 * ties[t, b]
            while k > 0:
                for b in range(width):
                    mass[b] += tree[k, b]
                k -= k & -k
            for b in range(width):
                weight = counts[i, b] * ipc.values[own, b] * of_case.values[other, b]
                sums[0, b] += weight * mass[b]
                sums[1, b] += weight * pool[b]
        elif row[step] != ZERO:
            r, k, t = row[step], level[step], tie[step]
            for b in range(width):
                mass[b] = counts[step, b] * values[r, b]
                pool[b] += mass[b]
            if t:
                for b in range(width):
                    ties[t, b] += mass[b]
            k += 1
            while k <= levels:
                for b in range(width):
                    tree[k, b] += mass[b]
                k += k & -k
    return sums
