from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from scoring.arrays import Floats
from scoring.kinds.analysis import Analysis
from scoring.kinds.prognosis import files
from scoring.kinds.prognosis.scorer import PrognosisScorer
from scoring.kinds.prognosis.settings import PrognosisSettings
from scoring.kinds.survival import text
from scoring.kinds.survival.analysis import SurvivalAnalysis
from scoring.kinds.survival.kind import SurvivalKind
from scoring.kinds.survival.metrics import HARRELL_C, TAUC, UNO_C
from scoring.kinds.survival.scorer import why_unevaluable
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.predictions import Scores, mean_rank
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.template import blank_csv
from scoring.reading.truth import read_id_template
from scoring.refusal import Refusal
from scoring.reports.display import horizons
from scoring.reports.metrics import DISCRIMINATION, Best, Metric
from scoring.reports.plots import Axis, Layer, Plot, density_plot, roc_plot
from scoring.reports.report import Curve

MEAN_TAUC = Metric(
    "mean_tauc",
    "Mean tAUC",
    DISCRIMINATION,
    "The tAUC averaged over a range of horizons.",
    Best.HIGHEST,
    why_undefined="At one of its horizons there is no case to compare with a control.",
)
TAUC_BY_HORIZON = Plot(
    "tauc_by_horizon",
    "tAUC by horizon",
    "How well those with the outcome by each horizon are told from the rest. Higher is better.",
    Axis("Horizon in years"),
    Axis("tAUC"),
    [Layer("tauc_by_horizon", "line with dots")],
)


class Prognosis(SurvivalKind[PrognosisSettings, Scores]):
    all_metrics = (HARRELL_C, UNO_C, TAUC, MEAN_TAUC)
    tradeoff = ("harrell_c", "tauc")
    scorer_class = PrognosisScorer
    analysis_class = SurvivalAnalysis
    unpooled_curves = ("tauc_by_horizon",)

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        return blank_csv(ids, [files.SCORE])

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return read_id_template(file, files.SCORE)

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> Scores:
        return files.read_predictions(file, index, self.settings.horizon)

    def average(self, entries: Sequence[Scores]) -> Scores:
        return Scores(mean_rank([entry.score for entry in entries]))

    def from_risks(self, risk: Floats) -> Scores:
        return Scores(risk)

    def shows(self, metric: Metric) -> bool:
        return metric != MEAN_TAUC or bool(self.settings.auc_grid)

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        return [roc_plot(), density_plot(), TAUC_BY_HORIZON]

    def methods(self) -> dict[str, str]:
        methods = text.methods(self.settings)
        if grid := sorted(set(self.settings.auc_grid)):
            methods["Discrimination"] += f" The mean tAUC is the trapezoid mean over {horizons(grid)}."
        return methods

    def instructions(self) -> list[str]:
        return [
            "`result.zip` holds `risk.csv`, with the columns `id` and `score`: any number that is **higher for an "
            "earlier outcome**. Only the order counts. Every id of the template appears once, in any order.",
            "If your algorithm predicts the time to the outcome, head the column `predicted_time` instead, and it is "
            "reversed for you. A probability may be headed `risk`.",
        ]

    def check_plausible(self, truth: SurvivalTruth) -> None:
        super().check_plausible(truth)
        settings = self.settings
        evaluated = truth.take(truth.evaluated(settings).nonzero()[0])
        for years in settings.auc_grid if len(evaluated) else ():
            outcomes = replace(evaluated.at_horizon(settings), horizon=settings.in_unit(years))
            if causes := why_unevaluable(settings, evaluated, outcomes, years):
                raise Refusal(*(f"The mean tAUC cannot use auc_grid. {cause}" for cause in causes))
