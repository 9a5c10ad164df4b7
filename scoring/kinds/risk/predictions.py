"""The predictions of a risk challenge."""

from dataclasses import dataclass, field, replace
from typing import Self

from scoring.arrays import Floats, Integers
from scoring.predictions import Predictions


@dataclass(frozen=True)
class RiskPredictions(Predictions):
    risks: dict[float, Floats] = field(default_factory=dict)  # by horizon in years
    score: Floats | None = None  # on any scale: discrimination only

    def take(self, rows: Integers) -> Self:
        risks = {horizon: risk[rows] for horizon, risk in self.risks.items()}
        return replace(self, risks=risks, score=None if self.score is None else self.score[rows])
