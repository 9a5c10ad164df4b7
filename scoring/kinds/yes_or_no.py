"""What the kinds share whose outcome is known for everyone: binary and detection."""

from typing import Any

import numpy as np

from scoring.arrays import Booleans
from scoring.kinds.analysis import Analysis
from scoring.truth import Truth


class YesOrNoTruth(Truth):
    """Its one column of outcomes holds 0 and 1."""

    @property
    def is_case(self) -> Booleans:
        return np.asarray(self.outcomes.iloc[:, 0] == 1)


class YesOrNoAnalysis(Analysis):
    def split_by_event(self, primary: Any, truth: YesOrNoTruth) -> tuple[Booleans, Booleans]:
        return truth.is_case, ~truth.is_case
