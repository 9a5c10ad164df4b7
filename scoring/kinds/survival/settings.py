import math
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from scoring.events import Label, codes_of
from scoring.kinds.settings import AS_WRITTEN, IF_UNUSUAL, KindSettings, TopShares
from scoring.schema import as_text

Years = Annotated[float, Field(gt=0, le=100)]
PER_YEAR = {"years": 1, "months": 12, "days": 365.25}


class SurvivalSettings(KindSettings):
    asked_with_truth: ClassVar[tuple[str, ...]] = ("time_unit",)
    not_in_form = ("event_names",)
    descriptive = ("rank_by", "event_names")
    headings = {"id_column": "id", "time_column": "time", "event_column": "event"}
    option_names = {"causes": "--cause"}

    time_column: str = Field("", title="Column of times", description=IF_UNUSUAL)
    event_column: str = Field("", title="Column of events", description=IF_UNUSUAL)
    horizon: Years = Field(5.0, title="Horizon in years")
    time_unit: Literal["years", "months", "days"] = Field("years", title="Unit of the truth’s times")
    causes: tuple[Label, ...] = Field((1,), min_length=1, title="Events that are the outcome", description=AS_WRITTEN)
    censor_codes: tuple[Label, ...] = Field(
        (), title="Events that count as censoring", description="Beside the code 0."
    )
    competing_codes: tuple[Label, ...] = Field(
        (),
        title="Events that compete",
        description="All others compete, named or not. Name a word here only if a truth is refused because it "
        "looks like a typing error.",
    )
    event_names: dict[Label, str] = Field({}, title="What each event code means")
    top_shares: TopShares = ()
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
        roles = [set(codes_of(labels)) for labels in (self.causes, self.censor_codes, self.competing_codes)]
        if len(set.union(*roles)) < sum(map(len, roles)):
            raise ValueError("An event cannot be both the outcome and censoring, or have any two roles.")
        if self.censoring_strata and self.censoring_covariates:
            raise ValueError("Choose censoring strata or censoring covariates, not both.")
        return self

    @property
    def truth_columns(self) -> list[str]:
        return [name for name in (self.censoring_strata, *self.censoring_covariates) if name]

    def shown(self, name: str) -> str:
        """With what holds unstated, or the public record would say that nothing competes."""
        if name == "censor_codes" and 0 not in (*self.causes, *self.competing_codes):
            return as_text(tuple(dict.fromkeys((0, *self.censor_codes))))
        if name == "competing_codes":
            return f"all others, such as {as_text(self.competing_codes)}" if self.competing_codes else "all others"
        return super().shown(name)

    def name_of(self, label: int | str) -> str:
        return self.event_names.get(label) or (label if isinstance(label, str) else f"event {label}")

    def in_unit(self, years: float) -> float:
        """In the unit of the truth's times."""
        span = round(years * PER_YEAR[self.time_unit], 10)
        return math.floor(span) if self.time_unit == "days" else span
