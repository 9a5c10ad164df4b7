"""Intervals that hold together for a family of paired differences, by the largest standardised one in each resample.

The bootstrap of |a| − |b| fails near 0. But that is no further from its true value than the worse of a − b and a + b,
which are regular. So for a two-sided metric both enter the family.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from scoring.arrays import Floats, Integers
from scoring.estimators.compiled import compiled
from scoring.reports.comparison import Difference, paired_difference
from scoring.reports.metrics import Metric

CONFIDENCE = 0.95
SAME = 1e-7  # a standard error this small beside the entries' own is rounding


class MaxT:
    """`signed` is entries x (estimate, resamples). Entry i is paired with the `others[i]`."""

    def __init__(self, signed: Floats, others: Sequence[slice], two_sided: bool, cases: int) -> None:
        noise = signed[:, 1:] - signed[:, :1]
        noise = np.where(np.isfinite(noise), noise, 0)
        products = noise @ noise.T / noise.shape[1]
        both = np.add.outer(products.diagonal(), products.diagonal())
        signs = (-1, 1) if two_sided else (-1,)
        # By the sign between the two: entries x entries.
        self.errors = {sign: np.sqrt(np.maximum(both + 2 * sign * products, SAME**2 * both + 1e-26)) for sign in signs}
        self._largest = np.zeros(noise.shape[1])
        spans = np.array([paired.indices(len(noise))[:2] for paired in others])
        for sign, errors in self.errors.items():
            _raise_to_largest(self._largest, np.ascontiguousarray(noise), errors, spans, float(sign))
        # The standard errors are estimates too, mostly from the cases. So go to Student's scale.
        self._degrees = max(cases - 1, 1)
        self.critical = float(-stdtrit(self._degrees, ndtr(-np.quantile(self._largest, CONFIDENCE))))

    def p(self, standardised: float) -> float:
        on_normal_scale = -ndtri(stdtr(self._degrees, -abs(standardised)))
        return (1 + int(np.count_nonzero(self._largest >= on_normal_scale))) / (1 + len(self._largest))


@compiled
def _raise_to_largest(largest: Floats, noise: Floats, errors: Floats, spans: Integers, sign: float) -> None:
    """Compiled, since 500 entries make 125,000 pairs in each resample."""
    for i in range(len(spans)):
        for j in range(spans[i, 0], spans[i, 1]):
            per_error = 1 / errors[i, j]
            for b in range(len(largest)):
                largest[b] = max(largest[b], abs(noise[j, b] + sign * noise[i, b]) * per_error)


def all_pairs(entries: int) -> list[slice]:
    return [slice(i + 1, None) for i in range(entries)]


def simultaneous_differences(
    metric: Metric, draws: Sequence[Floats], others: Sequence[slice], cases: int
) -> dict[tuple[int, int], Difference]:
    """Under (j, i), entry j less entry i, for each j among the `others[i]`. The p-values are adjusted likewise."""
    pairs = [(j, i) for i, paired in enumerate(others) for j in range(len(draws))[paired]]
    gaps = {(j, i): paired_difference(metric, {metric.key: draws[j]}, {metric.key: draws[i]}) for j, i in pairs}
    if not any(gap["lower"] is not None for gap in gaps.values()):
        return gaps
    family = MaxT(metric.signed(np.array(draws)), others, metric.two_sided, cases)
    for (j, i), gap in gaps.items():
        if gap["estimate"] is not None and gap["lower"] is not None:
            error = max(float(errors[i, j]) for errors in family.errors.values())
            margin = round(family.critical * error, 12) if gap["lower"] != gap["upper"] else 0.0
            gap["lower"], gap["upper"] = gap["estimate"] - margin, gap["estimate"] + margin
            gap["p"] = family.p(gap["estimate"] / error)
    return gaps
