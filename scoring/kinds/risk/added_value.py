"""What a covariate adds to an algorithm's risk."""

import math

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.estimators.cox import CoxModel, fit_cox
from scoring.estimators.discrimination import measure_area
from scoring.estimators.recalibration import CLIP
from scoring.estimators.survival import SurvivalCohort
from scoring.refusal import Refusal
from scoring.reports.added_value import AddedValue
from scoring.reports.comparison import difference
from scoring.reports.report import Estimate, summarise

FOLDS = 5
Z_95 = 1.959963984540054


def added_value(cohort: SurvivalCohort, risk: Floats, covariate: Floats) -> AddedValue:
    """Cause-specific Cox models censored at the horizon. The arrays follow the cohort's subjects."""
    outcomes = cohort.outcomes
    if outcomes.is_case.sum() < 2 * FOLDS or np.ptp(covariate) == 0:
        raise Refusal("There are too few cases, or the covariate is the same for everyone.")
    time = np.minimum(outcomes.time, outcomes.horizon)
    # On this scale a right risk is a Cox model's linear predictor. The raw risk misfits, and any
    # correlated covariate would then look useful.
    predictor = np.log(-np.log1p(-risk.clip(CLIP, 1 - CLIP)))
    standardised = (covariate - covariate.mean()) / covariate.std(ddof=1)
    larger = np.column_stack([predictor - predictor.mean(), standardised])
    smaller = larger[:, :1]
    fold = _folds(outcomes.is_case, cohort.sample.seed)

    def fit(design: Floats, rows: Booleans) -> CoxModel:
        return fit_cox(time[rows], outcomes.is_case[rows], design[rows])

    def cross_fitted_area(design: Floats) -> Floats:
        held_out = np.empty(len(time))
        for k in range(FOLDS):
            held_out[fold == k] = design[fold == k] @ fit(design, fold != k).coefficients
        return measure_area(cohort, held_out)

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


def _folds(is_case: Booleans, seed: int) -> np.ndarray:
    """Random folds with equal shares of the cases."""
    order = np.lexsort((np.random.default_rng(seed).random(len(is_case)), is_case))
    return np.argsort(order) % FOLDS
