from typing import Self

from pydantic import Field, model_validator

from scoring.kinds.survival.settings import SurvivalSettings, Years


class PrognosisSettings(SurvivalSettings):
    """Score how well patients are ordered by their time to an outcome."""

    summary = "Prognosis: a score that orders patients by their time to an outcome, ranked by the C-index"
    kind_class = "scoring.kinds.prognosis.kind:Prognosis"
    asked_with_truth = ("time_unit", "horizon")

    rank_by: str = Field("harrell_c", title="Official ranking")
    horizon: Years = Field(5.0, title="Horizon in years", description="For tAUC and Uno’s C. Harrell’s C needs none.")
    auc_grid: tuple[Years, ...] = Field(
        (),
        max_length=20,
        title="Horizons of the mean tAUC",
        description="Two or more, in years, such as 1, 2, 3. Leave empty for no mean tAUC.",
    )

    @model_validator(mode="after")
    def _grid_is_usable(self) -> Self:
        if len(set(self.auc_grid)) == 1 or (self.rank_by == "mean_tauc" and not self.auc_grid):
            raise ValueError("The mean tAUC needs two or more horizons, in auc_grid.")
        return self
