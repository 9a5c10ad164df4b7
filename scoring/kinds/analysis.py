"""What organisers declare of a secondary analysis in any kind: other subjects, or subgroups. A kind may add more."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from scoring.arrays import Booleans
from scoring.covariates import categories, column, is_numeric, matching
from scoring.refusal import Refusal
from scoring.schema import Schema
from scoring.truth import Truth

MOST_NUMBERED_GROUPS = 12
KNOWN_THEN = "It must be known at the time of prediction."
PRIMARY = {"name": "Primary analysis"}


class Analysis(Schema):
    """In its methods, `primary` is the challenge's own settings."""

    method: ClassVar[str] = "Each applies the same estimators to its own subjects, as stated above its table."

    name: str = Field(min_length=1, max_length=120, title="Name")
    everyone: bool = Field(False, title="Take back the subjects that the primary analysis excludes")
    exclude_column: str = Field("", title="Exclude subjects by this column")
    exclude_values: tuple[str, ...] = Field((), title="Values to exclude")
    group_by: str = Field("", title="Subgroups by this column", description=KNOWN_THEN)
    cuts: tuple[float, ...] = Field(
        (), max_length=20, title="Cut points", description="Each starts a group. Leave empty for categories."
    )
    ensemble: tuple[str, ...] = Field(
        (), max_length=50, title="Add an ensemble of these entries", description="Their names, separated by commas."
    )
    ensemble_best: int | None = Field(
        None,
        ge=2,
        le=50,
        title="Add an ensemble of this many of the best",
        description="Instead of naming them. By the primary analysis’s official ranking.",
    )

    model_config = Schema.model_config | {"coerce_numbers_to_str": True}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.exclude_column) != bool(self.exclude_values):
            raise ValueError("To exclude subjects, give both a column and its values.")
        if self.cuts and (not self.group_by or list(self.cuts) != sorted(set(self.cuts))):
            raise ValueError("Cut points need a subgroup column, and must rise.")
        if len(set(self.ensemble)) == 1 or (self.ensemble and self.ensemble_best):
            raise ValueError("For an ensemble, give either two or more entries, or how many of the best.")
        return self

    def departures(self) -> list[tuple[str, str]]:
        """How it differs from the primary analysis, as titles and values."""
        return [pair for pair in self.stated() if pair not in type(self)(name=self.name).stated()]

    def groups(self, primary: Any, truth: Truth) -> dict[str, Truth]:
        """For each subgroup (one, named "", if there are none): the truth, with its members marked as primary."""
        self._check_known_in_advance(primary, truth)
        chosen = np.ones(len(truth), bool) if self.everyone else truth.primary
        if self.exclude_column:
            chosen = chosen & ~matching(truth, self.exclude_column, self.exclude_values)
        truth = self.recode(primary, replace(truth, primary=chosen))
        if not self.group_by:
            return {"": truth}
        group, names = categories(truth, self.group_by, self.cuts)
        if len(names) > MOST_NUMBERED_GROUPS and not self.cuts and is_numeric(column(truth, self.group_by)):
            raise Refusal(f"The column “{self.group_by}” holds {len(names)} different numbers. Give cut points.")
        return {name: replace(truth, primary=truth.primary & (group == g)) for g, name in enumerate(names)}

    def _check_known_in_advance(self, primary: Any, truth: Truth) -> None:
        with_outcome, without_event = self.split_by_event(primary, truth)
        for name in filter(None, self.predictors()):
            values = column(truth, name)
            if values[without_event].nunique(dropna=False) == 1 < values[with_outcome].nunique(dropna=False):
                raise Refusal(f"The column “{name}” varies only among those with an event. {KNOWN_THEN}")

    # What a kind may change

    def predictors(self) -> list[str]:
        """The columns that must be known at the time of prediction."""
        return [self.group_by]

    def columns(self) -> list[str]:
        """All that it uses. Like `predictors`, it holds "" for each that is not set."""
        return [self.exclude_column, *self.predictors()]

    def split_by_event(self, primary: Any, truth: Any) -> tuple[Booleans, Booleans]:
        """Who has the outcome, and who has no event at all. By default the question is not asked."""
        nobody = np.zeros(len(truth), bool)
        return nobody, nobody

    def settings(self, primary: Any) -> dict[str, Any]:
        """The settings that it changes."""
        return {}

    def recode(self, primary: Any, truth: Any) -> Any:
        return truth

    def predictions(self, primary: Any, given: Any) -> Any:
        """What an entry brings to it, or None."""
        return given

    def further_results(self, scorer: Any, predictions: Any) -> Mapping[str, Any]:
        """More keys for an entry's result."""
        return {}

    def population(self) -> list[str]:
        """Phrases that say who is evaluated."""
        parts = ["Everyone in the truth" if self.everyone else "The primary analysis"]
        return parts + [f"without {self.exclude_column} {' or '.join(self.exclude_values)}"] * bool(self.exclude_column)

    def outcome(self, primary_outcome: str) -> str:
        return primary_outcome

    def note(self, primary: Any, truth: Any) -> str:
        """Anything else that a reader of its results must know."""
        return ""
