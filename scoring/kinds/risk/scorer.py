from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from typing import Self

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.brier import measure_brier
from scoring.estimators.estimates import Conditions, Estimates
from scoring.estimators.outcomes import COMPETING
from scoring.estimators.risks import decision_range, measure_risk
from scoring.estimators.threads import side_by_side
from scoring.kinds.operating_points import measure_operating_points
from scoring.kinds.risk import text
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.survival.scorer import SurvivalScorer
from scoring.kinds.survival.text import outcome
from scoring.reading.wording import in_years
from scoring.refusal import Refusal


class RiskScorer(SurvivalScorer[RiskSettings, RiskPredictions]):
    def prepare(self) -> None:
        super().prepare()
        settings = self.settings
        self.setting["max_threshold"] = settings.max_threshold or decision_range(self.cohort.observed_risk)
        self._grid = sorted({*settings.brier_grid, settings.horizon}) if settings.brier_grid else []

    def describe(self) -> tuple[str, str]:
        return outcome(self.settings), text.estimator(self.settings, self.cohort.outcomes.count(COMPETING) > 0)

    def beside(self, entries: Callable[[], Iterable[RiskPredictions]]) -> Self:
        """Without a grid in the protocol, the integrated Brier score uses the horizons that all entries give."""
        if self.settings.brier_grid:
            return self
        horizon = self.settings.horizon
        given = [set(entry.risks) for entry in entries() if horizon in entry.risks]  # the others get no Brier score
        scorer = copy(self)
        scorer._grid = sorted(years for years in set.intersection(*given) if years <= horizon) if given else []
        return scorer

    def estimate(self, predictions: RiskPredictions, most_pools: int | None) -> Estimates:
        risk = predictions.risks.get(self.settings.horizon)
        if risk is not None:
            estimates, earlier = side_by_side(
                partial(self._measure_risk, risk, most_pools), partial(self._earlier_briers, predictions)
            )
            if self._grid:
                self._add_integrated_brier(estimates, earlier)
            return estimates
        if predictions.score is None:
            raise Refusal(f"The predictions give no risk at {in_years(self.settings.horizon)}.")
        return self.measure_score(self.cohort.ordering(predictions.score), most_pools)

    def _measure_risk(self, risk: Floats, most_pools: int | None) -> Estimates:
        ordering, highest = self.cohort.ordering(risk), self.setting["max_threshold"]
        estimates = measure_risk(self.cohort, ordering, highest, most_pools, self.discrimination(ordering))
        estimates.values |= measure_operating_points(self.settings, self.cohort, ordering, is_risk=True)
        return estimates

    def _earlier_briers(self, predictions: RiskPredictions) -> list[Floats]:
        """At the grid's horizons before the last; none unless the entry gives them all."""
        if not predictions.risks.keys() >= set(self._grid):
            return []
        return [measure_brier(self.cohort_at(years), predictions.risks[years]) for years in self._grid[:-1]]

    def _add_integrated_brier(self, estimates: Estimates, earlier: list[Floats]) -> None:
        """The trapezoid mean of the Brier score from time 0, where it is 0, to the horizon (Graf et al. 1999)."""
        values, grid = estimates.values, self._grid
        estimates.conditions["integrated_brier"] = Conditions(grid=[float(years) for years in grid])
        values["integrated_brier"] = np.full_like(values["brier"], np.nan)
        if earlier:
            curve = np.array([np.zeros_like(values["brier"]), *earlier, values["brier"]])
            values["integrated_brier"] = np.asarray(np.trapezoid(curve, [0, *grid], axis=0)) / self.settings.horizon
            values["brier_by_horizon"], estimates.axes["brier_by_horizon"] = curve[1:], np.array(grid, float)
