import numpy as np

from scoring.estimators.discrimination import measure_area
from scoring.estimators.estimates import Conditions, Estimates
from scoring.estimators.outcomes import CASE, EVENT_FREE
from scoring.kinds.prognosis.settings import PrognosisSettings
from scoring.kinds.survival import text
from scoring.kinds.survival.scorer import SurvivalScorer
from scoring.predictions import Scores
from scoring.reading.wording import pluralised


class PrognosisScorer(SurvivalScorer[PrognosisSettings, Scores]):
    def describe(self) -> tuple[str, str]:
        outcomes = pluralised(int(np.count_nonzero(self.cohort.outcomes.event == CASE)), "outcome")
        weights = f"the others with censoring weights from {text.censoring_model(self.settings)}"
        return text.outcome(self.settings), f"Harrell’s C over all follow-up, with {outcomes}; {weights}"

    def prepare(self) -> None:
        super().prepare()
        self._grid = sorted(set(self.settings.auc_grid))
        self._on_grid = [self.cohort_at(years) for years in self._grid]

    def estimate(self, predictions: Scores, most_pools: int | None) -> Estimates:
        ordering, grid = self.cohort.ordering(predictions.score), self._grid
        estimates = self.measure_score(ordering, most_pools)
        if grid:
            values = estimates.values
            unknown = np.full_like(values["tauc"], np.nan)  # in a subgroup that nobody is followed so long in
            by_horizon = [
                measure_area(cohort, ordering) if cohort.outcomes.count(EVENT_FREE) else unknown
                for cohort in self._on_grid
            ]
            values["tauc_by_horizon"], estimates.axes["tauc_by_horizon"] = np.array(by_horizon), np.array(grid, float)
            values["mean_tauc"] = np.asarray(np.trapezoid(by_horizon, grid, axis=0)) / (grid[-1] - grid[0])
            estimates.conditions["mean_tauc"] = Conditions(grid=[float(years) for years in grid])
        return estimates
