"""What organisers declare, and the truth and protocol that follow from it."""

from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from scoring.covariates import categories, column, is_numeric, matching, numbers
from scoring.data import Truth
from scoring.declaration import Declaration
from scoring.kinds.base import Protocol
from scoring.landmarks import later_by
from scoring.outcomes import CASE, CENSORED, COMPETING
from scoring.reading.wording import counted, in_years
from scoring.refusal import Refusal

MOST_NUMBERED_GROUPS = 12
KNOWN_THEN = "It must be known at the time of prediction."
# Fields that replace the protocol's own, and those that mean something only beside a horizon.
OVERRIDES = ("horizon", "causes", "landmark", "censoring_strata", "censoring_covariates")
TIMED = (*OVERRIDES, "added_covariate", "discrimination_only", "subtype_column", "subtype_values")


class Analysis(Declaration):
    name: str = Field(min_length=1, max_length=120, title="Name")
    everyone: bool = Field(False, title="Take back the subjects that the primary analysis excludes")
    exclude_column: str = Field("", title="Exclude subjects by this column")
    exclude_values: tuple[str, ...] = Field((), title="Values to exclude")
    group_by: str = Field("", title="Subgroups by this column", description=KNOWN_THEN)
    cuts: tuple[float, ...] = Field(
        (), max_length=20, title="Cut points", description="Each starts a group. Leave empty for categories."
    )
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

    model_config = Declaration.model_config | {"coerce_numbers_to_str": True}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.exclude_column) != bool(self.exclude_values):
            raise ValueError("To exclude subjects, give both a column and its values.")
        if bool(self.subtype_column) != bool(self.subtype_values):
            raise ValueError("For a subtype, give both a column and its values.")
        if self.cuts and (not self.group_by or list(self.cuts) != sorted(set(self.cuts))):
            raise ValueError("Cut points need a subgroup column, and must rise.")
        if self.added_covariate and self.without_calibration:
            raise ValueError("Added value is judged beside a risk of the challenge’s own outcome.")
        return self

    @classmethod
    def fields_for(cls, protocol: Protocol) -> list[str]:
        return [name for name in cls.model_fields if protocol.timing()[0] is not None or name not in TIMED]

    @property
    def without_calibration(self) -> bool:
        """A risk of any cancer is not meant to be calibrated for one subtype."""
        return self.discrimination_only or bool(self.causes or self.subtype_column)

    @property
    def columns(self) -> list[str]:
        named = (self.exclude_column, self.subtype_column, *self._predictors)
        return [name for name in named if name]

    @property
    def _predictors(self) -> list[str]:
        named = (self.group_by, self.added_covariate, self.censoring_strata, *self.censoring_covariates)
        return [name for name in named if name]

    def departures(self) -> list[tuple[str, str]]:
        """How it differs from the primary analysis, as titles and values."""
        return [pair for pair, unchanged in zip(self.stated(), PRIMARY.stated(), strict=True) if pair != unchanged][1:]

    def protocol(self, primary: Protocol) -> Protocol:
        given = self.model_dump(exclude_defaults=True)
        if unfit := sorted(given.keys() - set(self.fields_for(primary))):
            raise Refusal(f"{', '.join(unfit)} cannot be used in a {primary.kind} challenge.")
        changes = {name: given[name] for name in OVERRIDES if name in given}
        if self.horizon and self.horizon > (primary.timing()[0] or 0):
            raise Refusal("An analysis cannot look further than the challenge’s horizon.")
        if (delay := self.delay(primary)) < 0:
            raise Refusal("An analysis cannot start before the protocol’s landmark, when the predictions were made.")
        if self.horizon or delay:
            grid = (later_by(years, -delay) for years in primary.model_dump()["brier_grid"])
            changes["brier_grid"] = [years for years in grid if 0 < years < self._horizon(primary)]
        if self.censoring_strata or self.censoring_covariates:
            changes = {"censoring_strata": "", "censoring_covariates": ()} | changes
        return primary.checked(primary.model_dump() | changes)

    def delay(self, primary: Protocol) -> float:
        """Years from when the predictions were made, at the protocol's landmark, to the start of this analysis."""
        return 0 if self.landmark is None else later_by(self.landmark, -(primary.timing()[1] or 0))

    def wanted_horizons(self, primary: Protocol) -> list[float]:
        """The risks that it needs of an entry, for the template."""
        if (delay := self.delay(primary)) > 0:
            return [delay, later_by(self._horizon(primary), delay)]
        return [self.horizon] if self.horizon and self.horizon < (primary.timing()[0] or 0) else []

    def _horizon(self, primary: Protocol) -> float:
        return self.horizon or primary.timing()[0] or 0

    def landmark_note(self, primary: Protocol, subjects: Truth) -> str:
        """How predictions are carried to a later landmark, and what that leaves out."""
        if not (delay := self.delay(primary)):
            return ""
        protocol = self.protocol(primary)
        ended_before = primary.selects(subjects) & ~protocol.selects(subjects)
        competing = int((ended_before & (protocol.outcomes(subjects).event == COMPETING)).sum())
        start, end = (f"{years:g}" for years in self.wanted_horizons(primary))
        return (
            f"The predictions were made {in_years(delay)} before the landmark. An entry that gives the risks "
            f"F({start}) and F({end}) is scored on (F({end}) − F({start})) / (1 − F({start})), which ignores "
            f"the {counted(competing, 'competing event')} before the landmark. Any other gets discrimination only, "
            f"from its risk nearest to {end} years."
        )

    def groups(self, primary: Protocol, truth: Truth) -> dict[str, Truth]:
        """For each subgroup (one, named "", if there are none): the truth recoded, and marked as primary."""
        self._check_known_in_advance(primary, truth)
        if absent := [code for code in self.causes if code not in truth.event]:
            raise Refusal(f"No subject has the event code {absent[0]}.")
        chosen = np.ones(len(truth), bool) if self.everyone else truth.primary
        if self.exclude_column:
            chosen = chosen & ~matching(truth, self.exclude_column, self.exclude_values)
        if self.added_covariate:
            chosen = chosen & ~np.isnan(numbers(truth, self.added_covariate))
        if self.subtype_column:
            protocol = self.protocol(primary)
            others = (protocol.outcomes(truth).event == CASE) & ~matching(
                truth, self.subtype_column, self.subtype_values
            )
            truth = replace(truth, event=np.where(others, np.iinfo(np.int64).max, truth.event))
        if not self.group_by:
            return {"": replace(truth, primary=chosen)}
        group, names = categories(truth, self.group_by, self.cuts)
        if len(names) > MOST_NUMBERED_GROUPS and not self.cuts and is_numeric(column(truth, self.group_by)):
            raise Refusal(f"The column “{self.group_by}” holds {len(names)} different numbers. Give cut points.")
        return {name: replace(truth, primary=chosen & (group == g)) for g, name in enumerate(names)}

    def _check_known_in_advance(self, primary: Protocol, truth: Truth) -> None:
        event = primary.outcomes(truth).event
        for name in self._predictors:
            values = column(truth, name)
            if values[event == CENSORED].nunique(dropna=False) == 1 < values[event == CASE].nunique(dropna=False):
                raise Refusal(f"The column “{name}” varies only among those with an event. {KNOWN_THEN}")

    def population(self, group: str = "") -> str:
        parts = ["Everyone in the truth" if self.everyone else "The primary analysis"]
        if self.exclude_column:
            parts.append(f"without {self.exclude_column} {' or '.join(self.exclude_values)}")
        if self.added_covariate:
            parts.append(f"with {self.added_covariate} known")
        return ", ".join([*parts, f"{self.group_by} {group}"] if group else parts)

    def outcome(self, protocol_outcome: str) -> str:
        subtype = f", with {self.subtype_column} {' or '.join(self.subtype_values)}" if self.subtype_column else ""
        return protocol_outcome + subtype


PRIMARY = Analysis(name="Primary analysis")
