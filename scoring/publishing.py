"""The published form of a report.

A team knows its own predictions, so a point that sets a few subjects apart gives their outcomes away.
"""

import math
from collections.abc import Sequence

import numpy as np

from scoring.comparison import Difference
from scoring.metrics import DIGITS
from scoring.report import ENDS, Curve, Estimate, Report

FEWEST = 10  # subjects that a published point or group may set apart


def publish(report: Report) -> Report:
    subjects, curves = report["setting"]["subjects"], report["curves"]
    group_bounds = curves["calibration_groups"]["position"] if "calibration_groups" in curves else []
    published = report.copy()
    published["metrics"] = {key: _rounded(estimate) for key, estimate in report["metrics"].items()}
    published["curves"] = {
        key: _with_points(curve, _safe_points(key, curve, subjects, group_bounds)) for key, curve in curves.items()
    }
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


def _with_points(curve: Curve, kept: Sequence[int]) -> Curve:
    published = Curve(
        x=[significant(curve["x"][i]) or 0.0 for i in kept],
        y=[significant(curve["y"][i]) for i in kept],
        lower=[significant(curve["lower"][i]) for i in kept],
        upper=[significant(curve["upper"][i]) for i in kept],
        withheld=len(curve["x"]) - len(kept),
    )
    if "reason" in curve:
        published["reason"] = curve["reason"]
    return published


def _safe_points(key: str, curve: Curve, subjects: int, group_bounds: list[float]) -> Sequence[int]:
    if "position" not in curve:  # the curve does not divide the cohort by its predictions
        return range(len(curve["x"]))
    if "support" in curve:
        return _smooth_points(curve["position"], curve["support"])
    if key == "calibration_groups":
        return _large_groups(curve["position"])
    # A threshold next to a group's bound would set apart those between the two.
    cuts = [0, subjects, *(group_bounds if key == "net_benefit" else [])]
    kept = []
    for point, position in enumerate(curve["position"]):
        if all(position == cut or abs(position - cut) >= FEWEST for cut in cuts):
            cuts.append(position)
            kept.append(point)
    return kept


def _smooth_points(positions: list[float], supports: list[float]) -> list[int]:
    """Each point rests on enough subjects, and there are too few points to solve for single ones."""
    kept: list[int] = []
    for point, (position, support) in enumerate(zip(positions, supports, strict=True)):
        if support >= FEWEST and (not kept or position - positions[kept[-1]] >= FEWEST):
            kept.append(point)
    return kept


def _large_groups(bounds: list[float]) -> list[int]:
    sizes = np.diff(bounds, prepend=0)
    kept = [int(group) for group in np.argsort(sizes, kind="stable") if sizes[group] >= FEWEST]
    # The total less the published groups gives the rest, so the rest must be large enough too.
    return sorted(kept[1:] if 0 < sizes.sum() - sizes[kept].sum() < FEWEST else kept)


def share_withheld(published: Report) -> float:
    """Of the curves whose points a team places itself, the largest share left out."""
    curves = [curve for key, curve in published["curves"].items() if not key.startswith("density")]
    return max(curve["withheld"] / (curve["withheld"] + len(curve["x"])) for curve in curves)
