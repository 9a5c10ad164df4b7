"""Checked inputs: what the readers give and the estimators take."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Truth:
    """Outcomes, one row per subject, sorted by id so that the file's row order changes nothing.

    A breast is a subject whose time is 1 and whose event is 1 for cancer.
    """

    ids: pd.DataFrame  # text columns: id, or exam and laterality
    time: Floats
    event: Integers
    primary: Flags
    covariates: pd.DataFrame  # float columns (NaN if missing), or text columns ("" if missing)
    headings: tuple[str, ...] = ()  # of every column in the file; "" for one that has none

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Integers) -> "Truth":
        """`rows` are in rising order."""
        if len(rows) == len(self):
            return self
        ids, covariates = (frame.iloc[rows].reset_index(drop=True) for frame in (self.ids, self.covariates))
        return Truth(ids, self.time[rows], self.event[rows], self.primary[rows], covariates, self.headings)


class Track(StrEnum):
    """What an upload competes in. A team's latest upload counts in each track."""

    PRIMARY = "primary"
    SHORTER = "shorter"
    SCORE = "score"

    @property
    def meaning(self) -> str:
        if self is Track.PRIMARY:
            return "It is an entry for the leaderboard."
        gives = "only shorter horizons" if self is Track.SHORTER else "a score and no risk"
        return f"It gives {gives}, so it enters the secondary analyses alone and not the leaderboard."


@dataclass(frozen=True)
class Predictions:
    """An algorithm's output, in the order of the round's ids."""

    risks: dict[float, Floats] = field(default_factory=dict)  # by horizon in years
    score: Floats | None = None  # on any scale: discrimination only
    notes: tuple[str, ...] = ()  # what was read, in sentences for the receipt

    def take(self, rows: Integers) -> "Predictions":
        score = None if self.score is None else self.score[rows]
        return Predictions({horizon: risk[rows] for horizon, risk in self.risks.items()}, score)


def shared_horizons(entries: Iterable[Predictions], horizon: float | None) -> set[float]:
    """Those that all entries with a risk at `horizon` give. The others get no Brier score, and so have no say."""
    given = [set(entry.risks) for entry in entries if horizon in entry.risks]
    return set.intersection(*given) if given else set()
