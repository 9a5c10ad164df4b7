"""The weighted ROC curve and its area: Uno's cumulative/dynamic AUC (Uno et al. 2007).

    AUC = Σ cᵢwᵢ cⱼwⱼ k(rᵢ, rⱼ) / (Σ cᵢwᵢ Σ cⱼwⱼ)   over cases i and controls j;  k is 1, ½ for a tie, or 0

Going down the ranking, a case moves the curve up by its weight and a control moves it right. Tied subjects move it
along a diagonal, so the area under the path is that sum, in one pass.

At the point (x, y) the precision is y / (x + y). The average precision is its mean over the cases, each taken at the
end of its tie.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.compiled import compiled
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts
from scoring.estimators.sums import SubjectValues
from scoring.estimators.vectors import (
    BLOCK,
    any_above,
    empty_table,
    first_above,
    load,
    load_ahead,
    store,
    zero_table,
    zeros,
)

FALSE_POSITIVE_RATES = np.arange(101) / 100
NO_SENSITIVITIES = np.zeros(0)
ROUNDING = 1e-12  # a rate this close to a corner of the curve is at that corner
X, Y = range(2)  # the controls' axis and the cases'


class RocCurve(NamedTuple):
    area: Floats
    sensitivity: Floats  # the highest at each of FALSE_POSITIVE_RATES
    false_positive_rate: Floats  # the lowest at each of the sensitivities asked for
    average_precision: Floats  # only if any were


class Path(NamedTuple):
    """The cases and controls from the top of the ranking down. In each straight piece its controls come first."""

    places: Integers  # their rows in the arranged counts
    subjects: Integers
    bounds: Integers  # of the first piece's controls, then of its cases, and so on


class Roc:
    """Higher markers mean cases. The curve is linear across ties. `sensitivities` rise, and lie above 0."""

    def __init__(self, ordering: Ordering, cohort: Cohort, sensitivities: Floats = NO_SENSITIVITIES) -> None:
        self._sensitivities = sensitivities
        is_case = cohort.case_class[ordering.order]
        # Neighbouring values that hold only cases, or no case, make one straight piece. Precision changes along it.
        cases = np.add.reduceat(is_case, ordering.firsts)
        sizes = np.diff(ordering.firsts, append=len(cohort))
        alone = (cases > 0) & ((cases < sizes) | (len(sensitivities) > 0))
        corner = np.append(True, alone[1:] | alone[:-1] | ((cases[1:] > 0) != (cases[:-1] > 0)))
        pieces = np.count_nonzero(corner)
        part = 2 * (pieces - np.cumsum(corner))[ordering.sorted_rank] + is_case
        places = np.flatnonzero((cohort.is_case | cohort.is_control)[ordering.order])[::-1]
        places = places[np.argsort(part[places], kind="stable")]
        self._path = Path(places, ordering.order[places], np.searchsorted(part[places], np.arange(2 * pieces + 1)))

    def __call__(self, block: Block, arranged: Counts) -> RocCurve:
        return self._trace(arranged, block.weights.ipc, self._path, np.array([block.controls, block.cases]))

    def of_totals(self, controls: Floats, cases: Floats) -> RocCurve:
        """The curve of groups of tied subjects, from their weights in rising order of the marker."""
        weights = np.stack([controls[::-1], cases[::-1]], axis=1).clip(0)
        rows = np.arange(2 * len(weights))
        once = Counts(np.ones((len(rows), BLOCK), np.uint8), np.ones(len(rows), np.int32))
        path = Path(rows, rows, np.arange(len(rows) + 1))
        return self._trace(once, SubjectValues(rows, weights.reshape(-1, BLOCK)), path, weights.sum(axis=0))

    def _trace(self, counts: Counts, ipc: SubjectValues, path: Path, totals: Floats) -> RocCurve:
        sums, y_at, x_at = _walk(counts, ipc, path, totals, FALSE_POSITIVE_RATES, self._sensitivities)
        x, y, area, precision = sums
        exists = np.where((x > 0) & (y > 0), 1.0, np.nan)
        return RocCurve(*(np.minimum(each, 1.0) * exists for each in (area / (x * y), y_at, x_at, precision / y)))


@compiled
def _walk(
    counts: Counts, ipc: SubjectValues, path: Path, totals: Floats, rates: Floats, sensitivities: Floats
) -> tuple[Floats, Floats, Floats]:
    """Where the path ends, its area and summed precision; the sensitivity at each rate; and the reverse."""
    (drawn, weight), (row, values), (places, subjects, bounds) = counts, ipc, path
    y_at, x_at = np.ones((len(rates), BLOCK)), np.ones((len(sensitivities), BLOCK))
    # For each axis and resample: the next point of its grid, and the weight at which that is passed.
    upcoming, due = np.zeros((2, BLOCK), np.int64), empty_table(2, values)
    due[X], due[Y] = (rates[0] + ROUNDING) * totals[X], (np.append(sensitivities, np.inf)[0] - ROUNDING) * totals[Y]
    start, move = zero_table(2, values), empty_table(2, values)
    area = precision = zeros(values)
    rows = row[subjects]
    for piece in range(len(bounds) // 2):
        for axis in range(2):
            total = zeros(values)
            for k in range(bounds[2 * piece + axis], bounds[2 * piece + axis + 1]):
                total = total + load(drawn, places[k]) * weight[places[k]] * load_ahead(values, rows, k)
            store(move, axis, total)
        x, y = load(start, X) + load(move, X), load(start, Y) + load(move, Y)
        area = area + load(move, X) * (load(start, Y) + load(move, Y) * 0.5)
        if len(sensitivities):
            precision = precision + load(move, Y) * y / (x + y + 1e-300)
        while any_above(x, load(due, X)):
            b = first_above(x, load(due, X))
            k = upcoming[X, b] = upcoming[X, b] + 1
            along = max(rates[k - 1] * totals[X, b] - start[X, b], 0.0) / move[X, b]
            y_at[k - 1, b] = (start[Y, b] + along * move[Y, b]) / totals[Y, b]
            due[X, b] = (rates[k] + ROUNDING) * totals[X, b] if k < len(rates) else np.inf
        while any_above(y, load(due, Y)):
            b = first_above(y, load(due, Y))
            k = upcoming[Y, b] = upcoming[Y, b] + 1
            along = min((sensitivities[k - 1] * totals[Y, b] - start[Y, b]) / move[Y, b], 1.0)
            x_at[k - 1, b] = (start[X, b] + along * move[X, b]) / totals[X, b]
            due[Y, b] = (sensitivities[k] - ROUNDING) * totals[Y, b] if k < len(sensitivities) else np.inf
        store(start, X, x)
        store(start, Y, y)
    store(move, 0, area)
    store(move, 1, precision)
    return np.concatenate((start, move)), y_at, x_at
