"""A cohort with all that does not depend on a submission: resamples, weights and pseudo-values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.data import Floats
from scoring.engine.censoring import Censoring, Weights
from scoring.engine.compiled import in_parallel
from scoring.engine.concordance import Pairing
from scoring.engine.resamples import Counts, Resamples
from scoring.engine.sums import weigh
from scoring.outcomes import Outcomes

KEPT_BYTES = 300_000_000  # larger weights are computed again for each entry

Values = dict[str, Floats]


@dataclass(frozen=True)
class Block:
    counts: Counts
    weights: Weights
    controls: Floats  # total weight in each resample
    cases: Floats


class Cohort:
    def __init__(self, outcomes: Outcomes, censoring: Censoring, resamples: Resamples) -> None:
        self.outcomes = outcomes
        self.censoring = censoring
        self.resamples = resamples
        self.case_class = outcomes.is_case.astype(np.int64)
        self._kept: dict[int, tuple[Weights, Floats]] = {}

    def __len__(self) -> int:
        return len(self.outcomes)

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.outcomes)

    @cached_property
    def weight(self) -> Floats:
        """Each subject's censoring weight in the cohort itself."""
        return in_parallel(self.block, [0])[0].weights.ipc.point()

    @property
    def observed_risk(self) -> float:
        return float(self.weight[self.outcomes.is_case].sum() / len(self))

    def block(self, index: int) -> Block:
        counts = self.resamples.counts(index)
        if index in self._kept:
            weights, totals = self._kept[index]
        else:
            weights = self.censoring.weights(counts)
            totals = weigh(counts, weights.ipc, np.ones(len(self)), self.case_class, 2)
            if len(self.resamples.blocks) * weights.size <= KEPT_BYTES:
                self._kept[index] = weights, totals
        return Block(counts, weights, totals[0], totals[1])

    def measure(self, estimator: Callable[[Block], Values]) -> Values:
        """The estimator's values in the cohort (first on the last axis) and then in each resample."""
        parts = in_parallel(lambda index: estimator(self.block(index)), self.resamples.blocks)
        width = self.resamples.replicates + 1
        return {name: np.concatenate([p[name] for p in parts], axis=-1)[..., :width] for name in parts[0]}
