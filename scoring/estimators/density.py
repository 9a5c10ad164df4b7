"""Weighted Gaussian kernel densities of a marker, reflected at the ends of its scale.

For the cases, f(x) = Σ c w y φ((x − r)/h) / (h Σ c w y), with each r also mirrored at any finite end.
"""

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.banded import Banded
from scoring.estimators.ordering import Ordering

POINTS = 121
UNBOUNDED = (-np.inf, np.inf)
NARROWEST = 1e-300  # a narrower kernel would be infinitely high
REACH = 10  # bandwidths; there the kernel has fallen to 2e-22 of its height


class Density:
    """Cases and controls share one bandwidth: Silverman's rule on all markers, for the smaller class.

    It does not depend on who is a case, so the grid gives no outcome away.
    """

    def __init__(self, ordering: Ordering, smaller_class: int, scale: tuple[float, float]) -> None:
        low, first, third, high = ordering.quantiles(np.array([1, 250, 750, 999]), 1000)
        size = np.abs(ordering.distinct).max()  # a score's scale may be so large that its squares overflow
        deviation = size * _deviation(ordering.sorted / size, ordering) if len(ordering.distinct) > 1 else 0.0
        spread = min(deviation, (third - first) / 1.34) or deviation or abs(low) / 10 or 0.01
        # No narrower than the grid can draw.
        self._bandwidth = max(0.9 * spread * smaller_class**-0.2, (high - low) / (POINTS - 21), NARROWEST)
        self._scale = scale
        margin = 3 * self._bandwidth
        self.grid = np.linspace(max(low - margin, scale[0]), min(high + margin, scale[1]), POINTS)
        self.edges = np.arange(-10, (high - low) / self._bandwidth + 10) * self._bandwidth + low

    def kernel(self, nodes: Floats) -> Banded:
        """Points x nodes."""
        images = [nodes, *(2 * end - nodes for end in self._scale if np.isfinite(end))]
        bumps = np.zeros((POINTS, len(nodes)))
        for image in images:
            distance = np.abs(self.grid[:, None] - image)
            is_near = distance < REACH * self._bandwidth
            bumps[is_near] += np.exp(-0.5 * (distance[is_near] / self._bandwidth) ** 2)
        return Banded(bumps / (self._bandwidth * np.sqrt(2 * np.pi)))


def _deviation(values: Floats, ordering: Ordering) -> float:
    weight = ordering.sorted_weight
    return float(np.sqrt(np.average((values - np.average(values, weights=weight)) ** 2, weights=weight)))
