"""Turns predictions into reports."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from scoring.data import Predictions, Truth
from scoring.engine.cohort import Cohort
from scoring.engine.resamples import Resamples
from scoring.metrics import METRICS
from scoring.refusal import Refusal
from scoring.report import FORMAT, POOLED, SCORING_VERSION, Report, Result, Setting, summarise, trace

if TYPE_CHECKING:
    from scoring.kinds import Protocol


class Scorer:
    """A round prepared for scoring. Keep it: what entries have in common is computed once."""

    def __init__(self, protocol: "Protocol", truth: Truth, population: str = "The primary analysis") -> None:
        self.protocol = protocol
        self._rows = np.flatnonzero(protocol.selects(truth))
        self.truth = truth.take(self._rows)
        if causes := protocol.unevaluable(self.truth):
            raise Refusal(*causes)
        self.seed = protocol.seed or 0
        self._resamples = Resamples(len(self.truth), protocol.replicates, self.seed)
        self._cohorts: dict[float, Cohort] = {}
        self._outcomes = protocol.outcomes(self.truth)
        self.cohort = self.cohort_at(self._outcomes.horizon)
        outcome, estimator = protocol.wording(self.truth)
        horizon, landmark = protocol.timing()
        self.setting = Setting(
            population=population,
            outcome=outcome,
            estimator=estimator,
            horizon=horizon,
            landmark=landmark,
            subjects=len(self.truth),
            cases=int(self.cohort.outcomes.is_case.sum()),
            controls=int(self.cohort.outcomes.is_control.sum()),
            replicates=protocol.replicates,
            seed=self.seed,
        )
        if max_threshold := protocol.decision_range(self.cohort):
            self.setting["max_threshold"] = max_threshold

    def cohort_at(self, horizon: float) -> Cohort:
        """The same subjects and resamples, seen at a horizon in the truth's unit."""
        if horizon not in self._cohorts:
            outcomes = replace(self._outcomes, horizon=horizon)
            self._cohorts[horizon] = Cohort(outcomes, self.protocol.censoring(self.truth, outcomes), self._resamples)
        return self._cohorts[horizon]

    def select(self, predictions: Predictions) -> Predictions:
        return predictions.take(self._rows)

    def score(self, predictions: Predictions, shared_horizons: Collection[float] | None = None) -> Result:
        """A private report. `predictions` cover the whole truth, in its order.

        `shared_horizons` are those of all the entries that it will stand beside; by default its own.
        """
        horizons = predictions.risks if shared_horizons is None else shared_horizons
        return self._score(self.protocol.with_horizons(horizons), predictions, None)

    def score_to_publish(self, predictions: Predictions, most_pools: int) -> Result:
        """Each curve also comes pooled, and only the protocol's horizons are used."""
        return self._score(self.protocol, predictions, most_pools)

    def _score(self, protocol: "Protocol", predictions: Predictions, most_pools: int | None) -> Result:
        found = protocol.estimate(self, self.select(predictions), most_pools)
        draws = {metric.key: found.values[metric.key] for metric in protocol.all_metrics if metric.key in found.values}
        metrics = {key: summarise(draws[key], METRICS[key].why_undefined, found.errors.get(key)) for key in draws}
        for key, conditions in found.conditions.items():
            metrics[key].update(conditions)  # type: ignore[typeddict-item]
        curves = {key: trace(x, found.values[key]) for key, x in found.axes.items()}
        for key, x in found.axes.items():
            if found.pools and key + POOLED in found.values:
                pooled = curves[key + POOLED] = trace(x, found.values[key + POOLED])
                pooled["pools"], pooled["pool_size"] = found.pools.count, found.pools.least
        report = Report(
            format=FORMAT, scoring_version=SCORING_VERSION, setting=self.setting, metrics=metrics, curves=curves
        )
        return Result(report, draws, predictions.notes)
