"""The published form of a report.

A team knows its own predictions, so every digit, and any curve that sets a few subjects apart, tells it of outcomes.
"""

from collections.abc import Callable, Collection, Mapping

from scoring.reports.comparison import Difference
from scoring.reports.display import difference_decimals, published_decimals, show_p
from scoring.reports.metrics import DIGITS, Metric
from scoring.reports.report import ENDS, POOLED, Curve, Estimate, Report


def publish(report: Report, metrics: Mapping[str, Metric], unpooled_curves: Collection[str]) -> Report:
    """Every curve but the `unpooled_curves` must come pooled: else this fails."""
    curves, published = report["curves"], without_seed(report)
    published["metrics"] = {
        key: _published_estimate(metrics[key], estimate) for key, estimate in report["metrics"].items()
    }
    published["curves"] = {
        key: _published_curve(key, curves, key not in unpooled_curves) for key in curves if not key.endswith(POOLED)
    }
    return published


def with_pooled_curves_only(curves: dict[str, Curve]) -> dict[str, Curve]:
    """Each pooled curve also stands in for its detailed one. What is published stays the same."""
    pooled = {key.removesuffix(POOLED): curve for key, curve in curves.items() if key.endswith(POOLED)}
    return curves | {key: curve | {"pooled": True} for key, curve in pooled.items()}


def without_seed(report: Report) -> Report:
    """With the seed, a team could replay the resamples, and read outcomes from every interval and band."""
    stripped = report.copy()
    stripped["setting"] = report["setting"] | {"seed": None}
    return stripped


def publish_difference(metric: Metric, difference: Difference, scale: float) -> Difference:
    """Rounded at the last published digit of the values compared (about `scale`), so that it adds no digit."""
    usual, finest = difference_decimals(metric, scale)
    published = difference.copy()
    for end in ENDS:
        if (value := difference[end]) is not None:
            published[end] = _rounded(value, finest, lambda each: f"{each:z.{usual}f}")
    if (p := difference["p"]) is not None:
        published["p"] = _rounded(p, published_decimals(p), show_p)
    return published


def significant(value: float | None, digits: int = DIGITS) -> float | None:
    return None if value is None else float(f"{value:.{digits}g}")


def _rounded(value: float, decimals: int, show: Callable[[float], str]) -> float:
    """With a further digit where rounding it again could mislead: pages show 0.68847 as 0.688, so it is not 0.6885."""
    while True:
        short = round(value, decimals) + 0.0  # + 0.0 drops the sign of −0.0
        if short == value or show(short * (1 - 1e-12)) == show(short * (1 + 1e-12)) == show(value):
            return short
        decimals += 1


def _published_estimate(metric: Metric, estimate: Estimate) -> Estimate:
    published = estimate.copy()
    for end in ENDS:
        if (value := estimate[end]) is not None:
            decimals = published_decimals(value)
            # A page shows no more digits than these, so only a last 0 or 5 can lie on the edge between two figures.
            is_clear = abs(value) > 1e-100 and round((short := round(value, decimals)) * 10.0**decimals) % 5
            published[end] = short if is_clear else _rounded(value, decimals, metric.show)
    return published


def _published_curve(key: str, curves: dict[str, Curve], is_pooled: bool) -> Curve:
    curve = curves[key + POOLED if is_pooled else key]
    return curve | {
        "x": [significant(x) or 0.0 for x in curve["x"]],
        "y": list(map(significant, curve["y"])),
        "lower": list(map(significant, curve["lower"])),
        "upper": list(map(significant, curve["upper"])),
        "pooled": is_pooled,
    }
