"""A report: each metric with its interval and each curve with its band, as plain JSON values."""

from dataclasses import dataclass
from typing import Final, NotRequired, TypedDict

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.estimates import Conditions
from scoring.reports.metrics import Metric

FORMAT = 1  # of stored reports and exports
SCORING_VERSION = "2"  # changes whenever the same inputs would give other numbers
POOLED = ":pooled"  # ends the key of a curve's twin, which is drawn from pools of subjects
ENDS: Final = ("estimate", "lower", "upper")
MOST_UNDEFINED = 0.05  # share of resamples; past it there is no interval


class Estimate(Conditions):
    estimate: float | None
    lower: float | None
    upper: float | None
    reason: NotRequired[str]  # why one of the three is null
    undefined_resamples: NotRequired[int]


class Curve(TypedDict):
    x: list[float]
    y: list[float | None]
    lower: list[float | None]
    upper: list[float | None]
    reason: NotRequired[str]
    pooled: NotRequired[bool]  # once published: whether it was drawn from pools of subjects
    pools: NotRequired[int]  # how many
    pool_size: NotRequired[int]  # the fewest people that one may hold


class Setting(TypedDict):
    """What was evaluated, in words and counts."""

    population: str
    outcome: str
    estimator: str
    horizon: float | None
    landmark: float | None
    subjects: int
    cases: int
    controls: NotRequired[int]
    people: NotRequired[int]  # where one may have several rows
    people_with_outcome: NotRequired[int]
    max_threshold: NotRequired[float]  # where the decision curve ends
    replicates: int
    seed: int | None  # None where it is secret


def independent_cases(setting: Setting) -> int:
    return setting.get("people_with_outcome", setting["cases"])


class Report(TypedDict):
    format: int
    scoring_version: str
    setting: Setting
    metrics: dict[str, Estimate]
    curves: dict[str, Curve]


@dataclass(frozen=True)
class Result:
    report: Report
    draws: dict[str, Floats]  # per metric: the estimate, then its value in each resample
    notes: tuple[str, ...]  # what was read
    metrics: tuple[Metric, ...]  # those of its kind


def percentile_bounds(resampled: Floats, levels: tuple[float, float] = (0.025, 0.975)) -> tuple[Floats, Floats]:
    """Two percentiles of each row's finite values; NaN where too many are missing."""
    if resampled.shape[1] == 0:
        return np.full(len(resampled), np.nan), np.full(len(resampled), np.nan)
    finite = np.isfinite(resampled)
    ordered = np.sort(np.where(finite, resampled, np.nan), axis=1)
    defined = finite.sum(axis=1, keepdims=True)
    place = np.maximum(defined - 1, 0) * np.array(levels)
    low = np.take_along_axis(ordered, np.floor(place).astype(int), axis=1)
    high = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=1)
    enough = resampled.shape[1] - defined <= MOST_UNDEFINED * resampled.shape[1]
    bounds = np.where(enough, low + (high - low) * (place % 1), np.nan)
    return bounds[:, 0], bounds[:, 1]


def nullable(values: Floats) -> list[float | None]:
    return [value if finite else None for value, finite in zip(values.tolist(), np.isfinite(values), strict=True)]


def summarise(draws: Floats, why_undefined: str, errors: Floats | None = None) -> Estimate:
    """With `errors`, the value is a distance, and its interval reaches their 95th percentile either way."""
    if not np.isfinite(draws[0]):
        return {"estimate": None, "lower": None, "upper": None, "reason": why_undefined}
    if errors is None:
        resampled, bounds = draws[1:], np.concatenate(percentile_bounds(draws[None, 1:]))
    else:
        margin = percentile_bounds(errors[None], (0, 0.95))[1]
        resampled, bounds = errors, (draws[0] + np.array([-1, 1]) * margin).clip(0)
    lower, upper = nullable(bounds)
    summary: Estimate = {"estimate": float(draws[0]), "lower": lower, "upper": upper}
    if undefined := int(np.count_nonzero(~np.isfinite(resampled))):
        summary["undefined_resamples"] = undefined
    if lower is None:
        summary["reason"] = f"No interval: the value does not exist in {undefined} of {len(draws) - 1} resamples."
    return summary


def trace(x: Floats, draws: Floats) -> Curve:
    """`draws` is points x (the estimate, then each resample)."""
    y = draws[:, 0]
    lower, upper = (np.where(np.isfinite(y), bound, np.nan) for bound in percentile_bounds(draws[:, 1:]))
    curve: Curve = {
        "x": x.tolist(),
        "y": nullable(y),
        "lower": nullable(lower),
        "upper": nullable(upper),
    }
    if None in curve["lower"]:
        curve["reason"] = "Some points have too few subjects or distinct values near them for an estimate or a band."
    return curve


def exact(report: Report) -> Report:
    """Without what only publishing needs."""
    plain = report.copy()
    plain["curves"] = {key: curve for key, curve in report["curves"].items() if not key.endswith(POOLED)}
    return plain
