"""What an analysis of times to event may change: the horizon, the outcome, the landmark and the censoring model."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from scoring.arrays import Booleans
from scoring.covariates import matching
from scoring.estimators.outcomes import CASE, CENSORED
from scoring.events import Label, code_of, codes_of
from scoring.kinds.analysis import Analysis
from scoring.kinds.survival.horizons import later_by
from scoring.kinds.survival.settings import SurvivalSettings
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.refusal import Refusal

OVERRIDES = {"horizon", "causes", "landmark", "censoring_strata", "censoring_covariates"}  # of the protocol's settings
OTHER_SUBTYPE = np.iinfo(np.int64).max  # an event code that competes


class SurvivalAnalysis(Analysis):
    method = (
        "Each applies the same estimators to its own subjects, outcome and horizon, as stated above its table, with "
        "censoring weights and resamples of those subjects. Where the outcome is narrowed to some events, the others "
        "compete and only discrimination is reported."
    )

    horizon: float | None = Field(None, gt=0, title="Shorter horizon in years")
    causes: tuple[Label, ...] = Field((), title="Events that are the outcome", description="Other events then compete.")
    subtype_column: str = Field("", title="Subtype column", description="Outcomes of other subtypes compete.")
    subtype_values: tuple[str, ...] = Field((), title="Subtypes that are the outcome")
    landmark: float | None = Field(
        None,
        ge=0,
        le=100,
        title="Landmark in years",
        description="The horizon counts from it. Any calibration needs risks both at it and at the window’s end.",
    )
    censoring_strata: str = Field("", title="Censoring strata")
    censoring_covariates: tuple[str, ...] = Field((), title="Censoring covariates (Cox model)")

    @model_validator(mode="after")
    def _subtype_is_complete(self) -> Self:
        if bool(self.subtype_column) != bool(self.subtype_values):
            raise ValueError("For a subtype, give both a column and its values.")
        return self

    def delay(self, primary: SurvivalSettings) -> float:
        """Years from when the predictions were made, at the protocol's landmark, to the start of this analysis."""
        return 0 if self.landmark is None else later_by(self.landmark, -primary.landmark)

    def predictors(self) -> list[str]:
        return [*super().predictors(), self.censoring_strata, *self.censoring_covariates]

    def columns(self) -> list[str]:
        return [*super().columns(), self.subtype_column]

    def split_by_event(self, primary: SurvivalSettings, truth: SurvivalTruth) -> tuple[Booleans, Booleans]:
        event = truth.at_horizon(primary).event
        return event == CASE, event == CENSORED

    def settings(self, primary: Any) -> dict[str, Any]:
        if (self.horizon or 0) > primary.horizon:
            raise Refusal("An analysis cannot look further than the challenge’s horizon.")
        if self.delay(primary) < 0:
            raise Refusal("An analysis cannot start before the protocol’s landmark, when the predictions were made.")
        changes = self.model_dump(include=OVERRIDES, exclude_defaults=True)
        if self.causes:
            changes["competing_codes"] = ()
        if self.censoring_strata or self.censoring_covariates:
            changes = {"censoring_strata": "", "censoring_covariates": ()} | changes
        return changes

    def recode(self, primary: Any, truth: SurvivalTruth) -> SurvivalTruth:
        if absent := [code for code in self.causes if code_of(code) not in truth.event]:
            raise Refusal(f"No subject has the event {absent[0]}.")
        if not self.subtype_column:
            return truth
        has_outcome = np.isin(truth.event, codes_of(self.causes or primary.causes))
        others = has_outcome & ~matching(truth, self.subtype_column, self.subtype_values)
        return replace(truth, outcomes=truth.outcomes.assign(event=np.where(others, OTHER_SUBTYPE, truth.event)))

    def outcome(self, primary_outcome: str) -> str:
        subtype = f", with {self.subtype_column} {' or '.join(self.subtype_values)}" if self.subtype_column else ""
        return primary_outcome + subtype
