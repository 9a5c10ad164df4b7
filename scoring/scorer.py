"""Turns predictions into reports."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from scoring.data import Predictions, Truth
from scoring.engine.cohort import Cohort
from scoring.engine.resamples import Resamples
from scoring.metrics import METRICS
from scoring.refusal import Refusal
from scoring.report import FORMAT, SCORING_VERSION, Report, Result, Setting, summarise, trace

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
        self._resamples = Resamples(len(self.truth), protocol.replicates, protocol.seed)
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
            replicates=protocol.replicates,
            seed=protocol.seed,
        )

    def cohort_at(self, horizon: float) -> Cohort:
        """The same subjects and resamples, seen at a horizon in the truth's unit."""
        if horizon not in self._cohorts:
            outcomes = replace(self._outcomes, horizon=horizon)
            self._cohorts[horizon] = Cohort(outcomes, self.protocol.censoring(self.truth, outcomes), self._resamples)
        return self._cohorts[horizon]

    def select(self, predictions: Predictions) -> Predictions:
        return predictions.take(self._rows)

    def score(self, predictions: Predictions, *, private: bool = False) -> Result:
        """`predictions` cover the whole truth, in its order.

        A private report cannot be published, and so uses every horizon that the entry gives.
        """
        protocol = self.protocol.with_horizons_of(predictions) if private else self.protocol
        values, axes = protocol.estimate(self, self.select(predictions), public=not private)
        draws = {metric.key: values[metric.key] for metric in protocol.all_metrics if metric.key in values}
        report = Report(
            format=FORMAT,
            scoring_version=SCORING_VERSION,
            setting=self.setting,
            metrics={key: summarise(draws[key], METRICS[key].why_undefined) for key in draws},
            curves={key: trace(axis, values[key]) for key, axis in axes.items() if key not in draws},
        )
        for key in draws.keys() & axes.keys():
            report["metrics"][key]["grid"] = axes[key].x.tolist()
        return Result(report, draws, predictions.notes)
