"""The calibration curve: loess of pseudo-values on the risk, and the ICI.

The curve at x is the intercept of a weighted least-squares parabola in u = (r − x)/h, where h reaches the nearest three
quarters of the subjects and the weights are K = (1 − |u|³)³. With the pseudo-values θ, its normal equations need only

    sₖ = Σ c K uᵏ  (k = 0 to 4)   and   tₖ = Σ c K uᵏ θ  (k = 0 to 2),

which are sums over the nodes. The ICI is Σ c |curve(r) − r| / n.
"""

from copy import copy
from itertools import accumulate
from typing import Self

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.banded import Banded
from scoring.estimators.nodes import Nodes
from scoring.estimators.ordering import Ordering
from scoring.estimators.threads import in_parallel
from scoring.estimators.vectors import BLOCK

SPAN = 0.75
EXTRA_KNOTS = 48  # beside the percentiles, so that the ICI follows the curve into the tails
SINGULAR = 1e-11


class Loess:
    """Local quadratic fits with tricube weights, as R's loess(surface = "direct"). Bandwidths stay fixed."""

    def __init__(self, ordering: Ordering, nodes: Nodes) -> None:
        self.grid = np.unique(ordering.quantiles(np.arange(1, 100), 100))
        self._nodes = nodes
        distinct = np.unique(nodes.at)
        even = np.linspace(distinct[0], distinct[-1], EXTRA_KNOTS)
        extra = distinct[np.searchsorted(distinct, even)]
        knots = np.union1d(self.grid, distinct if len(distinct) <= 3 * EXTRA_KNOTS else extra)
        self._on_grid = np.searchsorted(knots, self.grid)
        self._left = np.searchsorted(knots, nodes.at, "right") - 1
        self._right = np.searchsorted(knots, nodes.at)
        gap = knots[self._right] - knots[self._left]
        self._along = ((nodes.at - knots[self._left]) / np.where(gap > 0, gap, 1))[:, None]

        # Where three quarters of the risks are tied the bandwidth is zero, and the fit is their mean.
        reach = np.maximum(_bandwidths(ordering, knots), 1e-300)[:, None]
        u = (nodes.at - knots[:, None]).clip(-reach, reach) / reach
        near = 1 - np.abs(u) * u * u
        moments = np.array([*accumulate([near * near * near, u, u, u, u], np.multiply)])
        self._of_subjects, self._of_pseudo = Banded(moments), Banded(moments[:3])

    def of_pools(self, subjects: Floats, pseudo: Floats) -> Self:
        """The same smoother, to `fit` to the totals of pools. Each argument is their shares: nodes x pools."""
        pooled = copy(self)
        pooled._of_subjects, pooled._of_pseudo = Banded(self._of_subjects @ subjects), Banded(self._of_pseudo @ pseudo)
        return pooled

    def fit(self, subjects: Floats, pseudo: Floats) -> Floats:
        """Knots x resamples, from the nodes' counts and sums of pseudo-values."""
        return _intercept(self._of_subjects @ subjects, self._of_pseudo @ pseudo)

    def curve(self, fitted: Floats) -> Floats:
        return fitted[self._on_grid]

    def ici(self, fitted: Floats, subjects: Floats) -> Floats:
        distance = np.where(subjects != 0, subjects * np.abs(self._at_nodes(fitted) - self._nodes.at[:, None]), 0)
        return np.asarray(distance.sum(axis=0) / subjects.sum(axis=0))

    def ici_errors(self, fitted: Floats) -> Floats:
        """For each resample, the mean over the cohort's subjects of the distance from its curve to the cohort's.

        That is how far an estimated curve lies from the true one. By the triangle inequality, the ICI is no further
        from the true ICI. The ICI's own resamples will not do: noise adds to a distance, so they lie above it.
        """

        def of_block(first: int) -> Floats:
            distance = np.abs(self._at_nodes(fitted[:, first : first + BLOCK] - fitted[:, :1]))
            subjects, known = self._nodes.subjects, np.isfinite(distance)  # a lone subject may not have been drawn
            return np.asarray(subjects @ np.where(known, distance, 0) / (subjects @ known))

        return np.concatenate(in_parallel(of_block, range(0, fitted.shape[1], BLOCK)))[1:]

    def _at_nodes(self, fitted: Floats) -> Floats:
        return np.asarray(fitted[self._left] * (1 - self._along) + fitted[self._right] * self._along)


def _bandwidths(ordering: Ordering, points: Floats) -> Floats:
    """The distance from each point to the farthest of its nearest SPAN of the subjects."""
    total = ordering.weight_up_to[-1]
    size = max(int(total * SPAN), 1)
    below = ordering.weight_up_to - ordering.sorted_weight
    below = below[below + size <= total]
    lows, highs = ordering.sorted[: len(below)], ordering.at(below + size - 1)
    window = np.searchsorted((lows + highs) / 2, points)
    around = np.clip([window - 1, window], 0, len(lows) - 1)
    return np.asarray(np.maximum(points - lows[around], highs[around] - points).min(axis=0))


def _intercept(s: Floats, t: Floats) -> Floats:
    """Solves the normal equations from the moments of u (s) and of u times the response (t).

    A term that the data cannot tell from the others drops out. If that is the intercept, it is NaN.
    """

    def over(numerator: Floats, pivot: Floats, size: Floats) -> Floats:
        return np.where(pivot > SINGULAR * size, numerator / pivot, 0)

    by_square, linear_by_square = over(s[2], s[4], s[4]), over(s[3], s[4], s[4])
    cross, linear = s[1] - by_square * s[3], s[2] - linear_by_square * s[3]
    by_linear = over(cross, linear, s[2])
    pivot = s[0] - by_square * s[2] - by_linear * cross
    response = t[0] - by_square * t[2] - by_linear * (t[1] - linear_by_square * t[2])
    return np.where(pivot > SINGULAR * s[0], response / pivot, np.nan)
