"""A checked truth file."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from scoring.arrays import Booleans, Integers


@dataclass(frozen=True)
class Truth:
    """One row per subject, sorted by id so that the file's row order changes nothing."""

    ids: pd.DataFrame  # text columns
    outcomes: pd.DataFrame  # the kind's own columns, such as time and event
    primary: Booleans  # who is in the primary analysis
    covariates: pd.DataFrame  # float columns (NaN if missing), or text columns ("" if missing)
    headings: tuple[str, ...] = ()  # of every column in the file; "" for one that has none

    def __len__(self) -> int:
        return len(self.primary)

    def take(self, rows: Integers) -> Self:
        """`rows` are in rising order."""
        if len(rows) == len(self):
            return self
        frames = self.ids, self.outcomes, self.covariates
        ids, outcomes, covariates = (frame.iloc[rows].reset_index(drop=True) for frame in frames)
        return replace(self, ids=ids, outcomes=outcomes, primary=self.primary[rows], covariates=covariates)

    def has_outcomes_of(self, other: "Truth") -> bool:
        """The same subjects, outcomes and primary analysis, whatever the covariates."""
        same_subjects = self.ids.equals(other.ids) and bool((self.primary == other.primary).all())
        return same_subjects and self.outcomes.equals(other.outcomes)
