"""All that was estimated for one entry, before it is summed up in a report."""

from dataclasses import dataclass, field
from typing import TypedDict

from scoring.arrays import Floats
from scoring.estimators.pools import Pools
from scoring.estimators.sample import Values

MARK = "pooled "


class Conditions(TypedDict, total=False):
    """What a value depends on, beside the subjects and the outcome. It is stated wherever the value is."""

    grid: list[float]  # horizons in years
    sensitivity: float


@dataclass
class Estimates:
    values: Values  # of each metric and curve, in the sample and then in each resample
    axes: dict[str, Floats] = field(default_factory=dict)  # the x of each curve
    pooled: Values = field(default_factory=dict)  # the curves again, from the totals of `pools` alone
    pools: Pools | None = None
    pooled_axes: dict[str, Floats] = field(default_factory=dict)
    errors: Values = field(default_factory=dict)  # resampled bounds on a metric's error, if they give its interval
    conditions: dict[str, Conditions] = field(default_factory=dict)

    @classmethod
    def split(
        cls, measured: Values, axes: dict[str, Floats], pools: Pools | None, pooled_axes: dict[str, Floats]
    ) -> "Estimates":
        """From one estimator's values, among which `as_pooled` has marked some."""
        pooled = {key.removeprefix(MARK): measured.pop(key) for key in list(measured) if key.startswith(MARK)}
        return cls(measured, axes, pooled, pools, pooled_axes)


def as_pooled(curves: Values) -> Values:
    return {MARK + key: curve for key, curve in curves.items()}
