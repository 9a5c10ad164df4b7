"""Censoring weights from a Cox model: fitted once, then moved by one Newton step in each resample."""

from collections.abc import Iterator

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.censoring import Weights
from scoring.estimators.cox import fit_cox
from scoring.estimators.outcomes import CENSORED, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts, Sample
from scoring.estimators.sums import ZERO, SubjectValues, dot, tally, weigh
from scoring.refusal import Refusal

SERIES_ERROR = 1e-9
MOST_TERMS = 100  # far more than weights of up to 1/LEAST_CHANCE need
LEAST_CHANCE = 1e-6


class CoxCensoring:
    """G(t | Z) = exp(−Λ(t−) exp(βZ)), with Breslow's Λ.

    Follow-up is cut at the horizon: how subjects leave after it says nothing about G before it.
    """

    conditional = True

    def __init__(self, sample: Sample, outcomes: Outcomes, design: Floats) -> None:
        self.common = np.zeros(len(outcomes), bool)
        self._outcomes = outcomes
        self._z = (design - design.mean(axis=0)) / design.std(axis=0)
        self._censored = outcomes.status == CENSORED
        times = np.unique(outcomes.time[self._censored])
        # How many censoring times a subject was at risk for. At a tie, events have already left.
        self._step = np.searchsorted(times, outcomes.time) + self._censored
        self._step[outcomes.status == EVENT_FREE] = len(times)
        self._steps = len(times) + 1
        self._ones = SubjectValues.ones(len(outcomes))
        model = fit_cox(self._step + 1.0, self._censored, self._z, sample.weight)
        self._beta, self._variance = model.coefficients, model.variance
        with np.errstate(all="ignore"):
            self._relative = np.exp(self._z @ self._beta)
            least = np.exp(-self._hazard(sample.once, self._ones, self._relative).max() * self._relative.max())
            self._score_at_fit = self._score(sample.once)
        if not least >= LEAST_CHANCE:
            raise Refusal(
                "By the censoring model, some subjects have next to no chance of being followed to the horizon, so "
                "no weight can stand in for them. Drop the covariate that decides this, such as the date of entry."
            )

    def _hazard(self, counts: Counts, table: SubjectValues, factor: Floats) -> Floats:
        """Λ at each step, where a subject's exp(βZ) is the table's value times the factor."""
        at_risk = np.cumsum(weigh(counts, table, factor, self._step, self._steps)[::-1], axis=0)[::-1]
        censorings = tally(counts, self._step * self._censored, self._steps)
        censorings[0] = 0  # all who were not censored
        return np.cumsum(np.where(censorings > 0, censorings / at_risk, 0.0), axis=0)

    def _score(self, counts: Counts) -> Floats:
        """The partial likelihood's gradient at the fitted β: Σ count x Z x martingale residual."""
        hazard = self._hazard(counts, self._ones, self._relative)

        def along(z: Floats) -> Floats:
            expected = hazard * weigh(counts, self._ones, z * self._relative, self._step, self._steps)
            return np.asarray(dot(counts, z * self._censored) - expected.sum(axis=0))

        return np.array([along(z) for z in self._z.T])

    def weights(self, counts: Counts) -> Weights:
        subjects, is_case = np.arange(len(self._z)), self._outcomes.is_case
        relative = self._z @ (self._beta[:, None] + self._variance @ (self._score(counts) - self._score_at_fit))
        np.exp(relative, out=relative)  # in place, here and below: each array is subjects x resamples
        hazard = self._hazard(counts, SubjectValues(subjects, relative), np.ones(len(subjects)))
        inverse = hazard.take(self._step, axis=0)
        inverse *= relative
        reach = float(inverse.max())
        np.exp(inverse, out=inverse)

        def pair_weights() -> Iterator[tuple[SubjectValues, SubjectValues]]:
            """exp(Λ_i θ_j) as its power series, whose terms are all positive. Each lasts until the next."""
            longest = np.maximum(hazard[-1], 1e-300)
            of_case, of_other, term = np.ones_like(hazard), np.ones_like(relative), 1.0
            for power in range(1, MOST_TERMS):
                yield SubjectValues(self._step, of_case), SubjectValues(subjects, of_other)
                term *= reach / power
                if term < SERIES_ERROR:
                    return
                of_case *= hazard / longest
                of_other *= relative
                of_other *= longest / power

        # With G held fixed, the jackknife pseudo-value of Σwy/n is wy.
        pseudo = SubjectValues(np.where(is_case, subjects, ZERO), inverse)
        ipc = SubjectValues(np.where(self._censored, ZERO, subjects), inverse)
        return Weights(ipc, lambda _: pseudo, pair_weights, size=2 * inverse.nbytes + hazard.nbytes)
