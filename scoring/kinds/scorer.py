"""A truth that is prepared for scoring: it turns predictions into reports."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from scoring.arrays import Booleans
from scoring.estimators.cohort import Cohort
from scoring.estimators.estimates import Estimates
from scoring.estimators.sample import Clusters, Sample
from scoring.estimators.threads import in_parallel, one_blas_thread
from scoring.kinds.settings import KindSettings
from scoring.predictions import Predictions
from scoring.reading.wording import pluralised
from scoring.refusal import Refusal
from scoring.reports.metrics import Metric
from scoring.reports.report import FORMAT, POOLED, SCORING_VERSION, Report, Result, Setting, summarise, trace
from scoring.truth import Truth

AnySettings = TypeVar("AnySettings", bound=KindSettings)
AnyTruth = TypeVar("AnyTruth", bound=Truth)
AnyPredictions = TypeVar("AnyPredictions", bound=Predictions)

FEWEST_PEOPLE = 5


class FollowUp(NamedTuple):
    """What organisers are shown of a truth that has times."""

    facts: dict[str, str]
    table: list[list[str]]  # headings first
    censoring_curve: list[list[float]]  # years, and G at each


class Scorer(ABC, Generic[AnySettings, AnyTruth, AnyPredictions]):
    """Keep it: what entries have in common is computed once. It raises a Refusal if the truth cannot be evaluated."""

    @one_blas_thread
    def __init__(
        self, settings: AnySettings, metrics: tuple[Metric, ...], truth: AnyTruth, drawn_with: Booleans | None = None
    ) -> None:
        """A person's rows may lie in several subgroups. With all those as `drawn_with`, they share their resamples."""
        self.settings = settings
        self.metrics = metrics
        selected = self.selects(truth)
        self.rows = np.flatnonzero(selected)
        self.truth = truth.take(self.rows)
        clusters = _clusters(truth, selected, selected if drawn_with is None else selected | drawn_with)
        self.sample = sample = Sample(
            self.truth.ids, settings.replicates, settings.seed or 0, self.truth.weight, clusters
        )
        self.cohort = cohort = self.make_cohort()
        outcome, estimator = self.describe()
        if settings.weight_column:
            estimator += f"; sampling weights from “{settings.weight_column}”"
        self.setting = Setting(
            population="The primary analysis",
            outcome=outcome,
            estimator=estimator,
            horizon=None,
            landmark=None,
            subjects=len(sample),
            cases=int(cohort.is_case.sum()),
            controls=int(cohort.is_control.sum()),
            replicates=sample.replicates,
            seed=sample.seed,
        )
        if clusters:
            self.setting["people"], self.setting["people_with_outcome"] = sample.people(), sample.people(cohort.is_case)
            if sample.people() < FEWEST_PEOPLE:
                raise Refusal(
                    f"The column “{settings.cluster_column}” has {pluralised(sample.people(), 'different value')} "
                    f"here, and resampling needs at least {FEWEST_PEOPLE} people. "
                    "Check that it is the right column."
                )
        self.prepare()

    @abstractmethod
    def make_cohort(self) -> Cohort:
        """Says who in `self.truth` is a case and who a control."""

    @abstractmethod
    def describe(self) -> tuple[str, str]:
        """The outcome and the estimator, in a few words each."""

    @abstractmethod
    def estimate(self, predictions: AnyPredictions, most_pools: int | None) -> Estimates:
        """For the subjects of `self.truth`. With `most_pools`, each curve also comes pooled, for publishing."""

    def prepare(self) -> None:
        """Whatever else all entries share. It may add to `self.setting`."""

    def selects(self, truth: AnyTruth) -> Booleans:
        return truth.primary

    def beside(self, entries: Callable[[], Iterable[AnyPredictions]]) -> Self:
        """A scorer whose private reports can stand side by side. It calls `entries` only if that depends on them."""
        return self

    def follow_up(self) -> FollowUp:
        return FollowUp({}, [], [])

    @one_blas_thread
    def score(self, predictions: AnyPredictions, most_pools: int | None = None) -> Result:
        """`predictions` cover the whole truth, in its order. Without `most_pools` the report cannot be published."""
        found = self.estimate(predictions.take(self.rows), most_pools)
        estimated = [metric for metric in self.metrics if metric.key in found.values]
        draws = {metric.key: found.values[metric.key] for metric in estimated}
        metrics = {m.key: summarise(draws[m.key], m.why_undefined, found.errors.get(m.key)) for m in estimated}
        for key, conditions in found.conditions.items():
            metrics[key].update(conditions)  # type: ignore[typeddict-item]
        points = {key: (x, found.values[key]) for key, x in found.axes.items()}
        points |= {key + POOLED: (found.pooled_axes[key], values) for key, values in found.pooled.items()}
        curves = dict(zip(points, in_parallel(lambda each: trace(*each), points.values()), strict=True))
        if found.pools:
            for key in found.pooled:
                pooled = curves[key + POOLED]
                pooled["pools"], pooled["pool_size"] = found.pools.count, found.pools.least
        report = Report(
            format=FORMAT, scoring_version=SCORING_VERSION, setting=self.setting, metrics=metrics, curves=curves
        )
        return Result(report, draws, predictions.notes, self.metrics)


def _clusters(truth: Truth, selected: Booleans, drawn: Booleans) -> Clusters | None:
    """People are numbered in the order of their first rows, so their labels change nothing."""
    if truth.person is None:
        return None
    person, labels = pd.factorize(truth.person[drawn])
    return Clusters(person[selected[drawn]].astype(np.int64), len(labels))
