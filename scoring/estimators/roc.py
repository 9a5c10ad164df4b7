"""The weighted ROC curve and its area: Uno's cumulative/dynamic AUC (Uno et al. 2007).

    AUC = Σ cᵢwᵢ cⱼwⱼ k(rᵢ, rⱼ) / (Σ cᵢwᵢ Σ cⱼwⱼ)   over cases i and controls j;  k is 1, ½ for a tie, or 0

Going down the ranking, a case moves the curve up by its weight and a control moves it right. Tied subjects move it
along a diagonal, so the area under the path is that sum, in one pass.
"""

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.compiled import compiled
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts
from scoring.estimators.sums import ZERO, SubjectValues

FALSE_POSITIVE_RATES = np.arange(101) / 100
ROUNDING = 1e-12  # a rate this close to a corner of the curve is at that corner


class Roc:
    """Higher markers mean cases. The curve is linear across ties, and takes the top of a vertical step."""

    def __init__(self, ordering: Ordering, cohort: Cohort) -> None:
        self._order = ordering.order
        self._is_case = cohort.is_case[ordering.order]
        # Neighbouring values that hold only cases, or no case, make one straight piece.
        cases = np.add.reduceat(cohort.case_class[ordering.order], ordering.firsts)
        sizes = np.diff(ordering.firsts, append=len(cohort))
        mixed = (cases > 0) & (cases < sizes)
        corner = np.append(True, mixed[1:] | mixed[:-1] | ((cases[1:] > 0) != (cases[:-1] > 0)))
        starts = ordering.firsts[corner]
        self._pieces = np.column_stack([starts, np.append(starts[1:], len(cohort))])

    def __call__(self, block: Block, arranged: Counts) -> tuple[Floats, Floats]:
        """The area, and the sensitivity at each of FALSE_POSITIVE_RATES."""
        walk = arranged, block.weights.ipc.take(self._order), self._pieces[::-1].copy(), self._is_case
        return _trace(*walk, block.controls, block.cases, FALSE_POSITIVE_RATES)

    def specificity(self, block: Block, arranged: Counts, sensitivity: float) -> Floats:
        """The highest specificity at that sensitivity: the same curve, walked from its other end."""
        walk = arranged, block.weights.ipc.take(self._order), self._pieces, ~self._is_case
        return np.ravel(_trace(*walk, block.cases, block.controls, np.array([1 - sensitivity]))[1])


def roc_of_totals(controls: Floats, cases: Floats) -> Floats:
    """The curve of groups of tied subjects, from their weights in rising order of the marker."""
    weights = np.stack([controls, cases], axis=1)[::-1].reshape(-1, controls.shape[1]).clip(0)
    rows, totals = np.arange(len(weights)), (weights[::2].sum(axis=0), weights[1::2].sum(axis=0))
    walk = np.ones(weights.shape, np.uint8), SubjectValues(rows, weights), np.column_stack([rows[::2], rows[::2] + 2])
    return _trace(*walk, np.equal(rows % 2, 1), *totals, FALSE_POSITIVE_RATES)[1]


@compiled
def _trace(
    counts: Counts,
    ipc: SubjectValues,
    pieces: Integers,
    goes_up: Booleans,
    total_x: Floats,
    total_y: Floats,
    grid: Floats,
) -> tuple[Floats, Floats]:
    row, values = ipc
    width = counts.shape[1]
    area, x, y = np.zeros(width), np.zeros(width), np.zeros(width)
    move = np.zeros((2, width))
    curve = np.ones((len(grid), width))
    point, due = np.zeros(width, np.int64), (grid[0] + ROUNDING) * total_x
    for piece in range(len(pieces)):
        for i in range(pieces[piece, 0], pieces[piece, 1]):
            r, axis = row[i], int(goes_up[i])
            if r != ZERO:
                for b in range(width):
                    move[axis, b] += counts[i, b] * values[r, b]
        for b in range(width):
            dx, dy = move[0, b], move[1, b]
            while x[b] + dx > due[b]:
                along = max(grid[point[b]] * total_x[b] - x[b], 0.0) / dx
                curve[point[b], b] = min((y[b] + along * dy) / total_y[b], 1.0)
                point[b] += 1
                due[b] = (grid[point[b]] + ROUNDING) * total_x[b] if point[b] < len(grid) else np.inf
            area[b] += dx * (y[b] + dy / 2)
            x[b] += dx
            y[b] += dy
            move[0, b] = move[1, b] = 0.0
    for b in range(width):
        area[b] = min(area[b] / (x[b] * y[b]), 1.0)
        if x[b] == 0 or y[b] == 0:
            area[b] = np.nan
            for g in range(len(grid)):
                curve[g, b] = np.nan
    return area, curve
