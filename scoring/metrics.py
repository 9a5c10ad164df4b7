"""Each metric's name, meaning and, if it ranks, what is better."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from scoring.data import Floats

DIGITS = 4  # significant digits of a published number
NO_PAIRS = "There is no case to compare with a control."


class Best(Enum):
    HIGHEST = "highest first"
    LOWEST = "lowest first"
    NEAREST_ONE = "nearest to 1 first"
    NEAREST_ONE_FOLD = "nearest to 1 first, on a log scale"


DISCRIMINATION, CALIBRATION, OVERALL = "Discrimination", "Calibration", "Overall"


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    aspect: str  # of performance; tables group their columns by it
    meaning: str
    best: Best | None = None
    ideal: float | None = None  # drawn as a reference line
    decimals: int = 3
    why_undefined: str = NO_PAIRS

    @property
    def higher_is_better(self) -> bool:
        return self.best is Best.HIGHEST

    @property
    def two_sided(self) -> bool:
        return self.best in (Best.NEAREST_ONE, Best.NEAREST_ONE_FOLD)

    @property
    def quantity_label(self) -> str:
        forms = {Best.NEAREST_ONE: "|{} − 1|", Best.NEAREST_ONE_FOLD: "|log {}|"}
        return forms[self.best].format(self.label) if self.best in forms else self.label

    def signed(self, values: Floats) -> Floats:
        """For a two-sided metric, the departure from its ideal; else the value itself."""
        if self.best is Best.NEAREST_ONE_FOLD:
            with np.errstate(divide="ignore"):
                return np.log(values)
        return values - 1 if self.two_sided else values

    def quantity(self, values: Floats) -> Floats:
        """What ranks, and what comparisons subtract."""
        return np.abs(self.signed(values)) if self.two_sided else values

    def loss(self, values: Floats) -> Floats:
        """Smaller is better. Rounded, so that sums that differ only by their order count as equal."""
        return np.round(-values if self.higher_is_better else self.quantity(values), 12)

    def decimals_of(self, value: float) -> int:
        """Never more digits than are published, or the rest would show as zeros."""
        digits_before_point = math.floor(math.log10(abs(value))) + 1 if value else 0
        return max(min(self.decimals, DIGITS - digits_before_point), 0)

    def show(self, value: float | None) -> str:
        if value is None:
            return "–"
        text = f"{value:z.{self.decimals_of(value)}f}" if abs(value) < 1e6 else f"{value:.3g}"
        return text.replace("-", "−")


RISK_METRICS = (
    Metric(
        "tauc",
        "tAUC",
        DISCRIMINATION,
        "The time-dependent AUC: the chance that someone who has the outcome in the period predicted was given a "
        "higher risk than someone who does not. 0.5 is a coin toss and 1 is perfect.",
        Best.HIGHEST,
    ),
    Metric(
        "uno_c",
        "Uno’s C",
        DISCRIMINATION,
        "The chance that, of two people, the one who has the outcome first was given the higher risk.",
        Best.HIGHEST,
    ),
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
    ),
    Metric(
        "ici",
        "ICI",
        CALIBRATION,
        "The integrated calibration index: the mean distance between predicted risk and the calibration "
        "curve. Noise inflates it, so it does not rank. An interval that reaches 0 allows good calibration.",
        decimals=4,
        why_undefined="The risks take too few distinct values to fit a calibration curve.",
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
    ),
    Metric(
        "integrated_brier",
        "Integrated Brier",
        OVERALL,
        "The Brier score averaged over time up to the horizon: lower is better.",
        decimals=5,
        why_undefined="It needs risks at two or more horizons, the same for all entries.",
    ),
    Metric(
        "observed_risk",
        "Observed risk",
        CALIBRATION,
        "The share of the cohort that has the outcome by the horizon, allowing for censoring. It is the same "
        "for every entry.",
        decimals=4,
    ),
)

DETECTION_METRICS = (
    Metric(
        "score", "Score", OVERALL, "100 times the sum of AUC and specificity: at most 200.", Best.HIGHEST, decimals=1
    ),
    Metric(
        "auc",
        "AUC",
        DISCRIMINATION,
        "The chance that a breast with cancer was given a higher likelihood than one without: 0.5 is a coin "
        "toss and 1 is perfect.",
        Best.HIGHEST,
    ),
    Metric(
        "specificity",
        "Specificity",
        DISCRIMINATION,
        "The share of breasts without cancer that are not recalled, when as many cancers are recalled as the "
        "radiologists recall.",
        Best.HIGHEST,
    ),
)

METRICS = {metric.key: metric for metric in (*RISK_METRICS, *DETECTION_METRICS)}
