from dataclasses import replace
from typing import TypeVar

import numpy as np

from scoring.arrays import Booleans
from scoring.covariates import categories, design_matrix
from scoring.estimators.censoring import Censoring, KaplanMeier
from scoring.estimators.cohort import Block
from scoring.estimators.cox_censoring import CoxCensoring
from scoring.estimators.density import UNBOUNDED
from scoring.estimators.discrimination import Metrics, measure_discrimination
from scoring.estimators.estimates import Estimates
from scoring.estimators.ordering import Ordering
from scoring.estimators.outcomes import CASE, CENSORED, EVENT_FREE, Outcomes
from scoring.estimators.roc import RocCurve
from scoring.estimators.sample import Counts, Values
from scoring.estimators.survival import SurvivalCohort
from scoring.kinds.operating_points import measure_operating_points
from scoring.kinds.scorer import AnyPredictions, FollowUp, Scorer
from scoring.kinds.survival import follow_up, text
from scoring.kinds.survival.settings import SurvivalSettings
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reading.wording import in_years
from scoring.refusal import Refusal

AnySurvivalSettings = TypeVar("AnySurvivalSettings", bound=SurvivalSettings)


class SurvivalScorer(Scorer[AnySurvivalSettings, SurvivalTruth, AnyPredictions]):
    cohort: SurvivalCohort

    def selects(self, truth: SurvivalTruth) -> Booleans:
        return truth.evaluated(self.settings)

    def make_cohort(self) -> SurvivalCohort:
        if not len(self.truth):
            raise Refusal("No subject is left to evaluate.")
        outcomes = self.truth.at_horizon(self.settings)
        if causes := why_unevaluable(self.settings, self.truth, outcomes, self.settings.horizon):
            raise Refusal(*causes)
        return SurvivalCohort(self.sample, outcomes, self._censoring(outcomes))

    def prepare(self) -> None:
        self.setting["horizon"], self.setting["landmark"] = self.settings.horizon, self.settings.landmark
        self._cohorts = {self.settings.horizon: self.cohort}

    def follow_up(self) -> FollowUp:
        horizon = self.settings.horizon
        facts = follow_up.censoring_facts(self.cohort, horizon) | {"Estimator": self.setting["estimator"]}
        table = follow_up.numbers_at_risk(self.settings, self.truth)
        return FollowUp(facts, table, follow_up.censoring_curve(self.cohort, horizon))

    def discrimination(self, ordering: Ordering) -> Metrics:
        concordance = self.cohort.concordance(ordering)

        def metrics(block: Block, arranged: Counts, roc: RocCurve) -> Values:
            return {"tauc": roc.area} | concordance(block, arranged)

        return metrics

    def measure_score(self, ordering: Ordering, most_pools: int | None) -> Estimates:
        estimates = measure_discrimination(self.cohort, ordering, UNBOUNDED, most_pools, self.discrimination(ordering))
        estimates.values |= measure_operating_points(self.settings, self.cohort, ordering, is_risk=False)
        return estimates

    def cohort_at(self, years: float) -> SurvivalCohort:
        """The same subjects and resamples, at another horizon."""
        if years not in self._cohorts:
            outcomes = replace(self.cohort.outcomes, horizon=self.settings.in_unit(years))
            self._cohorts[years] = SurvivalCohort(self.sample, outcomes, self._censoring(outcomes))
        return self._cohorts[years]

    def _censoring(self, outcomes: Outcomes) -> Censoring:
        covariates, strata = self.settings.censoring_covariates, self.settings.censoring_strata
        if covariates:
            design = design_matrix(self.truth, covariates)
            if outcomes.count(CENSORED):
                return CoxCensoring(self.sample, outcomes, design)
        if not strata:
            return KaplanMeier(outcomes, np.zeros(len(outcomes), np.int64))
        stratum, names = categories(self.truth, strata)
        lost = np.setdiff1d(stratum[outcomes.status == CENSORED], stratum[outcomes.status == EVENT_FREE])
        if len(lost):
            raise Refusal(
                f"Nobody with {strata} “{names[lost[0]]}” is followed to the horizon, so censoring cannot be "
                "estimated in that stratum. Merge it with another."
            )
        return KaplanMeier(outcomes, stratum)


def why_unevaluable(settings: SurvivalSettings, truth: SurvivalTruth, outcomes: Outcomes, years: float) -> list[str]:
    """`outcomes` are the truth's at so many years."""
    within, causes = in_years(years), []
    if not outcomes.count(CASE):
        causes.append(f"There is no case: nobody has {text.codes(settings, settings.causes)} within {within}.")
    if not outcomes.count(EVENT_FREE):
        causes.append(
            f"Nobody is followed event-free to {within}: the longest time is {truth.time.max():g} "
            f"{settings.time_unit}. Check the horizon and the time unit."
        )
    return causes
