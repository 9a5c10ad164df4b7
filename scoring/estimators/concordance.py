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
from scoring.estimators.sample import Counts
from scoring.estimators.sums import ZERO, SubjectValues
from scoring.estimators.vectors import BLOCK, Vector, add_to, load, load_ahead, store, zero_table, zeros


class Pairing:
    """Time as steps from one outcome to the next: j outlasts i exactly if j's step is the larger."""

    def __init__(self, outcomes: Outcomes) -> None:
        self.has_outcome = np.equal(outcomes.event, CASE)
        times = np.unique(outcomes.time[self.has_outcome])
        self.step = np.searchsorted(times, outcomes.time, "right") - self.has_outcome
        self.is_case = outcomes.is_case
        self.is_competing = np.equal(outcomes.status, COMPETING)


class Questions(NamedTuple):
    """A subject asks for the weight with a larger step. In a tie it asks twice, for ½ each: before it and after."""

    places: Integers  # of the askers, in the arranged counts
    subjects: Integers
    steps: Integers
    added: Integers  # how many are in the tree by then
    credits: Floats


class Walk(NamedTuple):
    """Subjects that are added to the tree in the order of the marker, and the questions that are asked on the way."""

    places: Integers  # their rows in the arranged counts
    subjects: Integers
    steps: Integers
    questions: Questions
    last_step: int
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
            self._competing = _walk(ordering, is_competing, step.max() - step + is_competing, is_case)
        self._ones = SubjectValues.ones(len(step))

    def __call__(self, block: Block, arranged: Counts) -> dict[str, Floats]:
        ipc, ones = block.weights.ipc, self._ones
        in_floats = Counts(arranged.drawn, np.asarray(arranged.weight, float))
        if self._to_horizon:
            harrell = _pair(arranged, self._outlasting, ipc, ones, None)[0]
            uno = np.sum(
                [_pair(in_floats, self._to_horizon, ipc, *term)[1] for term in block.weights.pair_weights()], 0
            )
        else:
            ((of_case, _),) = block.weights.pair_weights()
            harrell, uno = _pair(arranged, self._outlasting, ipc, of_case, None)
        if self._competing:
            uno = uno + _pair(in_floats, self._competing, ipc, ones, ipc)[1]
        return {"uno_c": (uno[0] / uno[1]).clip(0, 1), "harrell_c": (harrell[0] / harrell[1]).clip(0, 1)}


def _walk(ordering: Ordering, is_added: Booleans, step: Integers, asks: Booleans) -> Walk:
    order = ordering.order
    places, askers = np.flatnonzero(is_added[order]), np.flatnonzero(asks[order])
    rank, bounds = ordering.sorted_rank[askers], np.append(ordering.firsts, len(order))
    is_tied = bounds[rank + 1] - bounds[rank] > 1
    added = np.searchsorted(places, np.append(bounds[rank], bounds[rank + 1][is_tied]))
    in_turn = np.argsort(added, kind="stable")
    asking = np.append(askers, askers[is_tied])[in_turn]
    credits = np.where(np.append(is_tied, is_tied[is_tied]), 0.5, 1.0)[in_turn]
    questions = Questions(asking, order[asking], step[order[asking]], added[in_turn], credits)
    # Adding costs one row of each level. Asking reads half a node's children of each, at half the cost.
    last_step = int(step.max())
    depth = last_step.bit_length()
    bits = min(range(1, 7), key=lambda bits: -(-depth // bits) * (len(places) + len(asking) * 2 ** (bits - 2)))
    return Walk(places, order[places], step[order[places]], questions, last_step, bits)


@compiled
def _pair(
    counts: Counts, walk: Walk, ipc: SubjectValues, of_case: SubjectValues, of_other: SubjectValues | None
) -> Floats:
    """(plain, weighted) x (concordant pairs, all pairs) x resamples.

    A pair weighs cᵢ x cⱼ x of_other(j) plainly. Weighted, it weighs that x ipc(i) x of_case(i).
    The tree has the type of the sampling weights, so with `of_other` they must be floats.
    """
    (drawn, weight), (places, subjects, steps, questions, last_step, bits) = counts, walk
    # Level l of the tree sums runs of 2**(l x bits) steps.
    sizes = [last_step + 1]
    while sizes[-1] > 1 << bits:
        sizes.append(((sizes[-1] - 1) >> bits) + 1)
    starts, levels = np.cumsum(np.array([0] + sizes)), len(sizes)  # noqa: RUF005 (Numba cannot unpack)
    tree, sums = zero_table(starts[-1], weight), zero_table(4, ipc.values)
    if of_other is not None:
        rows = of_other.row[subjects]
    own, other = ipc.row[questions.subjects], of_case.row[questions.subjects]

    def add(first: int, end: int) -> None:
        for k in range(first, end):
            mass = load(drawn, places[k]) * weight[places[k]]
            if of_other is not None:
                if rows[k] == ZERO:
                    continue
                mass = mass * load_ahead(of_other.values, rows, k)
            for level in range(levels):
                add_to(tree, starts[level] + (steps[k] >> (level * bits)), mass)

    def count_pairs(q: int, part: int, outlasting: Vector) -> None:
        i = questions.places[q]
        pairs = load(drawn, i) * (questions.credits[q] * weight[i]) * outlasting
        add_to(sums, part, pairs)
        if own[q] != ZERO and other[q] != ZERO:
            add_to(sums, 2 + part, pairs * load_ahead(ipc.values, own, q) * load_ahead(of_case.values, other, q))

    added = 0
    for q in range(len(questions.steps)):
        add(added, questions.added[q])
        added, outlasting = questions.added[q], zeros(tree)
        for level in range(levels):
            node = questions.steps[q] >> (level * bits)
            end_of_siblings = min(starts[level] + (((node >> bits) + 1) << bits), starts[level + 1])
            for sibling in range(starts[level] + node + 1, end_of_siblings):
                outlasting = outlasting + load(tree, sibling)
        count_pairs(q, 0, outlasting)
    add(added, len(places))

    # Now that everyone is in, turn each step's weight into that of all later steps.
    later = zeros(tree)
    for step in range(last_step, -1, -1):
        at_step = load(tree, step)
        store(tree, step, later)
        later = later + at_step
    for q in range(len(questions.steps)):
        count_pairs(q, 1, load(tree, questions.steps[q]))
    return sums.reshape(2, 2, BLOCK)
