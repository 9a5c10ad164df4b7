"""Censoring weights from a Cox model: fitted once, then moved by one Newton step in each resample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.estimators.censoring import Weights
from scoring.estimators.compiled import compiled
from scoring.estimators.cox import fit_cox
from scoring.estimators.outcomes import CENSORED, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts, Sample
from scoring.estimators.sums import ZERO, Classes, SubjectValues, dot, tally, weigh
from scoring.estimators.vectors import BLOCK, add_to, load, store, zeros
from scoring.refusal import Refusal

SERIES_ERROR = 1e-9
MOST_TERMS = 100  # far more than weights of up to 1/LEAST_CHANCE need
LEAST_CHANCE = 1e-6


class CoxCensoring:
    """G(t | Z) = exp(−Λ(t−) θ), with θ = exp(βZ) and Breslow's Λ.

    Follow-up is cut at the horizon: how subjects leave after it says nothing about G before it. Subjects with one
    covariate pattern share their θ, and those who also leave at one step share their weight.
    """

    conditional = True

    def __init__(self, sample: Sample, outcomes: Outcomes, design: Floats) -> None:
        self.common = np.zeros(len(outcomes), bool)
        censored = outcomes.status == CENSORED
        times = np.unique(outcomes.time[censored])
        # How many censoring times a subject was at risk for. At a tie, events have already left.
        self._step = step = np.searchsorted(times, outcomes.time) + censored
        step[outcomes.status == EVENT_FREE] = len(times)
        self._pattern, with_pattern = _distinct_rows(design)
        self._z = (design[with_pattern] - design.mean(axis=0)) / design.std(axis=0)
        self._by_step, self._censored_by_step = (Classes.of(step, len(times) + 1, among) for among in (None, censored))
        self._censored = np.flatnonzero(censored)
        stayed = np.flatnonzero(~censored)
        weight_class, firsts = _distinct_rows(np.column_stack([step, self._pattern])[stayed])
        self._with_weight, self._weight_row = stayed[firsts], np.full(len(outcomes), ZERO)
        self._weight_row[stayed] = weight_class
        self._case_row = np.where(outcomes.is_case, self._weight_row, ZERO)

        # Those who share a weight are one row to the fit. The censored stay apart, since Efron's method counts them.
        rows = np.append(self._with_weight, self._censored)
        sizes = np.append(np.bincount(weight_class, sample.weight_or_one[stayed]), sample.weight_or_one[censored])
        model = fit_cox(step[rows] + 1.0, censored[rows], self._z[self._pattern[rows]], sizes)
        self._beta, self._variance = model.coefficients[:, None], model.variance
        with np.errstate(all="ignore"):
            self._fitted = np.exp(self._z @ model.coefficients)[self._pattern]
            self._covariates = self._z[self._pattern].T.copy()
            counts = sample.block(0).counts
            hazard = self._fitted_hazard(counts, tally(counts, self._censored_by_step))
            least = np.exp(-hazard[-1, 0] * self._fitted.max())
            self._score_at_fit = self._score(counts, hazard)[:, :1]
        if not least >= LEAST_CHANCE:
            raise Refusal(
                "By the censoring model, some subjects have next to no chance of being followed to the horizon, so "
                "no weight can stand in for them. Drop the covariate that decides this, such as the date of entry."
            )

    def _fitted_hazard(self, counts: Counts, censorings: Floats) -> Floats:
        return _hazard(censorings, tally(Counts(counts.drawn, counts.weight * self._fitted), self._by_step))

    def _score(self, counts: Counts, fitted_hazard: Floats) -> Floats:
        """The partial likelihood's gradient at the fitted β: Σ count x Z x martingale residual."""
        hazard, censored = SubjectValues(self._step, fitted_hazard), counts.take(self._censored)
        return np.array(
            [dot(censored, z[self._censored]) - dot(counts, z * self._fitted, hazard) for z in self._covariates]
        )

    def weights(self, counts: Counts) -> Weights:
        censorings = tally(counts, self._censored_by_step)
        score = self._score(counts, self._fitted_hazard(counts, censorings))
        theta = self._z @ (self._beta + self._variance @ (score - self._score_at_fit))
        np.exp(theta, out=theta)  # in place, here and below: there may be as many patterns as subjects
        hazard = _hazard(censorings, weigh(counts, SubjectValues(self._pattern, theta), self._by_step))
        inverse = np.empty((len(self._with_weight), BLOCK))
        _multiply(SubjectValues(self._step, hazard), SubjectValues(self._pattern, theta), self._with_weight, inverse)
        np.exp(inverse, out=inverse)

        def pair_weights() -> Iterator[tuple[SubjectValues, SubjectValues]]:
            """exp(Λᵢθⱼ) = exp(Λᵢθ₀) Σ Λᵢᵏ (θⱼ − θ₀)ᵏ / k!, about the middle θ₀. Each term lasts until the next."""
            lowest, highest, longest = theta.min(axis=0), theta.max(axis=0), np.maximum(hazard[-1], 1e-300)
            middle, reach = (lowest + highest) / 2, float((longest * (highest - lowest)).max() / 2)
            distance, of_other = theta - middle, np.ones_like(theta)
            distance *= longest
            of_case, error = np.exp(hazard * middle), np.exp(reach)
            for power in range(1, MOST_TERMS):
                yield SubjectValues(self._step, of_case), SubjectValues(self._pattern, of_other)
                error *= reach / power
                if error < SERIES_ERROR:
                    return
                of_case *= hazard / (longest * power)
                of_other *= distance

        # With G held fixed, the jackknife pseudo-value of Σwy/n is wy.
        ipc, pseudo = SubjectValues(self._weight_row, inverse), SubjectValues(self._case_row, inverse)
        return Weights(ipc, lambda _: pseudo, pair_weights, size=theta.nbytes + inverse.nbytes + hazard.nbytes)


@compiled
def _hazard(censorings: Floats, leaving: Floats) -> Floats:
    """Λ at each step, given Σ count x θ of those who leave at each."""
    hazard, at_risk = np.empty_like(leaving), zeros(leaving)
    for step in range(len(hazard) - 1, -1, -1):
        at_risk += load(leaving, step)
        store(hazard, step, load(censorings, step) / (at_risk + 1e-300))  # 0 where nobody is at risk
    for step in range(1, len(hazard)):
        add_to(hazard, step, load(hazard, step - 1))
    return hazard


@compiled
def _multiply(first: SubjectValues, second: SubjectValues, subjects: Integers, products: Floats) -> None:
    for k, i in enumerate(subjects):
        store(products, k, load(first.values, first.row[i]) * load(second.values, second.row[i]))


def _distinct_rows(table: NDArray[Any]) -> tuple[Integers, Integers]:
    """Each row's number among the distinct rows, and the first row with each number."""
    groups = pd.DataFrame(table).groupby(list(range(table.shape[1])), sort=False).ngroup()
    number = np.asarray(groups, np.int64)
    return number, np.flatnonzero(np.diff(np.maximum.accumulate(number), prepend=-1)).astype(np.int64)
