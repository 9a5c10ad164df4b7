"""How a kind declares a metric: its name, its meaning and, if it ranks, what is better."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from scoring.arrays import Floats

DIGITS = 4  # significant digits of a published number
NO_PAIRS = "There is no case to compare with a control."


class Best(Enum):
    HIGHEST = "highest first"
    LOWEST = "lowest first"
    NEAREST_ONE = "nearest to 1 first"
    NEAREST_ONE_FOLD = "nearest to 1 first, on a log scale"


DISCRIMINATION, CALIBRATION, OVERALL = "Discrimination", "Calibration", "Overall"
OPERATING_POINTS = "Operating points"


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
    of_cohort: bool = False  # the same for every entry, so tables give it no column
    is_main: bool = True  # a leaderboard shows the others on request
    is_private: bool = False  # for organisers' analyses and offline scoring alone
    since: int = 1  # the scoring version that brought it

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
