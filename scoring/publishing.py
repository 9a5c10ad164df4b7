"""The published form of a report.

A team knows its own predictions, so a curve that sets a few subjects apart gives their outcomes away.
"""

import math

from scoring.comparison import Difference
from scoring.metrics import DIGITS
from scoring.report import ENDS, POOLED, Curve, Estimate, Report

WHOLE_COHORT = ("treat_all", "brier_by_horizon")  # curves that do not divide the cohort by its predictions


def publish(report: Report) -> Report:
    curves, published = report["curves"], report.copy()
    published["metrics"] = {key: _rounded(estimate) for key, estimate in report["metrics"].items()}
    published["curves"] = {key: _published(key, curves) for key in curves if not key.endswith(POOLED)}
    return published


def _published(key: str, curves: dict[str, Curve]) -> Curve:
    """Any other curve must come pooled, or say which of its points are safe: else this fails."""
    is_pooled = key + POOLED in curves
    curve = curves[key + POOLED if is_pooled else key]
    kept = [i for i in range(len(curve["x"])) if is_pooled or key in WHOLE_COHORT or curve["safe"][i]]
    published = Curve(
        x=[significant(curve["x"][i]) or 0.0 for i in kept],
        y=[significant(curve["y"][i]) for i in kept],
        lower=[significant(curve["lower"][i]) for i in kept],
        upper=[significant(curve["upper"][i]) for i in kept],
        withheld=len(curve["x"]) - len(kept),
        pooled=is_pooled,
    )
    if "reason" in curve:
        published["reason"] = curve["reason"]
    return published


def publish_difference(difference: Difference, scale: float) -> Difference:
    """Rounded at the last published digit of the values compared (about `scale`), so that it adds no digit."""
    places = DIGITS - 1 - math.floor(math.log10(abs(scale))) if scale else DIGITS
    published = difference.copy()
    for end in ENDS:
        if (value := difference[end]) is not None:
            published[end] = significant(round(value, places) + 0.0)  # + 0.0 drops the sign of −0.0
    published["p"] = significant(difference["p"])
    return published


def significant(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.{DIGITS}g}")


def _rounded(estimate: Estimate) -> Estimate:
    rounded = estimate.copy()
    for end in ENDS:
        rounded[end] = significant(estimate[end])
    return rounded


def share_withheld(published: Report) -> float:
    """Of the curve that loses most points."""
    return max(curve["withheld"] / (curve["withheld"] + len(curve["x"])) for curve in published["curves"].values())
