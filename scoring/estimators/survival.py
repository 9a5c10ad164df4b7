"""A cohort that is followed over time, seen at one horizon."""

from functools import cached_property

from scoring.estimators.censoring import Censoring
from scoring.estimators.cohort import Cohort
from scoring.estimators.concordance import Concordance, Pairing
from scoring.estimators.ordering import Ordering
from scoring.estimators.outcomes import Outcomes
from scoring.estimators.sample import Sample


class SurvivalCohort(Cohort):
    def __init__(self, sample: Sample, outcomes: Outcomes, censoring: Censoring) -> None:
        super().__init__(sample, outcomes.is_case, outcomes.is_control, censoring)
        self.outcomes = outcomes

    def concordance(self, ordering: Ordering) -> Concordance:
        return Concordance(ordering, self._pairing, self.censoring.conditional)

    @cached_property
    def _pairing(self) -> Pairing:
        return Pairing(self.outcomes)
