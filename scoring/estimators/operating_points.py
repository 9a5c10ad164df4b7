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
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts, Values
from scoring.estimators.sums import ZERO, Classes, SubjectValues, tally, weigh
from scoring.estimators.vectors import BLOCK, add_to, any_above, first_above, load, load_ahead, store, zero_table, zeros


def measure_thresholds(cohort: Cohort, risk: Floats, thresholds: Sequence[float]) -> Values:
    """`thresholds` rise. Each value has a row for each of them."""
    highest, p = np.searchsorted(thresholds, risk, "right") - 1, np.array(thresholds)[:, None]
    flagged = Classes.of(highest, len(p), among=highest >= 0)
    flagged_by_class = Classes.of(2 * highest + cohort.case_class, 2 * len(p), among=highest >= 0)

    def from_top(sums: Floats) -> Floats:
        return np.cumsum(sums[::-1], axis=0)[::-1]

    def estimator(block: Block) -> Values:
        by_class = weigh(block.counts, block.weights.ipc, flagged_by_class)
        controls, cases = from_top(by_class[::2]), from_top(by_class[1::2])
        return {
            "sensitivity": (cases / block.cases).clip(0, 1),
            "specificity": (1 - controls / block.controls).clip(0, 1),
            "ppv": cases / (cases + controls),
            "flagged": from_top(tally(block.counts, flagged)) / block.total,
            "net_benefit": (cases - controls * p / (1 - p)) / block.total,
        }

    return cohort.measure(estimator)


def measure_top_shares(cohort: Cohort, ordering: Ordering, shares: Sequence[float]) -> Values:
    """`shares` rise. Each value has a row for each of them."""
    order, ends = ordering.order[::-1].copy(), len(cohort) - ordering.firsts[::-1]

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
    sums, start = np.zeros((2, len(wanted), BLOCK)), 0
    before, tie = zero_table(3, values), zero_table(3, values)  # controls, cases and subjects
    passed, due = np.zeros(BLOCK, np.int64), wanted[:1].copy()  # in each resample: shares found, and the next one's end
    for end in ends:
        for k in range(start, end):
            i, count = order[k], load_ahead(drawn, order, k) * weight[order[k]]
            add_to(tie, 2, count)
            if row[i] != ZERO:
                add_to(tie, int(is_case[i]), count * load(values, row[i]))
        start, reached, has_found = end, load(before, 2) + load(tie, 2), False
        while any_above(reached, load(due, 0)):
            b = first_above(reached, load(due, 0))
            part = (due[0, b] - before[2, b]) / tie[2, b]
            for axis in range(2):
                sums[axis, passed[b], b] = before[axis, b] + part * tie[axis, b]
            passed[b], has_found = passed[b] + 1, True
            due[0, b] = wanted[passed[b], b] if passed[b] < len(wanted) else np.inf
        if has_found and passed.min() == len(wanted):
            break
        for axis in range(3):
            add_to(before, axis, load(tie, axis))
            store(tie, axis, zeros(tie))
    for b in range(BLOCK):
        for share in range(passed[b], len(wanted)):  # these take everyone
            sums[0, share, b], sums[1, share, b] = before[0, b], before[1, b]
    return sums
