from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.discrimination import RECALLS
from scoring.estimators.estimates import Estimates
from scoring.estimators.risks import decision_range, measure_risk
from scoring.estimators.roc import RocCurve
from scoring.estimators.sample import Counts, Values
from scoring.kinds.binary.settings import BinarySettings
from scoring.kinds.operating_points import measure_operating_points
from scoring.kinds.scorer import Scorer
from scoring.kinds.yes_or_no.truth import YesOrNoTruth
from scoring.predictions import Scores
from scoring.refusal import Refusal


class BinaryScorer(Scorer[BinarySettings, YesOrNoTruth, Scores]):
    def make_cohort(self) -> Cohort:
        is_case = self.truth.is_case
        classes = (("with", is_case), ("without", ~is_case))
        if causes := [f"There is nobody {word} {self.settings.outcome}." for word, some in classes if not some.any()]:
            raise Refusal(*causes)
        return Cohort(self.sample, is_case, ~is_case)

    def describe(self) -> tuple[str, str]:
        return self.settings.outcome, "Empirical ROC curve and observed shares"

    def prepare(self) -> None:
        self.setting["max_threshold"] = self.settings.max_threshold or decision_range(self.cohort.observed_risk)

    def estimate(self, predictions: Scores, most_pools: int | None) -> Estimates:
        def metrics(block: Block, arranged: Counts, roc: RocCurve) -> Values:
            return {"auc": roc.area, "average_precision": roc.average_precision}

        ordering = self.cohort.ordering(predictions.score)
        estimates = measure_risk(self.cohort, ordering, self.setting["max_threshold"], most_pools, metrics, RECALLS)
        estimates.values |= measure_operating_points(self.settings, self.cohort, ordering, is_risk=True)
        return estimates
