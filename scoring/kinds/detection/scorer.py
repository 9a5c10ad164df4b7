"""The metrics of a detection, and their estimates."""

import numpy as np

from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.discrimination import RECALLS, measure_discrimination
from scoring.estimators.estimates import Conditions, Estimates
from scoring.estimators.roc import RocCurve
from scoring.estimators.sample import Counts, Values
from scoring.kinds.detection.settings import DetectionSettings
from scoring.kinds.metrics import AVERAGE_PRECISION
from scoring.kinds.operating_points import measure_operating_points
from scoring.kinds.scorer import Scorer
from scoring.kinds.yes_or_no.truth import YesOrNoTruth
from scoring.predictions import Scores
from scoring.refusal import Refusal
from scoring.reports.metrics import DISCRIMINATION, OVERALL, Best, Metric

METRICS = (
    Metric(
        "score", "Score", OVERALL, "100 times the sum of AUC and specificity: at most 200.", Best.HIGHEST, decimals=1
    ),
    Metric(
        "auc",
        "AUC",
        DISCRIMINATION,
        "The chance that a breast with cancer was given a higher likelihood than one without: 0.5 is a coin "
        "toss and 1 is perfect.",
        Best.HIGHEST,
    ),
    Metric(
        "specificity",
        "Specificity",
        DISCRIMINATION,
        "The share of breasts without cancer that are not recalled, when as many cancers are recalled as the "
        "radiologists recall.",
        Best.HIGHEST,
    ),
    AVERAGE_PRECISION,
)


class DetectionScorer(Scorer[DetectionSettings, YesOrNoTruth, Scores]):
    def make_cohort(self) -> Cohort:
        has_cancer = self.truth.is_case
        classes = (("with", has_cancer), ("without", ~has_cancer))
        if causes := [f"There is no breast {word} cancer." for word, members in classes if not members.any()]:
            raise Refusal(*causes)
        return Cohort(self.sample, has_cancer, ~has_cancer)

    def describe(self) -> tuple[str, str]:
        return "cancer in the breast", "Empirical ROC curve"

    def estimate(self, predictions: Scores, most_pools: int | None) -> Estimates:
        sensitivity = self.settings.sensitivity
        recalls = np.union1d(RECALLS, [sensitivity])

        def metrics(block: Block, arranged: Counts, roc: RocCurve) -> Values:
            specificity = 1 - roc.false_positive_rate[np.searchsorted(recalls, sensitivity)]
            return {
                "score": 100 * (roc.area + specificity),
                "auc": roc.area,
                "specificity": specificity,
                "average_precision": roc.average_precision,
            }

        ordering = self.cohort.ordering(predictions.score)
        estimates = measure_discrimination(self.cohort, ordering, (0, 100), most_pools, metrics, recalls)
        estimates.values |= measure_operating_points(self.settings, self.cohort, ordering, is_risk=False)
        estimates.conditions = {key: Conditions(sensitivity=sensitivity) for key in ("specificity", "score")}
        return estimates
