from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from scoring.arrays import Floats
from scoring.kinds.analysis import Analysis
from scoring.kinds.metrics import OF_A_RISK, observed_risk
from scoring.kinds.plots import risk_plots
from scoring.kinds.risk import files, text
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.risk.scorer import RiskScorer
from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.survival.kind import SurvivalKind
from scoring.kinds.survival.metrics import HARRELL_C, TAUC, UNO_C
from scoring.predictions import PRIMARY_TRACK, Track, mean_rank
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.truth import read_id_template
from scoring.reports.metrics import OVERALL, Metric
from scoring.reports.plots import Axis, Layer, Plot
from scoring.reports.report import Curve

UNRANKED = "so it enters the secondary analyses alone and not the leaderboard."
SHORTER_TRACK = Track("shorter", "shorter horizons", f"It gives only shorter horizons, {UNRANKED}")
SCORE_TRACK = Track("score", "score", f"It gives a score and no risk, {UNRANKED}")


METRICS = (
    TAUC,
    replace(UNO_C, is_main=False),
    replace(HARRELL_C, is_main=False),
    *OF_A_RISK,
    Metric(
        "integrated_brier",
        "Integrated Brier",
        OVERALL,
        "The Brier score averaged over time up to the horizon: lower is better.",
        decimals=5,
        why_undefined="It needs risks at two or more horizons, the same for all entries.",
        is_main=False,
    ),
    observed_risk(" by the horizon, allowing for censoring"),
)
BRIER_BY_HORIZON = Plot(
    "brier_by_horizon",
    "Brier score by horizon",
    "The mean squared error of the risks at each horizon. Lower is better.",
    Axis("Horizon in years"),
    Axis("Brier score", from_zero=True),
    [Layer("brier_by_horizon", "line with dots")],
)


class Risk(SurvivalKind[RiskSettings, RiskPredictions]):
    all_metrics = METRICS
    tradeoff = ("tauc", "oe_ratio")
    scorer_class = RiskScorer
    analysis_class = RiskAnalysis
    tracks = (PRIMARY_TRACK, SHORTER_TRACK, SCORE_TRACK)
    unpooled_curves = ("treat_all", "brier_by_horizon")

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        """The last column tells `for_template` the round's horizon."""
        settings, wanted = self.settings, set(self.settings.brier_grid)
        wanted.update(*(each.wanted_horizons(settings) for each in analyses if isinstance(each, RiskAnalysis)))
        return files.write_template(ids, [*sorted(wanted - {settings.horizon}), settings.horizon])

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return read_id_template(file)

    def for_template(self, file: InputFile) -> Self:
        return self.with_settings(horizon=files.template_horizon(file))

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> RiskPredictions:
        return files.read_predictions(file, index, self.settings.horizon)

    def track(self, predictions: RiskPredictions) -> Track:
        if self.settings.horizon in predictions.risks:
            return PRIMARY_TRACK
        return SHORTER_TRACK if predictions.risks else SCORE_TRACK

    def average(self, entries: Sequence[RiskPredictions]) -> RiskPredictions:
        """At the horizons that all give. If one has only a score, it is the mean of their ranks."""
        horizon = self.settings.horizon
        if all(horizon in entry.risks for entry in entries):
            shared = sorted(set.intersection(*(set(entry.risks) for entry in entries)))
            return RiskPredictions(
                {years: np.mean([entry.risks[years] for entry in entries], axis=0) for years in shared}
            )
        return RiskPredictions(
            score=mean_rank([entry.risks[horizon] if entry.score is None else entry.score for entry in entries])
        )

    def from_risks(self, risk: Floats) -> RiskPredictions:
        return RiskPredictions({self.settings.horizon: risk})

    def shows(self, metric: Metric) -> bool:
        return metric.key != "integrated_brier" or bool(self.settings.brier_grid)

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        return [*risk_plots(entries), BRIER_BY_HORIZON]

    def methods(self) -> dict[str, str]:
        return text.methods(self.settings)

    def instructions(self) -> list[str]:
        return text.instructions(self.settings)
