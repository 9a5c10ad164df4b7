"""A checked truth file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.arrays import Booleans, Floats, Integers
from scoring.events import Occurrence


@dataclass(frozen=True)
class Truth:
    """One row per subject, sorted by id so that the file's row order changes nothing."""

    ids: pd.DataFrame  # text columns
    outcomes: pd.DataFrame  # the kind's own columns, such as time and event
    primary: Booleans  # who is in the primary analysis
    covariates: pd.DataFrame  # float columns (NaN if missing), or text columns ("" if missing)
    headings: tuple[str, ...] = ()  # of every column in the file; "" for one that has none
    weight: Floats | None = None  # of sampling
    person: NDArray[np.object_] | None = None  # the cluster's label, where a person may have several rows
    events: Mapping[int, Occurrence] = field(default_factory=dict)  # in the whole file, by their codes

    def __len__(self) -> int:
        return len(self.primary)

    def take(self, rows: Integers) -> Self:
        """`rows` are in rising order."""
        if len(rows) == len(self):
            return self
        frames = self.ids, self.outcomes, self.covariates
        ids, outcomes, covariates = (frame.iloc[rows].reset_index(drop=True) for frame in frames)
        return replace(
            self,
            ids=ids,
            outcomes=outcomes,
            primary=self.primary[rows],
            covariates=covariates,
            weight=None if self.weight is None else self.weight[rows],
            person=None if self.person is None else self.person[rows],
        )

    def has_outcomes_of(self, other: "Truth") -> bool:
        """The same subjects, outcomes, primary analysis and study design, whatever the other covariates."""
        columns = (self.primary, other.primary), (self.weight, other.weight), (self.person, other.person)
        same_subjects = self.ids.equals(other.ids) and all(
            np.array_equal(np.asarray(a), np.asarray(b)) for a, b in columns
        )
        return same_subjects and self.outcomes.equals(other.outcomes)
