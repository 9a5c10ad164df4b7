"""Sentences on methods that several kinds share."""

from scoring.reports.display import percent

AVERAGE_PRECISION_METHOD = (
    "Average precision adds up the precision at each distinct value times the recall gained there, without "
    "interpolating."
)


def risk_methods(max_threshold: float | None, observed: str, smoothed: str, brier: str = "") -> dict[str, str]:
    highest = percent(max_threshold) if max_threshold else "a round figure that suits the observed risk"
    return {
        "Calibration": (
            f"The observed risk is {observed}. O/E is that over the mean predicted risk. The slope and intercept come "
            "from logistic regressions on the logit of the risk, with the same weights if there are any. The "
            f"calibration curve is a loess fit (span 0.75, degree 2) of {smoothed} on the risk, shown with the "
            "observed risk in each tenth. The ICI’s interval is the ICI ± the 95th percentile of the mean distance "
            "between a resample’s curve and the cohort’s, cut at 0."
        ),
        "Overall performance": (
            f"The Brier score is the mean squared error, likewise weighted{brier}. Net benefit is shown at "
            f"thresholds from 0 to {highest}, beside treating everyone and no one."
        ),
    }
