"""What a covariate adds to an algorithm's risk."""

import math

import numpy as np
import pandas as pd

from scoring.arrays import Booleans, Floats, Integers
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
    outcomes, sample = cohort.outcomes, cohort.sample
    person = pd.factorize(sample.clusters.of_row)[0] if sample.clusters else np.arange(len(sample))
    if sample.people(outcomes.is_case) < 2 * FOLDS or np.ptp(covariate) == 0:
        raise Refusal("There are too few cases, or the covariate is the same for everyone.")
    time = np.minimum(outcomes.time, outcomes.horizon)
    # On this scale a right risk is a Cox model's linear predictor. The raw risk misfits, and any
    # correlated covariate would then look useful.
    predictor = np.log(-np.log1p(-risk.clip(CLIP, 1 - CLIP)))
    standardised = (covariate - covariate.mean()) / np.sqrt(np.cov(covariate, aweights=sample.weight))
    larger = np.column_stack([predictor - predictor.mean(), standardised])
    smaller = larger[:, :1]
    fold = _folds(person, outcomes.is_case, sample.seed)

    def fit(design: Floats, rows: Booleans) -> CoxModel:
        return fit_cox(
            time[rows], outcomes.is_case[rows], design[rows], None if sample.weight is None else sample.weight[rows]
        )

    def cross_fitted_area(design: Floats) -> Floats:
        held_out = np.empty(len(time))
        for k in range(FOLDS):
            held_out[fold == k] = design[fold == k] @ fit(design, fold != k).coefficients
        return measure_area(cohort, cohort.ordering(held_out))

    full = fit(larger, fold >= 0)
    beta, variance = float(full.coefficients[1]), full.variance[1, 1]
    if abs(beta) + Z_95 * math.sqrt(variance) > 100:
        raise Refusal("The covariate separates the cases from the rest, so its hazard ratio is infinite.")
    # With weights or clusters, the likelihood is no true one. Only the sandwich and its Wald test then hold.
    is_robust = bool(sample.clusters) or sample.weight is not None
    if is_robust:
        variance = full.robust_variance(person)[1, 1]
        statistic = float(beta**2 / variance)
    else:
        statistic = max(2 * (full.log_likelihood - fit(smaller, fold >= 0).log_likelihood), 0.0)
    margin = Z_95 * math.sqrt(variance)
    without, with_covariate = cross_fitted_area(smaller), cross_fitted_area(larger)
    added = AddedValue(
        hazard_ratio=Estimate(estimate=math.exp(beta), lower=math.exp(beta - margin), upper=math.exp(beta + margin)),
        p=math.erfc(math.sqrt(statistic / 2)),  # chi-squared with one degree of freedom
        tauc_without=summarise(without, ""),
        tauc_with=summarise(with_covariate, ""),
        change=difference("tauc", with_covariate, without),
    )
    added["robust_wald" if is_robust else "likelihood_ratio"] = statistic
    return added


def _folds(person: Integers, is_case: Booleans, seed: int) -> Integers:
    """Each row's fold. They are random folds of people, with equal shares of those who have the outcome."""
    has_outcome = np.bincount(person, is_case) > 0
    order = np.lexsort((np.random.default_rng(seed).random(len(has_outcome)), has_outcome))
    return (np.argsort(order) % FOLDS)[person]
