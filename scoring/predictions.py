"""An algorithm's checked output, and what it competes in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.arrays import Floats, Integers


@dataclass(frozen=True)
class Predictions(ABC):
    """In the order of the round's ids."""

    notes: tuple[str, ...] = field(default=(), kw_only=True)  # what was read, in sentences for the receipt

    @abstractmethod
    def take(self, rows: Integers) -> Self: ...


@dataclass(frozen=True)
class Scores(Predictions):
    """One number for each subject."""

    score: Floats

    def take(self, rows: Integers) -> Self:
        return replace(self, score=self.score[rows])


class Track(NamedTuple):
    """A team's latest upload counts in each track. Only the primary one is scored for the leaderboard."""

    key: str  # stored with the upload
    label: str  # after the team's name, in analyses
    meaning: str  # for the receipt


PRIMARY_TRACK = Track("primary", "", "It is an entry for the leaderboard.")


def mean_rank(markers: Sequence[Floats]) -> Floats:
    """From 0 to 1. Scores on different scales can be averaged in no other way."""
    total = np.sum([pd.Series(marker).rank() for marker in markers], axis=0)  # exact, so that ties stay ties
    return np.asarray(total / (len(markers) * len(total)))
