"""Grouped calibration: the observed risk in each tenth of the predicted risk.

It is the group's own Aalen–Johansen incidence. Where nobody is censored, or censoring depends on covariates, it is
Σcwy / Σcw within the group.
"""

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.lifetable import LifeTable, incidence_from
from scoring.estimators.ordering import Ordering
from scoring.estimators.sums import Classes, weigh
from scoring.estimators.survival import SurvivalCohort


class RiskGroups:
    """Cut at the distinct deciles, closed on the right. The bounds stay fixed across resamples."""

    def __init__(self, ordering: Ordering) -> None:
        cuts = np.unique(ordering.quantiles(np.arange(11), 10))[1:-1]
        ends = np.unique(np.append(np.searchsorted(ordering.sorted, cuts, "right"), len(ordering.order)))
        self.bounds = np.append(0, ends)  # as numbers of subjects below
        weight, firsts = ordering.sorted_weight, self.bounds[:-1]
        self.mean_risk = np.add.reduceat(ordering.sorted * weight, firsts) / np.add.reduceat(weight, firsts)


class ObservedRisks:
    def __init__(self, groups: RiskGroups, ordering: Ordering, cohort: Cohort) -> None:
        size = len(groups.mean_risk)
        group = np.empty(len(cohort), np.int64)
        group[ordering.order] = np.repeat(np.arange(size), np.diff(groups.bounds))
        self._by_group_and_class = Classes.of(2 * group + cohort.case_class, 2 * size)
        self._table = None
        # Aalen–Johansen within a group would ignore any censoring covariates.
        if isinstance(cohort, SurvivalCohort) and not cohort.censoring.conditional:
            self._table = LifeTable(cohort.outcomes, group)

    def __call__(self, block: Block) -> Floats:
        if self._table is None:
            sums = weigh(block.counts, block.weights.ipc, self._by_group_and_class)
            return sums[1::2] / (sums[::2] + sums[1::2])
        firsts = self._table.starts[:-1]
        at_risk, incidence = incidence_from(self._table.exits(block.counts), self._table.starts)
        return np.where(at_risk[firsts] > 0, incidence[firsts], np.nan)
