"""The metrics, and how they are estimated."""

import numpy as np

from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.discrimination import measure_discrimination
from scoring.estimators.estimates import Estimates
from scoring.estimators.roc import RocCurve
from scoring.estimators.sample import Counts, Values
from scoring.estimators.sums import dot
from scoring.kinds.scorer import Scorer
from scoring.predictions import Scores
from scoring.refusal import Refusal
from scoring.reports.metrics import DISCRIMINATION, Best, Metric
from scoring.truth import Truth
from yes_no.settings import YesNoSettings

METRICS = (
    Metric("separation", "Separation", DISCRIMINATION, "The cases’ mean probability less the controls’.", Best.HIGHEST),
    Metric("auc", "AUC", DISCRIMINATION, "The chance that a case has a higher value than a control.", Best.HIGHEST),
)


class YesNoScorer(Scorer[YesNoSettings, Truth, Scores]):
    def make_cohort(self) -> Cohort:
        is_case = self.truth.outcomes["outcome"].to_numpy() == 1
        if is_case.all() or not is_case.any():
            raise Refusal("The truth needs subjects with the outcome, and subjects without it.")
        return Cohort(self.sample, is_case, ~is_case)

    def describe(self) -> tuple[str, str]:
        return self.settings.outcome, "Means among cases and controls"

    def estimate(self, predictions: Scores, most_pools: int | None) -> Estimates:
        of_cases, of_controls = predictions.score * self.cohort.is_case, predictions.score * self.cohort.is_control

        def metrics(block: Block, arranged: Counts, roc: RocCurve) -> Values:
            """Tjur (2009). `dot` sums over each resample's subjects, with their sampling weights if they have any."""
            with np.errstate(invalid="ignore"):  # a resample without cases has no value
                gap = dot(block.counts, of_cases) / block.cases - dot(block.counts, of_controls) / block.controls
            return {"separation": gap, "auc": roc.area}

        return measure_discrimination(self.cohort, self.cohort.ordering(predictions.score), (0, 1), most_pools, metrics)
