"""What a covariate adds to an algorithm's risk."""

import math
from typing import TypedDict

import numpy as np

from scoring.comparison import Difference, difference
from scoring.cox import CoxModel, fit_cox
from scoring.data import Flags, Floats
from scoring.engine.markers import measure_area
from scoring.engine.recalibration import CLIP
from scoring.refusal import Refusal
from scoring.report import Estimate, summarise
from scoring.scorer import Scorer

FOLDS = 5
Z_95 = 1.959963984540054


class AddedValue(TypedDict):
    hazard_ratio: Estimate  # per standard deviation, with a Wald interval
    likelihood_ratio: float
    p: float
    tauc_without: Estimate
    tauc_with: Estimate
    change: Difference


def added_value(scorer: Scorer, risk: Floats, covariate: Floats) -> AddedValue:
    """Cause-specific Cox models censored at the horizon. The arrays follow the scorer's subjects."""
    outcomes = scorer.cohort.outcomes
    if outcomes.is_case.sum() < 2 * FOLDS or np.ptp(covariate) == 0:
        raise Refusal("There are too few cases, or the covariate is the same for everyone.")
    time = np.minimum(outcomes.time, outcomes.horizon)
    # On this scale a right risk is a Cox model's linear predictor. The raw risk misfits, and any
    # correlated covariate would then look useful.
    predictor = np.log(-np.log1p(-risk.clip(CLIP, 1 - CLIP)))
    standardised = (covariate - covariate.mean()) / covariate.std(ddof=1)
    larger = np.column_stack([predictor - predictor.mean(), standardised])
    smaller = larger[:, :1]
    fold = _folds(outcomes.is_case, scorer.seed)

    def fit(design: Floats, rows: Flags) -> CoxModel:
        return fit_cox(time[rows], outcomes.is_case[rows], design[rows])

    def cross_fitted_area(design: Floats) -> Floats:
        held_out = np.empty(len(time))
        for k in range(FOLDS):
            held_out[fold == k] = design[fold == k] @ fit(design, fold != k).coefficients
        return measure_area(scorer.cohort, held_out)

    full, reduced = fit(larger, fold >= 0), fit(smaller, fold >= 0)
    statistic = max(2 * float(full.log_likelihood - reduced.log_likelihood), 0.0)
    beta, margin = float(full.coefficients[1]), Z_95 * math.sqrt(full.variance[1, 1])
    if abs(beta) + margin > 100:
        raise Refusal("The covariate separates the cases from the rest, so its hazard ratio is infinite.")
    without, with_covariate = cross_fitted_area(smaller), cross_fitted_area(larger)
    return AddedValue(
        hazard_ratio=Estimate(estimate=math.exp(beta), lower=math.exp(beta - margin), upper=math.exp(beta + margin)),
        likelihood_ratio=statistic,
        p=math.erfc(math.sqrt(statistic / 2)),  # chi-squared with one degree of freedom
        tauc_without=summarise(without, ""),
        tauc_with=summarise(with_covariate, ""),
        change=difference("tauc", with_covariate, without),
    )


def _folds(is_case: Flags, seed: int) -> np.ndarray:
    """Random folds with equal shares of the cases."""
    order = np.lexsort((np.random.default_rng(seed).random(len(is_case)), is_case))
    return np.argsort(order) % FOLDS
