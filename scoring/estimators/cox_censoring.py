"""Censoring weights from a Cox model: fitted once, then moved by one Newton step in each resample."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.estimators.censoring import Weights
from scoring.estimators.cox import fit_cox
from scoring.estimators.outcomes import CENSORED, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts, Sample
from scoring.estimators.sums import ZERO, Classes, SubjectValues, tally, weigh
from scoring.estimators.vectors import BLOCK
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
        self._by_pattern, self._censored_by_pattern = (
            Classes.of(self._pattern, len(self._z), among) for among in (None, censored)
        )
        stayed = np.flatnonzero(~censored)
        weight_class, firsts = _distinct_rows(np.column_stack([step, self._pattern])[stayed])
        self._with_weight, self._weight_row = stayed[firsts], np.full(len(outcomes), ZERO)
        self._weight_row[stayed] = weight_class
        self._case_row = np.where(outcomes.is_case, self._weight_row, ZERO)

        # Those who share a weight are one row to the fit. The censored stay apart, since Efron's method counts them.
        rows = np.append(self._with_weight, np.flatnonzero(censored))
        sizes = np.append(np.bincount(weight_class, sample.weight_or_one[stayed]), sample.weight_or_one[censored])
        model = fit_cox(step[rows] + 1.0, censored[rows], self._z[self._pattern[rows]], sizes)
        self._beta, self._variance = model.coefficients[:, None], model.variance
        with np.errstate(all="ignore"):
            self._fitted = np.exp(self._z @ self._beta).repeat(BLOCK, axis=1)
            counts = sample.block(0).counts
            least = np.exp(-self._hazard(counts, self._fitted)[-1, 0] * self._fitted[:, 0].max())
            self._score_at_fit = self._score(counts)[:, :1]
        if not least >= LEAST_CHANCE:
            raise Refusal(
                "By the censoring model, some subjects have next to no chance of being followed to the horizon, so "
                "no weight can stand in for them. Drop the covariate that decides this, such as the date of entry."
            )

    def _hazard(self, counts: Counts, theta: Floats) -> Floats:
        """Λ at each step, given each pattern's θ."""
        at_risk = np.cumsum(weigh(counts, SubjectValues(self._pattern, theta), self._by_step)[::-1], axis=0)[::-1]
        censorings = tally(counts, self._censored_by_step)
        return np.cumsum(np.where(censorings > 0, censorings / at_risk, 0.0), axis=0)

    def _score(self, counts: Counts) -> Floats:
        """The partial likelihood's gradient at the fitted β: Σ count x Z x martingale residual."""
        expected = weigh(counts, SubjectValues(self._step, self._hazard(counts, self._fitted)), self._by_pattern)
        expected *= self._fitted
        return np.asarray(self._z.T @ tally(counts, self._censored_by_pattern) - self._z.T @ expected)

    def weights(self, counts: Counts) -> Weights:
        theta = self._z @ (self._beta + self._variance @ (self._score(counts) - self._score_at_fit))
        np.exp(theta, out=theta)  # in place, here and below: there may be as many patterns as subjects
        hazard = self._hazard(counts, theta)
        inverse = hazard.take(self._step[self._with_weight], axis=0)
        inverse *= theta.take(self._pattern[self._with_weight], axis=0)
        np.exp(inverse, out=inverse)

        def pair_weights() -> Iterator[tuple[SubjectValues, SubjectValues]]:
            """exp(Λᵢθⱼ) = exp(Λᵢθ₀) Σ Λᵢᵏ (θⱼ − θ₀)ᵏ / k!, about the middle θ₀. Each term lasts until the next."""
            lowest, highest, longest = theta.min(axis=0), theta.max(axis=0), np.maximum(hazard[-1], 1e-300)
            middle, reach = (lowest + highest) / 2, float((longest * (highest - lowest)).max() / 2)
            distance = (theta - middle) * longest
            of_case, of_other, error = np.exp(hazard * middle), np.ones_like(theta), np.exp(reach)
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


def _distinct_rows(table: NDArray[Any]) -> tuple[Integers, Integers]:
    """Each row's number among the distinct rows, and the first row with each number."""
    groups = pd.DataFrame(table).groupby(list(range(table.shape[1])), sort=False).ngroup()
    number = np.asarray(groups, np.int64)
    return number, np.flatnonzero(np.diff(np.maximum.accumulate(number), prepend=-1)).astype(np.int64)
