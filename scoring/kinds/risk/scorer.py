from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from scoring.arrays import Booleans
from scoring.covariates import categories, design_matrix
from scoring.estimators.brier import measure_brier
from scoring.estimators.censoring import Censoring, KaplanMeier
from scoring.estimators.cox_censoring import CoxCensoring
from scoring.estimators.estimates import Conditions, Estimates
from scoring.estimators.outcomes import CASE, CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.estimators.survival import SurvivalCohort
from scoring.kinds.risk import follow_up, text
from scoring.kinds.risk.data import RiskPredictions, RiskTruth
from scoring.kinds.risk.estimates import measure_risk, measure_score
from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.scorer import FollowUp, Scorer
from scoring.reading.wording import in_years
from scoring.refusal import Refusal
from scoring.reports.display import percent
from scoring.reports.metrics import Metric

DECISION_RANGES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.9, 0.95, 0.99)


class RiskScorer(Scorer[RiskSettings, RiskTruth, RiskPredictions]):
    cohort: SurvivalCohort

    def __init__(self, settings: RiskSettings, metrics: tuple[Metric, ...], truth: RiskTruth) -> None:
        super().__init__(settings, metrics, truth)
        self.setting["horizon"], self.setting["landmark"] = settings.horizon, settings.landmark
        self.setting["max_threshold"] = settings.max_threshold or _decision_range(self.cohort.observed_risk)
        self._grid = sorted({*settings.brier_grid, settings.horizon}) if settings.brier_grid else []
        self._earlier_cohorts: dict[float, SurvivalCohort] = {}

    def selects(self, truth: RiskTruth) -> Booleans:
        return truth.evaluated(self.settings)

    def make_cohort(self) -> SurvivalCohort:
        if not len(self.truth):
            raise Refusal("No subject is left to evaluate.")
        settings, outcomes, causes = self.settings, self.truth.at_horizon(self.settings), []
        within = in_years(settings.horizon)
        if not outcomes.count(CASE):
            causes.append(f"There is no case: nobody has {text.codes(settings, settings.causes)} within {within}.")
        if not outcomes.count(EVENT_FREE):
            causes.append(
                f"Nobody is followed event-free to {within}: the longest time is {self.truth.time.max():g} "
                f"{settings.time_unit}. Check the horizon and the time unit."
            )
        if causes:
            raise Refusal(*causes)
        return SurvivalCohort(self.sample, outcomes, self._censoring(outcomes))

    def describe(self) -> tuple[str, str]:
        return text.outcome(self.settings), text.estimator(self.settings, self.cohort.outcomes.count(COMPETING) > 0)

    def beside(self, entries: Callable[[], Iterable[RiskPredictions]]) -> Self:
        """Without a grid in the protocol, the integrated Brier score uses the horizons that all entries give."""
        if self.settings.brier_grid:
            return self
        horizon = self.settings.horizon
        given = [set(entry.risks) for entry in entries() if horizon in entry.risks]  # the others get no Brier score
        scorer = copy(self)
        scorer._grid = sorted(years for years in set.intersection(*given) if years <= horizon) if given else []
        return scorer

    def estimate(self, predictions: RiskPredictions, most_pools: int | None) -> Estimates:
        risk = predictions.risks.get(self.settings.horizon)
        if risk is not None:
            estimates = measure_risk(self.cohort, risk, self.setting["max_threshold"], most_pools)
            if self._grid:
                self._add_integrated_brier(estimates, predictions)
            return estimates
        if predictions.score is None:
            raise Refusal(f"The predictions give no risk at {in_years(self.settings.horizon)}.")
        return measure_score(self.cohort, predictions.score, most_pools)

    def follow_up(self) -> FollowUp:
        facts = follow_up.censoring_facts(self.cohort, self.settings.horizon) | {
            "Decision curve": f"thresholds from 0 to {percent(self.setting['max_threshold'])}",
            "Estimator": self.setting["estimator"],
        }
        curve = follow_up.censoring_curve(self.cohort.outcomes, self.settings.horizon)
        return FollowUp(facts, follow_up.numbers_at_risk(self.settings, self.truth), curve)

    def _add_integrated_brier(self, estimates: Estimates, predictions: RiskPredictions) -> None:
        """The trapezoid mean of the Brier score from time 0, where it is 0, to the horizon (Graf et al. 1999)."""
        values, grid, risks = estimates.values, self._grid, predictions.risks
        estimates.conditions["integrated_brier"] = Conditions(grid=[float(years) for years in grid])
        values["integrated_brier"] = np.full_like(values["brier"], np.nan)
        if len(grid) > 1 and risks.keys() >= set(grid):
            earlier = [measure_brier(self._cohort_at(years), risks[years]) for years in grid[:-1]]
            curve = np.array([np.zeros_like(values["brier"]), *earlier, values["brier"]])
            values["integrated_brier"] = np.asarray(np.trapezoid(curve, [0, *grid], axis=0)) / self.settings.horizon
            values["brier_by_horizon"], estimates.axes["brier_by_horizon"] = curve[1:], np.array(grid, float)

    def _cohort_at(self, years: float) -> SurvivalCohort:
        """The same subjects and resamples, at a shorter horizon."""
        if years not in self._earlier_cohorts:
            outcomes = replace(self.cohort.outcomes, horizon=self.settings.in_unit(years))
            self._earlier_cohorts[years] = SurvivalCohort(self.sample, outcomes, self._censoring(outcomes))
        return self._earlier_cohorts[years]

    def _censoring(self, outcomes: Outcomes) -> Censoring:
        covariates, strata = self.settings.censoring_covariates, self.settings.censoring_strata
        if covariates:
            design = design_matrix(self.truth, covariates)
            if outcomes.count(CENSORED):
                return CoxCensoring(outcomes, design)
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


def _decision_range(observed_risk: float) -> float:
    """The first round figure whose odds are at least twice those of the observed risk."""
    needed = 2 * observed_risk / (1 + observed_risk)
    return next((end for end in DECISION_RANGES if end >= needed), DECISION_RANGES[-1])
