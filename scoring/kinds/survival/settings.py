import math
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from scoring.kinds.settings import KindSettings

Years = Annotated[float, Field(gt=0, le=100)]
PER_YEAR = {"years": 1, "months": 12, "days": 365.25}


class SurvivalSettings(KindSettings):
    asked_with_truth: ClassVar[tuple[str, ...]] = ("time_unit",)
    not_in_form = ("event_names",)
    descriptive = ("rank_by", "event_names")
    option_names = {"causes": "--cause"}

    horizon: Years = Field(5.0, title="Horizon in years")
    time_unit: Literal["years", "months", "days"] = Field("years", title="Unit of the truth’s times")
    causes: tuple[PositiveInt, ...] = Field((1,), min_length=1, title="Event codes that are the outcome")
    censor_codes: tuple[NonNegativeInt, ...] = Field((), title="Event codes that count as censoring")
    event_names: dict[int, str] = Field({}, title="What each event code means")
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
        return self

    @property
    def truth_columns(self) -> list[str]:
        return [name for name in (self.censoring_strata, *self.censoring_covariates) if name]

    def in_unit(self, years: float) -> float:
        """In the unit of the truth's times."""
        span = round(years * PER_YEAR[self.time_unit], 10)
        return math.floor(span) if self.time_unit == "days" else span
