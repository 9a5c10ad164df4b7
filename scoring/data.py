"""Checked inputs: what the readers give and the estimators take."""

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

    def __len__(self) -> int:
        return len(self.time)


class Track(StrEnum):
    """What an upload competes in. A team's latest upload counts in each track."""

    PRIMARY = "primary"
    SHORTER = "shorter"
    SCORE = "score"


@dataclass(frozen=True)
class Predictions:
    """An algorithm's output, in the order of the round's ids."""

    risks: dict[float, Floats] = field(default_factory=dict)  # by horizon in years
    score: Floats | None = None  # on any scale: discrimination only
    notes: tuple[str, ...] = ()  # what was read, in sentences for the receipt
