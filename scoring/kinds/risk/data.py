"""The truth and the predictions of a risk challenge."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.outcomes import CASE, CENSORED, COMPETING, Outcomes
from scoring.kinds.risk.settings import RiskSettings
from scoring.predictions import Predictions
from scoring.truth import Truth


class RiskTruth(Truth):
    @property
    def time(self) -> Floats:
        return self.outcomes["time"].to_numpy(float)

    @property
    def event(self) -> Integers:
        """The file's codes."""
        return self.outcomes["event"].to_numpy(np.int64)

    def evaluated(self, settings: RiskSettings) -> Booleans:
        """Those of the primary analysis who are still followed after any landmark."""
        return self.primary & (self.time > settings.in_unit(settings.landmark)) if settings.landmark else self.primary

    def at_horizon(self, settings: RiskSettings) -> Outcomes:
        censored = np.isin(self.event, (0, *settings.censor_codes))
        event = np.where(censored, CENSORED, np.where(np.isin(self.event, settings.causes), CASE, COMPETING))
        # Rounded, or 5.1 − 0.1 would fall short of 5.
        time = np.round(self.time - settings.in_unit(settings.landmark), 10) if settings.landmark else self.time
        return Outcomes(time, event, settings.in_unit(settings.horizon))


@dataclass(frozen=True)
class RiskPredictions(Predictions):
    risks: dict[float, Floats] = field(default_factory=dict)  # by horizon in years
    score: Floats | None = None  # on any scale: discrimination only

    def take(self, rows: Integers) -> Self:
        risks = {horizon: risk[rows] for horizon, risk in self.risks.items()}
        return replace(self, risks=risks, score=None if self.score is None else self.score[rows])
