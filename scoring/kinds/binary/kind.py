from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from scoring.arrays import Floats
from scoring.kinds.analysis import Analysis
from scoring.kinds.binary.scorer import BinaryScorer
from scoring.kinds.binary.settings import BinarySettings
from scoring.kinds.metrics import AVERAGE_PRECISION, OF_A_RISK, observed_risk
from scoring.kinds.plots import risk_plots
from scoring.kinds.text import AVERAGE_PRECISION_METHOD, risk_methods
from scoring.kinds.yes_or_no.kind import YesOrNoKind
from scoring.kinds.yes_or_no.truth import YesOrNoTruth, assemble_yes_or_no
from scoring.predictions import Scores
from scoring.reading import receipt
from scoring.reading.input_file import InputFile
from scoring.reading.predictions import FILE, PredictionTable
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.template import blank_csv
from scoring.reading.truth import read_id_template, read_truth_table
from scoring.reports.metrics import DISCRIMINATION, Best, Metric
from scoring.reports.plots import PRECISION_RECALL, Plot
from scoring.reports.report import Curve

AUC = Metric(
    "auc",
    "AUC",
    DISCRIMINATION,
    "The chance that someone with the outcome was given a higher risk than someone without: 0.5 is a coin toss and "
    "1 is perfect.",
    Best.HIGHEST,
)


class Binary(YesOrNoKind[BinarySettings]):
    all_metrics = (AUC, AVERAGE_PRECISION, *OF_A_RISK, observed_risk())
    tradeoff = ("auc", "oe_ratio")
    unit = "subjects"
    prediction_file = FILE
    truth_format = (
        "A CSV file with a column of ids and one of outcomes (0 and 1, or words), then any covariates. "
        "An optional 0/1 column named primary selects the subjects of the primary analysis."
    )
    scorer_class = BinaryScorer
    unpooled_curves = ("treat_all",)

    def read_truth(self, file: InputFile) -> YesOrNoTruth:
        table = read_truth_table(file, self.settings, "id", "outcome")
        return assemble_yes_or_no(table, [table["id"]], "outcome", self.settings)

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        return blank_csv(ids, ["risk"])

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return read_id_template(file, "risk")

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> Scores:
        read = PredictionTable(file, index, lambda name: name == "risk", "id and risk")
        risk = read.risks(read.table["risk"])[read.order]
        return Scores(risk, notes=read.finish(lambda: [receipt.summary("Risk", risk), receipt.certainties([risk])]))

    def average(self, entries: Sequence[Scores]) -> Scores:
        return Scores(np.mean([entry.score for entry in entries], axis=0))

    def from_risks(self, risk: Floats) -> Scores:
        return Scores(risk)

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        roc, *others = risk_plots(entries)
        return [roc, PRECISION_RECALL, *others]

    def methods(self) -> dict[str, str]:
        return {
            "Outcome": f"A case is a subject with {self.settings.outcome}, and everyone else is a control.",
            "Discrimination": (
                "AUC is the area under the empirical ROC curve, with tied risks counting one half. "
                + AVERAGE_PRECISION_METHOD
            ),
        } | risk_methods(self.settings.max_threshold, observed="the share of cases", smoothed="the outcome")

    def instructions(self) -> list[str]:
        return [
            "`result.zip` holds `risk.csv`, with the columns `id` and `risk`: each subject’s probability, from 0 to 1, "
            "of the outcome. Every id of the template appears once, in any order. "
            "Keep all the digits that you have, since rounding harms the calibration slope."
        ]
