from typing import Self

from pydantic import Field, model_validator

from scoring.kinds.settings import MaxThreshold, Thresholds
from scoring.kinds.survival.settings import SurvivalSettings, Years


class RiskSettings(SurvivalSettings):
    """Score risks of an outcome within a horizon."""

    summary = "Risk: the probability of an outcome within some years"
    kind_class = "scoring.kinds.risk.kind:Risk"
    outdating = ("horizon",)

    rank_by: str = Field("tauc", title="Official ranking")
    max_threshold: MaxThreshold = None
    thresholds: Thresholds = ()
    brier_grid: tuple[Years, ...] = Field(
        (),
        max_length=20,
        title="Horizons of the integrated Brier score",
        description="In years, such as 1, 2, 3, 4, 5. Leave empty to publish none.",
    )

    @model_validator(mode="after")
    def _grid_is_within_horizon(self) -> Self:
        if any(horizon > self.horizon for horizon in self.brier_grid):
            raise ValueError("The horizons of the integrated Brier score cannot pass the challenge’s horizon.")
        return self
