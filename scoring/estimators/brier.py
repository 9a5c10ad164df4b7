"""The Brier score by itself: Σ c w (y − r)² / n (Graf et al. 1999, Gerds and Schumacher 2006)."""

from scoring.arrays import Floats
from scoring.estimators.cohort import Cohort
from scoring.estimators.sums import dot


def measure_brier(cohort: Cohort, risk: Floats) -> Floats:
    loss = (cohort.case_class - risk) ** 2
    return cohort.measure(lambda block: {"brier": dot(block.counts, loss, block.weights.ipc) / block.total})["brier"]
