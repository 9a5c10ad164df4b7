"""What risks add to an analysis of times to event: which of an entry's risks it takes, and a covariate's value."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from scoring.covariates import numbers
from scoring.estimators.outcomes import COMPETING
from scoring.kinds.analysis import KNOWN_THEN
from scoring.kinds.risk.added_value import added_value
from scoring.kinds.risk.landmarks import conditional_risks
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.risk.scorer import RiskScorer
from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.survival.analysis import SurvivalAnalysis
from scoring.kinds.survival.horizons import later_by
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reading.wording import in_years, pluralised
from scoring.refusal import Refusal


class RiskAnalysis(SurvivalAnalysis):
    discrimination_only: bool = Field(False, title="Discrimination only, which admits detection scores")
    added_covariate: str = Field("", title="Added value of this column", description=KNOWN_THEN)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.added_covariate and self.without_calibration:
            raise ValueError("Added value is judged beside a risk of the challenge’s own outcome.")
        return self

    @property
    def without_calibration(self) -> bool:
        """A risk of any cancer is not meant to be calibrated for one subtype."""
        return self.discrimination_only or bool(self.causes or self.subtype_column)

    def wanted_horizons(self, primary: RiskSettings) -> list[float]:
        """The risks that it needs of an entry, for the template."""
        if (delay := self.delay(primary)) > 0:
            return [delay, later_by(self.horizon or primary.horizon, delay)]
        return [self.horizon] if self.horizon and self.horizon < primary.horizon else []

    def predictors(self) -> list[str]:
        return [*super().predictors(), self.added_covariate]

    def settings(self, primary: RiskSettings) -> dict[str, Any]:
        changes, delay = super().settings(primary), self.delay(primary)
        if self.horizon or delay:
            grid = (later_by(years, -delay) for years in primary.brier_grid)
            changes["brier_grid"] = [years for years in grid if 0 < years < (self.horizon or primary.horizon)]
        return changes

    def recode(self, primary: RiskSettings, truth: SurvivalTruth) -> SurvivalTruth:
        if self.added_covariate:
            truth = replace(truth, primary=truth.primary & ~np.isnan(numbers(truth, self.added_covariate)))
        return super().recode(primary, truth)

    def predictions(self, primary: RiskSettings, given: RiskPredictions) -> RiskPredictions | None:
        horizon, delay = self.horizon or primary.horizon, self.delay(primary)
        risks = conditional_risks(given.risks, delay) if delay else given.risks
        if horizon in risks:
            return RiskPredictions(score=risks[horizon]) if self.without_calibration else RiskPredictions(risks)
        if delay and given.risks:  # no risk for this window, but still an order of the subjects
            nearest = min(given.risks, key=lambda years: abs(years - delay - horizon))
            return RiskPredictions(score=given.risks[nearest])
        return given if given.score is not None and (self.without_calibration or delay) else None

    def further_results(self, scorer: RiskScorer, predictions: RiskPredictions) -> Mapping[str, Any]:
        if not self.added_covariate:
            return {}
        risk = predictions.take(scorer.rows).risks.get(scorer.settings.horizon)
        if risk is None:
            return {"reason": "It gives no risk for this window."}
        try:
            return {"added_value": added_value(scorer.cohort, risk, numbers(scorer.truth, self.added_covariate))}
        except Refusal as refusal:
            return {"reason": str(refusal)}

    def population(self) -> list[str]:
        return super().population() + [f"with {self.added_covariate} known"] * bool(self.added_covariate)

    def note(self, primary: RiskSettings, truth: SurvivalTruth) -> str:
        """How predictions are carried to a later landmark, and what that leaves out."""
        if not (delay := self.delay(primary)):
            return ""
        settings = primary.changed(**self.settings(primary))
        ended_before = truth.evaluated(primary) & ~truth.evaluated(settings)
        competing = int((ended_before & (truth.at_horizon(settings).event == COMPETING)).sum())
        start, end = (f"{years:g}" for years in self.wanted_horizons(primary))
        return (
            f"The predictions were made {in_years(delay)} before the landmark. An entry that gives the risks "
            f"F({start}) and F({end}) is scored on (F({end}) − F({start})) / (1 − F({start})), which ignores "
            f"the {pluralised(competing, 'competing event')} before the landmark. Any other gets discrimination only, "
            f"from its risk nearest to {end} years."
        )
