"""What a covariate adds to an entry, as a secondary analysis reports it."""

from typing import TypedDict

from scoring.reports.comparison import Difference
from scoring.reports.report import Estimate


class AddedValue(TypedDict):
    hazard_ratio: Estimate  # per standard deviation, with a Wald interval
    likelihood_ratio: float
    p: float
    tauc_without: Estimate
    tauc_with: Estimate
    change: Difference
