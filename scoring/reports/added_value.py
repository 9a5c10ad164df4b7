"""What a covariate adds to an entry, as a secondary analysis reports it."""

from typing import NotRequired, TypedDict

from scoring.reports.comparison import Difference
from scoring.reports.report import Estimate


class AddedValue(TypedDict):
    hazard_ratio: Estimate  # per standard deviation, with a Wald interval
    likelihood_ratio: NotRequired[float]  # χ², without sampling weights and clusters
    robust_wald: NotRequired[float]  # χ², with either
    p: float
    tauc_without: Estimate
    tauc_with: Estimate
    change: Difference
