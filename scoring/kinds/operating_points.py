"""The metrics that a protocol's thresholds and top shares ask for. They are never published."""

from collections.abc import Iterator

import numpy as np

from scoring.estimators.cohort import Cohort
from scoring.estimators.operating_points import measure_thresholds, measure_top_shares
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Values
from scoring.kinds.settings import KindSettings
from scoring.reports.display import percent
from scoring.reports.metrics import OPERATING_POINTS, Metric

NOBODY = "Nobody with a known outcome is flagged."
AT_THRESHOLD = {
    "sensitivity": ("Sensitivity", "The share of cases who are flagged"),
    "specificity": ("Specificity", "The share of controls who are not flagged"),
    "ppv": ("PPV", "The share of cases among those flagged"),
    "flagged": ("Flagged", "The share of everyone who is flagged"),
    "net_benefit": ("Net benefit", "True positives per person, less the harm of the false ones"),
}
IN_TOP = ("sensitivity", "ppv")


def operating_metrics(settings: KindSettings) -> Iterator[Metric]:
    points = [
        (_at(p), f"at {percent(p)}", f"a risk of {percent(p)} or more", tuple(AT_THRESHOLD))
        for p in _thresholds(settings)
    ]
    points += [
        (_in_top(s), f"in top {percent(s)}", f"being in the top {percent(s)}", IN_TOP) for s in _shares(settings)
    ]
    for suffix, where, rule, quantities in points:
        for key in quantities:
            label, meaning = AT_THRESHOLD[key]
            decimals = 4 if key == "net_benefit" else 3
            yield Metric(
                key + suffix,
                f"{label} {where}",
                OPERATING_POINTS,
                f"{meaning}, if {rule} flags.",
                decimals=decimals,
                why_undefined=NOBODY,
                is_private=True,
            )


def measure_operating_points(settings: KindSettings, cohort: Cohort, ordering: Ordering, is_risk: bool) -> Values:
    values: Values = {}
    if is_risk and (thresholds := _thresholds(settings)):
        for key, rows in measure_thresholds(cohort, ordering.marker, thresholds).items():
            values |= {key + _at(p): row for p, row in zip(thresholds, rows, strict=True)}
    if shares := _shares(settings):
        for key, rows in measure_top_shares(cohort, ordering, shares).items():
            values |= {key + _in_top(share): row for share, row in zip(shares, rows, strict=True)}
    return values


def _thresholds(settings: KindSettings) -> list[float]:
    return sorted(set(getattr(settings, "thresholds", ())))


def _shares(settings: KindSettings) -> list[float]:
    return sorted(set(getattr(settings, "top_shares", ())))


def _at(threshold: float) -> str:
    return f"_at_{np.format_float_positional(threshold)}"


def _in_top(share: float) -> str:
    return f"_in_top_{np.format_float_positional(share)}"
