"""Detection challenges: is there a cancer in this breast? Each breast is one independent subject."""

from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from scoring.data import Predictions, Track, Truth
from scoring.display import percent
from scoring.engine.markers import Estimates, measure_detection
from scoring.kinds.base import Protocol
from scoring.metrics import DETECTION_METRICS, Metric
from scoring.outcomes import CASE, CENSORED, COMPETING, Outcomes
from scoring.reading import detection as reader
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.scorer import Scorer


class DetectionProtocol(Protocol):
    kind: ClassVar[str] = "detection"
    summary: ClassVar[str] = "Detection: the likelihood of cancer in each breast"
    all_metrics: ClassVar[tuple[Metric, ...]] = DETECTION_METRICS
    charts: ClassVar[tuple[str, ...]] = ("roc", "density")
    tradeoff: ClassVar[tuple[str, str]] = ("auc", "specificity")
    unit: ClassVar[str] = "breasts"
    prediction_file: ClassVar[str] = "breast.csv"
    truth_format: ClassVar[str] = (
        "A CSV file with the columns exam, laterality (l or r) and cancer (0 or 1), then any covariates."
    )

    rank_by: str = Field("score", title="Official ranking")
    sensitivity: float = Field(
        0.9,
        gt=0,
        le=1,
        title="Radiologists’ correct recall rate",
        description="The sensitivity at which specificity is read, between 0 and 1.",
    )
    radiologist_specificity: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Radiologists’ specificity",
        description="Optional and public: it marks their operating point on the ROC curve.",
    )

    @staticmethod
    def read_truth(source: Source) -> Truth:
        return reader.read_truth(source)

    @staticmethod
    def read_template(source: Source) -> pd.DataFrame:
        return reader.read_template(source)

    def write_template(self, ids: pd.DataFrame, horizons: tuple[float, ...] = ()) -> bytes:
        return reader.write_template(ids)

    def read_predictions(self, source: Source, roster: Roster) -> Predictions:
        return reader.read_predictions(source, roster)

    def track(self, predictions: Predictions) -> Track:
        return Track.PRIMARY

    def outcomes(self, truth: Truth) -> Outcomes:
        # Nobody is censored before the horizon, so every weight is 1.
        event = np.select([truth.event == 0, truth.event == 1], [CENSORED, CASE], COMPETING)
        return Outcomes(truth.time, event, horizon=1)

    def unevaluable(self, truth: Truth) -> list[str]:
        outcomes = self.outcomes(truth)
        present = {"with": outcomes.is_case.any(), "without": outcomes.is_control.any()}
        return [f"There is no breast {word} cancer." for word, found in present.items() if not found]

    def estimate(self, scorer: Scorer, predictions: Predictions, most_pools: int | None) -> Estimates:
        assert predictions.score is not None
        return measure_detection(scorer.cohort, predictions.score, self.sensitivity, most_pools)

    def operating_point(self) -> tuple[float | None, float | None]:
        return self.sensitivity, self.radiologist_specificity

    def wording(self, truth: Truth) -> tuple[str, str]:
        return "cancer in the breast", "Empirical ROC curve"

    def methods(self) -> dict[str, str]:
        return {
            "Outcome": "Each breast has cancer or does not, and counts as one independent subject.",
            "Metrics": (
                "AUC is the area under the empirical ROC curve, with tied likelihoods counting one half. "
                "Specificity is the highest on that curve, linear across ties, at the radiologists’ correct "
                f"recall rate: a sensitivity of {percent(self.sensitivity)}. The score is 100 times their sum."
            ),
            "Uncertainty": self.uncertainty(),
        }

    def instructions(self) -> list[str]:
        return [
            "`result.zip` holds `breast.csv`, with one line for every breast of the template: exam number, `l` or "
            "`r`, and the likelihood of cancer from 0 to 100. Columns go by position; one header line is optional.",
            "It may also hold `finding.csv`: exam number, `l` or `r`, `mlo` or `cc`, x and y in pixels, and "
            "likelihood. Findings are checked and kept for the organisers, and are not scored.",
        ]

    def options(self) -> list[str]:
        return ["--sensitivity", repr(self.sensitivity)]
