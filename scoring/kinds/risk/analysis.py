"""What a secondary analysis of risks may change: the horizon, the outcome, the landmark and the censoring model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from scoring.arrays import Booleans
from scoring.covariates import matching, numbers
from scoring.estimators.outcomes import CASE, CENSORED, COMPETING
from scoring.kinds.analysis import KNOWN_THEN, Analysis
from scoring.kinds.risk.added_value import added_value
from scoring.kinds.risk.data import RiskPredictions, RiskTruth
from scoring.kinds.risk.landmarks import conditional_risks, later_by
from scoring.kinds.risk.scorer import RiskScorer
from scoring.kinds.risk.settings import RiskSettings
from scoring.reading.wording import counted, in_years
from scoring.refusal import Refusal

OVERRIDES = {"horizon", "causes", "landmark", "censoring_strata", "censoring_covariates"}  # of the protocol's settings
OTHER_SUBTYPE = np.iinfo(np.int64).max  # an event code that competes


class RiskAnalysis(Analysis):
    horizon: float | None = Field(None, gt=0, title="Shorter horizon in years")
    causes: tuple[PositiveInt, ...] = Field(
        (), title="Event codes that are the outcome", description="Other cancers then compete."
    )
    subtype_column: str = Field("", title="Subtype column", description="Cancers of other subtypes compete.")
    subtype_values: tuple[str, ...] = Field((), title="Subtypes that are the outcome")
    discrimination_only: bool = Field(False, title="Discrimination only, which admits detection scores")
    added_covariate: str = Field("", title="Added value of this column", description=KNOWN_THEN)
    landmark: float | None = Field(
        None,
        ge=0,
        le=100,
        title="Landmark in years",
        description="The horizon counts from it. Calibration needs risks both at it and at the window’s end.",
    )
    censoring_strata: str = Field("", title="Censoring strata")
    censoring_covariates: tuple[str, ...] = Field((), title="Censoring covariates (Cox model)")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.subtype_column) != bool(self.subtype_values):
            raise ValueError("For a subtype, give both a column and its values.")
        if self.added_covariate and self.without_calibration:
            raise ValueError("Added value is judged beside a risk of the challenge’s own outcome.")
        return self

    @property
    def without_calibration(self) -> bool:
        """A risk of any cancer is not meant to be calibrated for one subtype."""
        return self.discrimination_only or bool(self.causes or self.subtype_column)

    def delay(self, primary: RiskSettings) -> float:
        """Years from when the predictions were made, at the protocol's landmark, to the start of this analysis."""
        return 0 if self.landmark is None else later_by(self.landmark, -primary.landmark)

    def wanted_horizons(self, primary: RiskSettings) -> list[float]:
        """The risks that it needs of an entry, for the template."""
        if (delay := self.delay(primary)) > 0:
            return [delay, later_by(self.horizon or primary.horizon, delay)]
        return [self.horizon] if self.horizon and self.horizon < primary.horizon else []

    def predictors(self) -> list[str]:
        return [*super().predictors(), self.added_covariate, self.censoring_strata, *self.censoring_covariates]

    def columns(self) -> list[str]:
        return [*super().columns(), self.subtype_column]

    def split_by_event(self, primary: RiskSettings, truth: RiskTruth) -> tuple[Booleans, Booleans]:
        event = truth.at_horizon(primary).event
        return event == CASE, event == CENSORED

    def settings(self, primary: RiskSettings) -> dict[str, Any]:
        changes = self.model_dump(include=OVERRIDES, exclude_defaults=True)
        horizon, delay = self.horizon or primary.horizon, self.delay(primary)
        if horizon > primary.horizon:
            raise Refusal("An analysis cannot look further than the challenge’s horizon.")
        if delay < 0:
            raise Refusal("An analysis cannot start before the protocol’s landmark, when the predictions were made.")
        if self.horizon or delay:
            grid = (later_by(years, -delay) for years in primary.brier_grid)
            changes["brier_grid"] = [years for years in grid if 0 < years < horizon]
        if self.censoring_strata or self.censoring_covariates:
            changes = {"censoring_strata": "", "censoring_covariates": ()} | changes
        return changes

    def recode(self, primary: RiskSettings, truth: RiskTruth) -> RiskTruth:
        if absent := [code for code in self.causes if code not in truth.event]:
            raise Refusal(f"No subject has the event code {absent[0]}.")
        if self.added_covariate:
            truth = replace(truth, primary=truth.primary & ~np.isnan(numbers(truth, self.added_covariate)))
        if self.subtype_column:
            has_outcome = np.isin(truth.event, self.causes or primary.causes)
            others = has_outcome & ~matching(truth, self.subtype_column, self.subtype_values)
            truth = replace(truth, outcomes=truth.outcomes.assign(event=np.where(others, OTHER_SUBTYPE, truth.event)))
        return truth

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

    def outcome(self, primary_outcome: str) -> str:
        subtype = f", with {self.subtype_column} {' or '.join(self.subtype_values)}" if self.subtype_column else ""
        return primary_outcome + subtype

    def note(self, primary: RiskSettings, truth: RiskTruth) -> str:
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
            f"the {counted(competing, 'competing event')} before the landmark. Any other gets discrimination only, "
            f"from its risk nearest to {end} years."
        )
