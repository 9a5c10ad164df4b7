"""Differences between entries, from the resamples that they share."""

from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

import numpy as np

from scoring.arrays import Floats
from scoring.reports.metrics import Metric
from scoring.reports.report import summarise

Draws = Mapping[str, Floats]


class Difference(TypedDict):
    metric: str
    estimate: float | None
    lower: float | None
    upper: float | None
    p: float | None
    reason: NotRequired[str]


def difference(key: str, first: Floats, second: Floats) -> Difference:
    """first − second, with a two-sided bootstrap p-value. Each holds the estimate and then the resamples."""
    with np.errstate(invalid="ignore"):
        gaps = np.round(first - second, 12) + 0.0  # sums in another order are no difference
    summary = summarise(gaps, "One of the two has no value.")
    result = Difference(
        metric=key, estimate=summary["estimate"], lower=summary["lower"], upper=summary["upper"], p=None
    )
    if "reason" in summary:
        result["reason"] = summary["reason"]
    else:
        resampled = gaps[1:][np.isfinite(gaps[1:])]
        fewer = min(np.count_nonzero(resampled <= 0), np.count_nonzero(resampled >= 0))
        result["p"] = min(1.0, 2 * (1 + int(fewer)) / (len(resampled) + 1))
    return result


def reversed_difference(gap: Difference) -> Difference:
    """second − first."""
    estimate, lower, upper = (None if end is None else -end for end in (gap["estimate"], gap["upper"], gap["lower"]))
    return Difference(metric=gap["metric"], estimate=estimate, lower=lower, upper=upper, p=gap["p"])


def first_is_better(metric: Metric, gap: Difference) -> bool | None:
    """Of a difference in the quantity that ranks, from its exact interval. None if that holds 0."""
    if gap["lower"] is None or gap["upper"] is None or gap["lower"] <= 0 <= gap["upper"]:
        return None
    return (gap["lower"] > 0) == metric.higher_is_better


def paired_difference(metric: Metric, first: Draws, second: Draws) -> Difference:
    """In the quantity that ranks."""
    return difference(metric.key, metric.quantity(first[metric.key]), metric.quantity(second[metric.key]))


def compare(metrics: Iterable[Metric], first: Draws, second: Draws) -> list[Difference]:
    """On every ranking metric that both have."""
    shared = (metric for metric in metrics if metric.best and metric.key in first and metric.key in second)
    return [paired_difference(metric, first, second) for metric in shared]
