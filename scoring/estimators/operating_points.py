"""What follows from acting on those at or above a threshold p, or on a top share of the cohort.

With A = Σcwy and B = Σcw(1 − y) among those flagged:

    sensitivity = A / Σcwy,   specificity = 1 − B / Σcw(1 − y),   PPV = A / (A + B)
    net benefit = (A − B p/(1 − p)) / n

The share flagged needs no outcome, and is Σc / n. A top share is found anew in each resample, and takes the same
part of everyone in a tie that it ends in.
"""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.compiled import compiled
from scoring.estimators.sample import Counts, Values
from scoring.estimators.sums import ZERO, SubjectValues, tally, weigh


def measure_thresholds(cohort: Cohort, risk: Floats, thresholds: Sequence[float]) -> Values:
    """`thresholds` rise. Each value has a row for each of them."""
    passed, p, ones = np.searchsorted(thresholds, risk, "right"), np.array(thresholds)[:, None], np.ones(len(risk))

    def from_top(sums: Floats) -> Floats:
        return np.cumsum(sums[::-1], axis=0)[::-1][1:]

    def estimator(block: Block) -> Values:
        by_class = weigh(block.counts, block.weights.ipc, ones, 2 * passed + cohort.case_class, 2 * len(p) + 2)
        controls, cases = from_top(by_class[::2]), from_top(by_class[1::2])
        return {
            "sensitivity": (cases / block.cases).clip(0, 1),
            "specificity": (1 - controls / block.controls).clip(0, 1),
            "ppv": cases / (cases + controls),
            "flagged": from_top(tally(block.counts, passed, len(p) + 1)) / block.total,
            "net_benefit": (cases - controls * p / (1 - p)) / block.total,
        }

    return cohort.measure(estimator)


def measure_top_shares(cohort: Cohort, marker: Floats, shares: Sequence[float]) -> Values:
    """`shares` rise. Each value has a row for each of them."""
    ordering = cohort.ordering(-marker)
    order, ends = ordering.order, np.append(ordering.firsts[1:], len(marker))

    def estimator(block: Block) -> Values:
        wanted = np.array(shares)[:, None] * block.total
        controls, cases = _top(block.counts, block.weights.ipc, cohort.is_case, order, ends, wanted)
        return {"sensitivity": (cases / block.cases).clip(0, 1), "ppv": cases / (cases + controls)}

    return cohort.measure(estimator)


@compiled
def _top(
    counts: Counts, ipc: SubjectValues, is_case: Booleans, order: Integers, ends: Integers, wanted: Floats
) -> Floats:
    """(controls, cases) x shares x resamples: their weights among the first `wanted` subjects."""
    (drawn, weight), (row, values) = counts, ipc
    width = drawn.shape[1]
    sums, start = np.zeros((2, len(wanted), width)), 0
    before, tie = np.zeros((3, width)), np.zeros((3, width))  # controls, cases and subjects
    passed, due = np.zeros(width, np.int64), wanted[0].copy()  # in each resample: shares found, and the next one's end
    for end in ends:
        for k in range(start, end):
            i = order[k]
            r, axis, s = row[i], int(is_case[i]), float(weight[i])
            for b in range(width):
                tie[2, b] += drawn[i, b] * s
            if r != ZERO:
                for b in range(width):
                    tie[axis, b] += drawn[i, b] * s * values[r, b]
        start, ending = end, 0
        for b in range(width):
            ending += before[2, b] + tie[2, b] > due[b]
        for b in range(width if ending else 0):
            while before[2, b] + tie[2, b] > due[b]:
                part = (due[b] - before[2, b]) / tie[2, b]
                for axis in range(2):
                    sums[axis, passed[b], b] = before[axis, b] + part * tie[axis, b]
                passed[b] += 1
                due[b] = wanted[passed[b], b] if passed[b] < len(wanted) else np.inf
        if ending and passed.min() == len(wanted):
            break
        for axis in range(3):
            for b in range(width):
                before[axis, b] += tie[axis, b]
                tie[axis, b] = 0.0
    for b in range(width):
        for share in range(passed[b], len(wanted)):  # these take everyone
            sums[0, share, b], sums[1, share, b] = before[0, b], before[1, b]
    return sums
