"""Harrell's concordance, and Uno's (Uno et al. 2011) with competing events (Wolbers et al. 2014).

    C = Σ Wᵢⱼ k(rᵢ, rⱼ) / Σ Wᵢⱼ,   k = 1 if rᵢ > rⱼ, ½ if they are equal, else 0

Each i with the outcome meets every j who outlasts it: with Tⱼ > Tᵢ, or Tⱼ = Tᵢ and not the outcome. Harrell's C takes
all follow-up, with Wᵢⱼ = cᵢcⱼ. Uno's takes the cases within the horizon, with Wᵢⱼ = cᵢcⱼ / (G(Tᵢ | Zᵢ) G(Tᵢ | Zⱼ)). It
also lets i meet every j with an earlier competing event, with Wᵢⱼ = cᵢcⱼwᵢwⱼ.

Walking up the marker, each subject is added to a tree over time, and each i asks the tree for the weight that outlasts
it. So all pairs take n log n steps, and one walk gives both indexes unless censoring depends on covariates.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.cohort import Block
from scoring.estimators.compiled import compiled
from scoring.estimators.ordering import Ordering
from scoring.estimators.outcomes import CASE, COMPETING, Outcomes
from scoring.estimators.sample import BLOCK, Counts
from scoring.estimators.sums import ZERO, SubjectValues


class Pairing:
    """Time as steps from one outcome to the next: j outlasts i exactly if j's step is the larger."""

    def __init__(self, outcomes: Outcomes) -> None:
        self.has_outcome = np.equal(outcomes.event, CASE)
        times = np.unique(outcomes.time[self.has_outcome])
        self.step = np.searchsorted(times, outcomes.time, "right") - self.has_outcome
        self.is_case = outcomes.is_case
        self.is_competing = np.equal(outcomes.status, COMPETING)


class Walk(NamedTuple):
    """Some subjects, in the order of the marker."""

    places: Integers  # their rows in the arranged counts
    subjects: Integers
    ranks: Integers  # equal for a tie
    steps: Integers
    asks: Booleans  # who meets those with a larger step
    bits: int  # a node of the tree has 2**bits children


class Concordance:
    """Higher markers mean earlier events; tied markers count one half."""

    def __init__(self, ordering: Ordering, pairing: Pairing, is_conditional: bool) -> None:
        step, is_case, is_competing = pairing.step, pairing.is_case, pairing.is_competing
        everyone = np.ones(len(step), bool)
        self._outlasting = _walk(ordering, everyone, step, pairing.has_outcome)
        self._to_horizon = self._competing = None
        if is_conditional:  # many walks are then needed, which are quicker without the later outcomes
            self._to_horizon = _walk(ordering, everyone, step.clip(max=step[is_case].max(initial=0) + 1), is_case)
        if is_competing.any():  # backwards in time, and a case meets those at its own step too
            self._competing = _walk(ordering, is_case | is_competing, step.max() - step + is_competing, is_case)
        self._is_competing, self._ones = is_competing, SubjectValues.ones(len(step))

    def __call__(self, block: Block, arranged: Counts) -> dict[str, Floats]:
        ipc, ones = block.weights.ipc, self._ones
        counted = ones._replace(values=np.ones((1, BLOCK), arranged.weight.dtype))
        if self._to_horizon:
            harrell = _pair(arranged, self._outlasting, ipc, ones, counted)[0]
            uno = np.sum([_pair(arranged, self._to_horizon, ipc, *term)[1] for term in block.weights.pair_weights()], 0)
        else:
            ((of_case, _),) = block.weights.pair_weights()
            harrell, uno = _pair(arranged, self._outlasting, ipc, of_case, counted)
        if self._competing:
            of_competing = SubjectValues(np.where(self._is_competing, ipc.row, ZERO), ipc.values)
            uno = uno + _pair(arranged, self._competing, ipc, ones, of_competing)[1]
        return {"uno_c": (uno[0] / uno[1]).clip(0, 1), "harrell_c": (harrell[0] / harrell[1]).clip(0, 1)}


def _walk(ordering: Ordering, among: Booleans, step: Integers, asks: Booleans) -> Walk:
    places = np.flatnonzero(among[ordering.order])
    subjects = ordering.order[places]
    steps, asking = step[subjects], asks[subjects]
    # Adding costs one row of each level, and asking half a node's children of each. Take the cheapest tree.
    depth, questions = int(steps.max()).bit_length(), np.count_nonzero(asking)
    bits = min(range(1, 7), key=lambda bits: -(-depth // bits) * (len(places) + questions * 2 ** (bits - 1)))
    return Walk(places, subjects, ordering.sorted_rank[places], steps, asking, bits)


@compiled
def _pair(counts: Counts, walk: Walk, ipc: SubjectValues, of_case: SubjectValues, of_other: SubjectValues) -> Floats:
    """(plain, weighted) x (concordant pairs, all pairs) x resamples.

    A pair weighs cᵢ x cⱼ x of_other(j) plainly. Weighted, it weighs that x ipc(i) x of_case(i).
    """
    (drawn, weight), (row, values) = counts, of_other
    places, subjects, ranks, steps, asks, bits = walk
    # Level l of the tree sums runs of 2**(l x bits) steps.
    sizes = [steps.max() + 1]
    while sizes[-1] > 1 << bits:
        sizes.append(((sizes[-1] - 1) >> bits) + 1)
    starts = np.cumsum(np.array([0] + sizes))  # noqa: RUF005 (Numba cannot unpack)
    tree, mass = np.zeros((starts[-1], BLOCK), values.dtype), np.zeros(BLOCK, values.dtype)
    sums = np.zeros((2, 2, BLOCK))

    def add_pairs(k: int, part: int, credit: float) -> None:
        i, own, other = places[k], ipc.row[subjects[k]], of_case.row[subjects[k]]
        share = credit * weight[i]
        for b in range(BLOCK):
            sums[0, part, b] += drawn[i, b] * share * mass[b]
        if own != ZERO and other != ZERO:
            for b in range(BLOCK):
                sums[1, part, b] += drawn[i, b] * share * mass[b] * ipc.values[own, b] * of_case.values[other, b]

    def ask(first: int, end: int, credit: float) -> None:
        for k in range(first, end):
            if asks[k]:
                for b in range(BLOCK):
                    mass[b] = 0
                for level in range(len(starts) - 1):
                    node = steps[k] >> (level * bits)
                    end_of_siblings = min(starts[level] + (((node >> bits) + 1) << bits), starts[level + 1])
                    for sibling in range(starts[level] + node + 1, end_of_siblings):
                        for b in range(BLOCK):
                            mass[b] += tree[sibling, b]
                add_pairs(k, 0, credit)

    first = 0
    while first < len(places):
        end = first + 1
        while end < len(places) and ranks[end] == ranks[first]:
            end += 1
        is_tie = end - first > 1  # its members ask both before and after they are added
        ask(first, end, 0.5 if is_tie else 1.0)
        for k in range(first, end):
            i, r = places[k], row[subjects[k]]
            if r != ZERO:
                s = weight[i]
                for level in range(len(starts) - 1):
                    node = starts[level] + (steps[k] >> (level * bits))
                    for b in range(BLOCK):
                        tree[node, b] += drawn[i, b] * s * values[r, b]
        if is_tie:
            ask(first, end, 0.5)
        first = end

    # Now that everyone is in, turn each step's weight into that of all later steps.
    later = np.zeros(BLOCK, values.dtype)
    for step in range(starts[1] - 1, -1, -1):
        for b in range(BLOCK):
            tree[step, b], later[b] = later[b], later[b] + tree[step, b]
    for k in range(len(places)):
        if asks[k]:
            for b in range(BLOCK):
                mass[b] = tree[steps[k], b]
            add_pairs(k, 1, 1.0)
    return sums
