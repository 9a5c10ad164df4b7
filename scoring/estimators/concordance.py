"""Uno's concordance truncated at the horizon (Uno et al. 2011), with competing events (Wolbers et al. 2014).

    C = Σ Wᵢⱼ k(rᵢ, rⱼ) / Σ Wᵢⱼ,   k = 1 if rᵢ > rⱼ, ½ if they are equal, else 0

Each case i meets every j who outlasts it or is censored at Tᵢ, with Wᵢⱼ = cᵢcⱼ / (G(Tᵢ | Zᵢ) G(Tᵢ | Zⱼ)), and every j
with a competing event at Tⱼ ≤ Tᵢ, with Wᵢⱼ = cᵢcⱼwᵢwⱼ.

Walking through time, those whom the next case meets form a set that only grows. A Fenwick tree over the marker gives
the weight below any value, so all pairs take n log n steps.
"""

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.censoring import Weights
from scoring.estimators.compiled import compiled
from scoring.estimators.ordering import Ordering
from scoring.estimators.outcomes import CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts
from scoring.estimators.sums import ZERO, SubjectValues


class Pairing:
    """Two walks through time. A step i ≥ 0 adds subject i to a set; ~i pairs case i with that set."""

    def __init__(self, outcomes: Outcomes) -> None:
        time, status = outcomes.time, outcomes.status
        self.is_case = outcomes.is_case
        cases, ended = np.flatnonzero(self.is_case), np.flatnonzero(status != EVENT_FREE)
        # Backwards. A case meets those censored at its own time, but not the events at that time.
        turn = np.append(np.where(status[ended] == CENSORED, 0, 2), np.ones(len(cases), int))
        order = np.lexsort((turn, -np.append(time[ended], time[cases])))
        self.event_free = np.flatnonzero(status == EVENT_FREE)
        self.backwards = np.append(ended, ~cases)[order]
        # Forwards. A case meets the competing events up to and at its own time.
        competing = np.flatnonzero(status == COMPETING)
        order = np.argsort(np.append(time[competing], time[cases]), kind="stable")
        self.forwards = np.append(competing, ~cases)[order] if len(competing) else competing


class Concordance:
    """Higher markers mean earlier events; tied markers count one half."""

    def __init__(self, ordering: Ordering, pairing: Pairing) -> None:
        self._pairing = pairing
        self._everyone = _levels(ordering, pairing.is_case, np.arange(len(ordering.marker)))
        self._competing = _levels(ordering, pairing.is_case, pairing.forwards[pairing.forwards >= 0])

    def __call__(self, counts: Counts, weights: Weights) -> Floats:
        pairing, ipc = self._pairing, weights.ipc
        ones, nobody = SubjectValues.ones(len(counts)), pairing.event_free[:0]
        sums = _pair(counts, nobody, pairing.forwards, ipc, ones, ipc, *self._competing)
        for of_case, of_other in weights.pair_weights():
            sums += _pair(counts, pairing.event_free, pairing.backwards, ipc, of_case, of_other, *self._everyone)
        return np.asarray(sums[0] / sums[1]).clip(0, 1)


def _levels(ordering: Ordering, is_case: Booleans, met: Integers) -> tuple[Integers, Integers]:
    """Each subject's level, and the number of its tie with a case (0 for none).

    Cases with nobody of `met` between them share a level, which keeps the tree small.
    """
    cases, members = (np.bincount(ordering.rank[part], minlength=len(ordering.distinct)) for part in (is_case, met))
    below = np.cumsum(members) - members
    level = np.searchsorted(np.unique(below[cases > 0]), below, "right")
    tied = (cases > 0) & (members > 0) & (np.diff(ordering.firsts, append=len(is_case)) > 1)
    return level[ordering.rank], np.where(tied, np.cumsum(tied, dtype=np.int64), 0)[ordering.rank]


@compiled
def _pair(
    counts: Counts,
    initial: Integers,
    steps: Integers,
    ipc: SubjectValues,
    of_case: SubjectValues,
    of_other: SubjectValues,
    level: Integers,
    tie: Integers,
) -> Floats:
    """The weight of the concordant pairs, and of all pairs. Those to be met are in a Fenwick tree over the levels."""
    width = counts.shape[1]
    sums = np.zeros((2, width))
    if len(steps) == 0:
        return sums
    row, values = of_other
    levels = level.max()
    tree, ties = np.zeros((levels + 2, width)), np.zeros((tie.max() + 1, width))
    met, mass = np.zeros(width), np.empty(width)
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
            met[b] += tree[k, b]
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
                sums[1, b] += weight * met[b]
        elif row[step] != ZERO:
            r, k, t = row[step], level[step], tie[step]
            for b in range(width):
                mass[b] = counts[step, b] * values[r, b]
                met[b] += mass[b]
            if t:
                for b in range(width):
                    ties[t, b] += mass[b]
            k += 1
            while k <= levels:
                for b in range(width):
                    tree[k, b] += mass[b]
                k += k & -k
    return sums
