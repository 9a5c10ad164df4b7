import math
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from scoring.kinds.settings import KindSettings

Years = Annotated[float, Field(gt=0, le=100)]
PER_YEAR = {"years": 1, "months": 12, "days": 365.25}


class RiskSettings(KindSettings):
    """Score risks of an outcome within a horizon."""

    summary = "Risk: the probability of an outcome within some years"
    kind_class = "scoring.kinds.risk.kind:Risk"
    asked_with_truth = ("time_unit",)
    not_in_form = ("event_names",)
    descriptive = ("rank_by", "event_names")
    outdating = ("horizon",)
    option_names = {"causes": "--cause"}

    rank_by: str = Field("tauc", title="Official ranking")
    horizon: Years = Field(5.0, title="Horizon in years")
    time_unit: Literal["years", "months", "days"] = Field("years", title="Unit of the truth’s times")
    causes: tuple[PositiveInt, ...] = Field((1,), min_length=1, title="Event codes that are the outcome")
    censor_codes: tuple[NonNegativeInt, ...] = Field((), title="Event codes that count as censoring")
    event_names: dict[int, str] = Field({}, title="What each event code means")
    max_threshold: float | None = Field(
        None,
        gt=0,
        lt=1,
        title="Highest risk threshold",
        description="The decision curve runs from 0 to this: 0.05 is 5%. Leave it empty to suit the observed risk.",
    )
    brier_grid: tuple[Years, ...] = Field(
        (),
        max_length=20,
        title="Horizons of the integrated Brier score",
        description="In years, such as 1, 2, 3, 4, 5. Leave empty to publish none.",
    )
    landmark: float = Field(
        0.0,
        ge=0,
        le=100,
        title="Landmark in years",
        description="Only those event-free and still followed after it are evaluated; the horizon counts from it.",
    )
    censoring_strata: str = Field(
        "",
        title="Censoring strata",
        description="A column of the truth within whose values censoring is estimated.",
    )
    censoring_covariates: tuple[str, ...] = Field(
        (), title="Censoring covariates", description="Or columns of the truth for a Cox model of censoring."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if set(self.causes) & set(self.censor_codes):
            raise ValueError("An event code cannot be both the outcome and censoring.")
        if self.censoring_strata and self.censoring_covariates:
            raise ValueError("Choose censoring strata or censoring covariates, not both.")
        if any(horizon > self.horizon for horizon in self.brier_grid):
            raise ValueError("The horizons of the integrated Brier score cannot pass the challenge’s horizon.")
        return self

    @property
    def truth_columns(self) -> list[str]:
        return [name for name in (self.censoring_strata, *self.censoring_covariates) if name]

    def in_unit(self, years: float) -> float:
        """In the unit of the truth's times."""
        span = round(years * PER_YEAR[self.time_unit], 10)
        return math.floor(span) if self.time_unit == "days" else span
