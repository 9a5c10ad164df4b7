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
        has_case = np.zeros(len(ordering.distinct), bool)
        has_case[ordering.rank[pairing.is_case]] = True
        self._tied = has_case[ordering.rank]
        self._level = np.cumsum(has_case)[ordering.rank]  # distinct case markers at or below the subject's
        self._levels = int(has_case.sum())

    def __call__(self, counts: Counts, weights: Weights) -> Floats:
        pairing, marker = self._pairing, (self._level, self._tied, self._levels)
        ones, nobody = Table.ones(len(counts)), pairing.event_free[:0]
        sums = _pair(counts, nobody, pairing.competing, weights.ipc, ones, weights.ipc, *marker)
        for of_case, of_other in weights.outlasting():
            sums += _pair(counts, pairing.event_free, pairing.outlasting, weights.ipc, of_case, of_other, *marker)
        return np.asarray(sums[0] / sums[1]).clip(0, 1)


@compiled
def _pair(
    counts: Counts,
    initial: Integers,
    steps: Integers,
    ipc: Table,
    of_case: Table,
    of_other: Table,
    level: Integers,
    tied: Flags,
    levels: int,
) -> Floats:
    """The weight of the concordant pairs, and of all pairs. The pool is a Fenwick tree over the levels."""
    width = counts.shape[1]
    sums = np.zeros((2, width))
    if len(steps) == 0:
        return sums
    row, values = of_other
    tree, ties = np.zeros((levels + 2, width)), np.zeros((levels + 1, width))
    pool, mass = np.zeros(width), np.empty(width)
    for i in initial:  # most of the cohort: add them plainly, and build the tree afterwards
        r, k = row[i], level[i]
        if r != ZERO:
            for b in range(width):
                tree[k + 1, b] += counts[i, b] * values[r, b]
            if tied[i]:
                for b in range(width):
                    ties[k, b] += counts[i, b] * values[r, b]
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
            k, own, other = level[i], ipc.row[i], of_case.row[i]
            for b in range(width):
                mass[b] = 0.5 * ties[k, b]
            while k > 0:
                for b in range(width):
                    mass[b] += tree[k, b]
                k -= k & -k
            for b in range(width):
                weight = counts[i, b] * ipc.values[own, b] * of_case.values[other, b]
                sums[0, b] += weight * mass[b]
                sums[1, b] += weight * pool[b]
        elif row[step] != ZERO:
            r, k = row[step], level[step]
            for b in range(width):
                mass[b] = counts[step, b] * values[r, b]
                pool[b] += mass[b]
            if tied[step]:
                for b in range(width):
                    ties[k, b] += mass[b]
            k += 1
            while k <= levels:
                for b in range(width):
                    tree[k, b] += mass[b]
                k += k & -k
    return sums
