"""The Brier score by itself: Σ c w (y − r)² / n (Graf et al. 1999, Gerds and Schumacher 2006)."""

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.sample import Values
from scoring.estimators.sums import dot, weigh


def measure_brier(cohort: Cohort, risk: Floats) -> Floats:
    loss = (cohort.case_class - risk) ** 2
    common, others = np.flatnonzero(cohort.censoring.common), np.flatnonzero(~cohort.censoring.common)
    of_common, of_others, one_class = loss * cohort.censoring.common, loss[others], np.zeros_like(others)

    def estimator(block: Block) -> Values:
        counts, ipc = block.counts, block.weights.ipc
        rest = weigh(counts.take(others), ipc.take(others), of_others, one_class, 1)[0]
        return {"brier": (rest + dot(counts, of_common) * ipc.shared_by(common)) / block.total}

    return cohort.measure(estimator)["brier"]
