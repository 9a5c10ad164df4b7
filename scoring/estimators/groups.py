"""Grouped calibration: the observed risk in each tenth of the predicted risk.

It is the group's own Aalen–Johansen incidence or, where censoring depends on covariates, Σcwy / Σcw within it.
"""

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Block
from scoring.estimators.lifetable import LifeTable, incidence_from
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import Pools
from scoring.estimators.sums import weigh
from scoring.estimators.survival import SurvivalCohort


class RiskGroups:
    """Cut at the distinct deciles, closed on the right. The bounds stay fixed across resamples."""

    def __init__(self, ordering: Ordering, cohort: SurvivalCohort) -> None:
        cuts = np.unique(ordering.quantiles(np.arange(11), 10))[1:-1]
        ends = np.unique(np.append(np.searchsorted(ordering.sorted, cuts, "right"), len(cohort)))
        self.bounds = np.append(0, ends)  # as numbers of subjects below
        self.sizes = np.diff(self.bounds)
        self.mean_risk = np.add.reduceat(ordering.sorted, ends - self.sizes) / self.sizes
        group = np.empty(len(cohort), np.int64)
        group[ordering.order] = np.repeat(np.arange(len(ends)), self.sizes)
        self._group_and_class = 2 * group + cohort.case_class
        self._table = None if cohort.censoring.conditional else LifeTable(cohort.outcomes, group)

    def __call__(self, block: Block) -> Floats:
        if self._table is None:  # Aalen–Johansen within a group would ignore the censoring covariates
            ones = np.ones(len(block.counts))
            sums = weigh(block.counts, block.weights.ipc, ones, self._group_and_class, 2 * len(self.sizes))
            return sums[1::2] / (sums[::2] + sums[1::2])
        firsts = self._table.starts[:-1]
        at_risk, incidence = incidence_from(self._table.exits(block.counts), self._table.starts)
        return np.where(at_risk[firsts] > 0, incidence[firsts], np.nan)

    def pooled(self, pools: Pools, subjects: Floats, pseudo: Floats) -> Floats:
        """From the pools' counts and sums of pseudo-values. The groups' bounds must be among the pools' cuts."""
        firsts = np.searchsorted(pools.piece_starts, self.bounds[:-1])
        drawn = np.add.reduceat(pools.subjects.by_piece(subjects), firsts)
        return np.asarray(np.add.reduceat(pools.cases.by_piece(pseudo), firsts) / drawn).clip(0, 1)
