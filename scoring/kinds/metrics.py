"""The metrics that several kinds have."""

from scoring.reports.metrics import CALIBRATION, DISCRIMINATION, OVERALL, Best, Metric

AVERAGE_PRECISION = Metric(
    "average_precision",
    "Average precision",
    DISCRIMINATION,
    "For a typical case, the share of cases among all who were ranked at least as high. 1 is perfect, and a guess "
    "gets about the share of cases in the cohort.",
    Best.HIGHEST,
    since=2,
)

OF_A_RISK = (
    Metric(
        "oe_ratio",
        "O/E",
        CALIBRATION,
        "Observed risk divided by the mean predicted risk: 1 is ideal, below 1 the predictions are too high "
        "overall, and above 1 too low.",
        Best.NEAREST_ONE_FOLD,
        ideal=1,
        why_undefined="Every predicted risk is 0, or next to it.",
    ),
    Metric(
        "calibration_slope",
        "Slope",
        CALIBRATION,
        "The calibration slope, or whether the risks are spread rightly: 1 is ideal, below 1 they are too "
        "extreme, and above 1 too cautious.",
        Best.NEAREST_ONE,
        ideal=1,
        why_undefined="No finite slope fits: the risks are constant, or separate cases from controls perfectly.",
    ),
    Metric(
        "calibration_intercept",
        "Intercept",
        CALIBRATION,
        "The calibration intercept, or the shift in log odds that would make the risks right on average: 0 is ideal.",
        ideal=0,
        is_main=False,
    ),
    Metric(
        "ici",
        "ICI",
        CALIBRATION,
        "The integrated calibration index: the mean distance between predicted risk and the calibration "
        "curve. Noise inflates it, so it does not rank. An interval that reaches 0 allows good calibration.",
        decimals=4,
        why_undefined="The risks take too few distinct values to fit a calibration curve.",
        is_main=False,
    ),
    Metric(
        "brier",
        "Brier",
        OVERALL,
        "The mean squared error of the risks, which rewards both discrimination and calibration: lower is better.",
        Best.LOWEST,
        decimals=5,
    ),
    Metric(
        "scaled_brier",
        "Scaled Brier",
        OVERALL,
        "How much of the Brier score is saved over giving everyone the observed risk: 0 is no gain and 1 is perfect.",
        decimals=4,
        is_main=False,
    ),
)


def observed_risk(when: str = "") -> Metric:
    meaning = f"The share of the cohort that has the outcome{when}. It is the same for every entry."
    return Metric("observed_risk", "Observed risk", CALIBRATION, meaning, decimals=4, of_cohort=True)
