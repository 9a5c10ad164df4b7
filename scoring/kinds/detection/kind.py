from collections.abc import Mapping, Sequence

import pandas as pd

from scoring.arrays import Floats
from scoring.kinds.analysis import Analysis
from scoring.kinds.detection import files
from scoring.kinds.detection.scorer import METRICS, DetectionScorer
from scoring.kinds.detection.settings import DetectionSettings
from scoring.kinds.text import AVERAGE_PRECISION_METHOD
from scoring.kinds.yes_or_no.kind import YesOrNoKind
from scoring.kinds.yes_or_no.truth import YesOrNoTruth
from scoring.predictions import Scores, mean_rank
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reports.display import percent
from scoring.reports.plots import PRECISION_RECALL, Guide, Plot, density_plot, roc_plot
from scoring.reports.report import Curve


class Detection(YesOrNoKind[DetectionSettings]):
    all_metrics = METRICS
    tradeoff = ("auc", "specificity")
    unit = "breasts"
    prediction_file = files.BREASTS
    truth_format = "A CSV file with the exam, the side (l or r) and whether there is cancer, then any covariates."
    plausible_auc = 0.85
    scorer_class = DetectionScorer

    def read_truth(self, file: InputFile) -> YesOrNoTruth:
        return files.read_truth(file, self.settings)

    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        return files.write_template(ids)

    def read_template(self, file: InputFile) -> pd.DataFrame:
        return files.read_template(file)

    def read_predictions(self, file: InputFile, index: SubjectIndex) -> Scores:
        return files.read_predictions(file, index)

    def average(self, entries: Sequence[Scores]) -> Scores:
        return Scores(100 * mean_rank([entry.score for entry in entries]))

    def from_risks(self, risk: Floats) -> Scores:
        return Scores(100 * risk)

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        sensitivity, specificity = self.settings.sensitivity, self.settings.radiologist_specificity
        guides = [Guide("Radiologists’ sensitivity", [0, 1], [sensitivity] * 2, is_dashed=True)]
        if specificity is not None:
            guides.append(Guide("Radiologists", [1 - specificity], [sensitivity]))
        return [roc_plot(*guides), PRECISION_RECALL, density_plot()]

    def methods(self) -> dict[str, str]:
        independent = "" if self.settings.cluster_column else ", and counts as one independent subject"
        return {
            "Outcome": f"Each breast has cancer or does not{independent}.",
            "Metrics": (
                "AUC is the area under the empirical ROC curve, with tied likelihoods counting one half. "
                "Specificity is the highest on that curve, linear across ties, at the radiologists’ correct "
                f"recall rate: a sensitivity of {percent(self.settings.sensitivity)}. The score is 100 times their "
                "sum. " + AVERAGE_PRECISION_METHOD
            ),
        }

    def instructions(self) -> list[str]:
        return [
            "`result.zip` holds `breast.csv`, with one line for every breast of the template: exam number, `l` or "
            "`r`, and the likelihood of cancer from 0 to 100. Columns go by position; one header line is optional.",
            "It may also hold `finding.csv`: exam number, `l` or `r`, `mlo` or `cc`, x and y in pixels, and "
            "likelihood. Findings are checked and kept for the organisers, and are not scored.",
        ]
