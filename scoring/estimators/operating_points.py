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
    order = np.argsort(-marker, kind="stable")
    ends = np.flatnonzero(np.append(marker[order][1:] != marker[order][:-1], True)) + 1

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
    sums, before, start = np.zeros((2, len(wanted), width)), np.zeros(width), 0
    tie = np.zeros((3, width))  # its controls, cases and subjects
    for end in ends:
        tie[:] = 0.0
        for i in order[start:end]:
            for b in range(width):
                tie[2, b] += drawn[i, b] * weight[i]
            if row[i] != ZERO:
                for b in range(width):
                    tie[int(is_case[i]), b] += drawn[i, b] * weight[i] * values[row[i], b]
        for share in range(len(wanted)):
            for b in range(width):
                part = min(max(wanted[share, b] - before[b], 0.0) / max(tie[2, b], 1e-300), 1.0)
                sums[0, share, b] += part * tie[0, b]
                sums[1, share, b] += part * tie[1, b]
        unfinished = 0
        for b in range(width):
            before[b] += tie[2, b]
            unfinished += before[b] < wanted[-1, b]
        if not unfinished:
            break
        start = end
    return sums
