"""A sample of cases and controls, with all that does not depend on an entry: its weights in each resample."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.estimators.censoring import Censoring, NoCensoring, Weights
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts, Resamples, Sample, Values
from scoring.estimators.sums import Classes, weigh
from scoring.estimators.threads import in_parallel

KEPT_BYTES = 300_000_000  # larger weights are computed again for each entry


@dataclass(frozen=True)
class Block:
    """Resamples with their weights."""

    counts: Counts
    total: Floats  # n
    weights: Weights
    controls: Floats  # Σ c w (1 − y)
    cases: Floats  # Σ c w y


class Cohort:
    """Those who are neither case nor control were censored, and have the weight 0."""

    def __init__(
        self, sample: Sample, is_case: Booleans, is_control: Booleans, censoring: Censoring | None = None
    ) -> None:
        self.sample = sample
        self.is_case = is_case
        self.is_control = is_control
        self.censoring = censoring or NoCensoring(is_case)
        self.case_class = is_case.astype(np.int64)
        self._by_class = Classes.of(self.case_class, 2, among=is_case | is_control)
        self._kept: dict[int, tuple[Weights, Floats]] = {}

    def __len__(self) -> int:
        return len(self.sample)

    def ordering(self, marker: Floats) -> Ordering:
        return Ordering(marker, self.sample.weight)

    @cached_property
    def weight(self) -> Floats:
        """Each subject's censoring weight in the sample itself."""
        return in_parallel(self._weighted, [self.sample.block(0)])[0].weights.ipc.point()

    @property
    def observed_risk(self) -> float:
        return float(np.average(self.weight * self.is_case, weights=self.sample.weight))

    def measure(self, estimator: Callable[[Block], Values]) -> Values:
        """As `Sample.measure`, for an estimator that needs the weights."""
        return self.sample.measure(lambda resamples: estimator(self._weighted(resamples)))

    def _weighted(self, resamples: Resamples) -> Block:
        number, counts, total = resamples
        if number in self._kept:
            weights, by_class = self._kept[number]
        else:
            weights = self.censoring.weights(counts)
            by_class = weigh(counts, weights.ipc, self._by_class)
            if len(self.sample.blocks) * weights.size <= KEPT_BYTES:
                self._kept[number] = weights, by_class
        return Block(counts, total, weights, controls=by_class[0], cases=by_class[1])
