"""The weighted ROC curve and its area: Uno's cumulative/dynamic AUC (Uno et al. 2007).

    AUC = Σ cᵢwᵢ cⱼwⱼ k(rᵢ, rⱼ) / (Σ cᵢwᵢ Σ cⱼwⱼ)   over cases i and controls j;  k is 1, ½ for a tie, or 0

Going down the ranking, a case moves the curve up by its weight and a control moves it right. Tied subjects move it
along a diagonal, so the area under the path is that sum, in one pass.

At the point (x, y) the precision is y / (x + y). The average precision is its mean over the cases, each taken at the
end of its tie.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.compiled import compiled
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts
from scoring.estimators.sums import ZERO, SubjectValues

FALSE_POSITIVE_RATES = np.arange(101) / 100
NO_SENSITIVITIES = np.zeros(0)
ROUNDING = 1e-12  # a rate this close to a corner of the curve is at that corner


class RocCurve(NamedTuple):
    area: Floats
    sensitivity: Floats  # the highest at each of FALSE_POSITIVE_RATES
    false_positive_rate: Floats  # the lowest at each of the sensitivities asked for
    average_precision: Floats  # only if any were


class Roc:
    """Higher markers mean cases. The curve is linear across ties. `sensitivities` rise, and lie above 0."""

    def __init__(self, ordering: Ordering, cohort: Cohort, sensitivities: Floats = NO_SENSITIVITIES) -> None:
        self._order, self._sensitivities = ordering.order, sensitivities
        self._is_case = cohort.is_case[ordering.order]
        # Neighbouring values that hold only cases, or no case, make one straight piece. Precision changes along it.
        cases = np.add.reduceat(cohort.case_class[ordering.order], ordering.firsts)
        sizes = np.diff(ordering.firsts, append=len(cohort))
        alone = (cases > 0) & ((cases < sizes) | (len(sensitivities) > 0))
        corner = np.append(True, alone[1:] | alone[:-1] | ((cases[1:] > 0) != (cases[:-1] > 0)))
        starts = ordering.firsts[corner]
        self._pieces = np.column_stack([starts, np.append(starts[1:], len(cohort))])[::-1].copy()

    def __call__(self, block: Block, arranged: Counts) -> RocCurve:
        walk = arranged, block.weights.ipc.take(self._order), self._pieces, self._is_case
        return RocCurve(*_trace(*walk, block.controls, block.cases, FALSE_POSITIVE_RATES, self._sensitivities))

    def of_totals(self, controls: Floats, cases: Floats) -> RocCurve:
        """The curve of groups of tied subjects, from their weights in rising order of the marker."""
        weights = np.stack([controls, cases], axis=1)[::-1].reshape(-1, controls.shape[1]).clip(0)
        rows, totals = np.arange(len(weights)), (weights[::2].sum(axis=0), weights[1::2].sum(axis=0))
        once = Counts(np.ones(weights.shape, np.uint8), np.ones(len(weights), np.int32))
        walk = once, SubjectValues(rows, weights), np.column_stack([rows[::2], rows[::2] + 2]), np.equal(rows % 2, 1)
        return RocCurve(*_trace(*walk, *totals, FALSE_POSITIVE_RATES, self._sensitivities))


@compiled
def _trace(
    counts: Counts,
    ipc: SubjectValues,
    pieces: Integers,
    is_case: Booleans,
    controls: Floats,
    cases: Floats,
    rates: Floats,
    sensitivities: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    (drawn, weight), (row, values) = counts, ipc
    width = drawn.shape[1]
    area, precision, x, y = np.zeros(width), np.zeros(width), np.zeros(width), np.zeros(width)
    move = np.zeros((2, width))
    y_at, x_at = np.ones((len(rates), width)), np.ones((len(sensitivities), width))
    # In each resample: the next point of each grid, and the weight at which it is passed.
    next_x, x_due = np.zeros(width, np.int64), (rates[0] + ROUNDING) * controls
    next_y, y_due = np.zeros(width, np.int64), (np.append(sensitivities, np.inf)[0] - ROUNDING) * cases
    for piece in range(len(pieces)):
        for i in range(pieces[piece, 0], pieces[piece, 1]):
            r, axis, s = row[i], int(is_case[i]), float(weight[i])
            if r != ZERO:
                for b in range(width):
                    move[axis, b] += drawn[i, b] * s * values[r, b]
        passing = 0
        for b in range(width):
            passing += (x[b] + move[0, b] > x_due[b]) + (y[b] + move[1, b] > y_due[b])
        for b in range(width if passing else 0):
            dx, dy = move[0, b], move[1, b]
            while x[b] + dx > x_due[b]:
                k = next_x[b] = next_x[b] + 1
                along = max(rates[k - 1] * controls[b] - x[b], 0.0) / dx
                y_at[k - 1, b] = min((y[b] + along * dy) / cases[b], 1.0)
                x_due[b] = (rates[k] + ROUNDING) * controls[b] if k < len(rates) else np.inf
            while y[b] + dy > y_due[b]:
                k = next_y[b] = next_y[b] + 1
                along = min((sensitivities[k - 1] * cases[b] - y[b]) / dy, 1.0)
                x_at[k - 1, b] = min((x[b] + along * dx) / controls[b], 1.0)
                y_due[b] = (sensitivities[k] - ROUNDING) * cases[b] if k < len(sensitivities) else np.inf
        for b in range(width):
            area[b] += move[0, b] * (y[b] + move[1, b] / 2)
            x[b] += move[0, b]
            y[b] += move[1, b]
        for b in range(width if len(sensitivities) else 0):
            precision[b] += move[1, b] * y[b] / max(x[b] + y[b], 1e-300)
        for b in range(width):
            move[0, b] = move[1, b] = 0.0
    exists = np.where((x > 0) & (y > 0), 1.0, np.nan)
    return (
        np.minimum(area / (x * y), 1.0) * exists,
        y_at * exists,
        x_at * exists,
        np.minimum(precision / y, 1.0) * exists,
    )
