"""Numbers as pages, reports and the terminal show them. Each is rounded once, from its exact value."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from scoring.reports.metrics import DIGITS, Metric
from scoring.reports.report import ENDS


class Shown(NamedTuple):
    estimate: str
    interval: str


def show_estimate(metric: Metric, values: Mapping[str, Any]) -> Shown:
    if values["lower"] is None:
        return Shown(metric.show(values["estimate"]), _no_interval(values))
    return Shown(metric.show(values["estimate"]), f"{metric.show(values['lower'])} to {metric.show(values['upper'])}")


class ShownMetric(NamedTuple):
    label: str
    estimate: str
    interval: str  # or why there is none


def show_metrics(metrics: Iterable[Metric], estimates: Mapping[str, Mapping[str, Any]]) -> list[ShownMetric]:
    shown = []
    for metric in metrics:
        if values := estimates.get(metric.key):
            estimate, interval = show_estimate(metric, values)
            label = f"{metric.label} {show_condition(values)}".strip()
            shown.append(ShownMetric(label, estimate, values.get("reason", interval)))
    return shown


def show_difference(metric: Metric, gap: Mapping[str, Any], scale: float | None = None) -> Shown:
    """What is not 0 never shows as 0. `scale` is the size of the values compared, whose digits it must not pass."""
    decimals, finest = difference_decimals(metric, scale)
    if any(gap[end] and not round(gap[end], decimals) for end in ENDS):
        decimals = finest
    unit = f"{10**-decimals:.{decimals}f}"

    def is_tiny(value: float | None) -> bool:
        return bool(value and not round(value, decimals))

    def number(value: float | None) -> str:
        if value is not None and is_tiny(value):
            return "just above 0" if value > 0 else "just below 0"
        return "–" if value is None else f"{value:z.{decimals}f}".replace("-", "−")

    estimate, lower, upper = (gap[end] for end in ENDS)
    if lower is None:
        interval = _no_interval(gap)
    elif is_tiny(lower) and is_tiny(upper) and lower * upper > 0:
        interval = f"{'above' if lower > 0 else 'below'} 0 by less than {unit}"
    else:
        interval = f"{number(lower)} to {number(upper)}"
    return Shown(f"less than {unit}" if is_tiny(estimate) else number(estimate), interval)


def difference_decimals(metric: Metric, scale: float | None) -> tuple[int, int]:
    """The usual decimals of a difference, and the most."""
    if not scale:
        return metric.decimals, metric.decimals + 1
    return metric.decimals_of(scale), max(published_decimals(scale), 0)


def published_decimals(value: float) -> int:
    return DIGITS - 1 - math.floor(math.log10(abs(value))) if value else DIGITS


def show_p(p: float | None) -> str:
    if p is None:
        return "–"
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def show_condition(values: Mapping[str, Any]) -> str:
    """Such as “at 90% sensitivity”; empty for a value that has none."""
    if "sensitivity" in values:
        return f"at {percent(values['sensitivity'])} sensitivity"
    return f"over {horizons(values['grid'])}" if len(values.get("grid", ())) > 1 else ""


def show_subjects(setting: Mapping[str, Any], unit: str) -> str:
    """Such as “394 subjects from 197 people”."""
    people = f" from {setting['people']:,} people" if "people" in setting else ""
    return f"{setting['subjects']:,} {unit}{people}"


def show_grid(values: Mapping[str, Any]) -> str:
    """For a cell of a CSV file."""
    return " ".join(f"{years:g}" for years in values.get("grid", ()))


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def horizons(years: Iterable[float]) -> str:
    *earlier, last = (f"{each:g}" for each in years)
    return f"{', '.join(earlier)} and {last} years" if earlier else f"{last} years"


def _no_interval(values: Mapping[str, Any]) -> str:
    return "not defined" if values["estimate"] is None else "no interval"
