"""Censoring weights from a Cox model: fitted once, then moved by one Newton step in each resample."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from scoring.cox import fit_cox
from scoring.data import Floats
from scoring.engine.censoring import Weights
from scoring.engine.resamples import Counts
from scoring.engine.sums import ZERO, Table
from scoring.outcomes import CENSORED, EVENT_FREE, Outcomes
from scoring.refusal import Refusal

SERIES_ERROR = 1e-9
MOST_TERMS = 100  # far more than weights of up to 1/LEAST_CHANCE need
LEAST_CHANCE = 1e-6


class CoxCensoring:
    """G(t | Z) = exp(−Λ(t−) exp(βZ)), with Breslow's Λ.

    Follow-up is cut at the horizon: how subjects leave after it says nothing about G before it.
    """

    conditional = True

    def __init__(self, outcomes: Outcomes, design: Floats) -> None:
        self._outcomes = outcomes
        self._z = (design - design.mean(axis=0)) / design.std(axis=0)
        self._censored = outcomes.status == CENSORED
        times = np.unique(outcomes.time[self._censored])
        # How many censoring times a subject was at risk for. At a tie, events have already left.
        self._step = np.searchsorted(times, outcomes.time) + self._censored
        self._step[outcomes.status == EVENT_FREE] = len(times)
        subjects = np.arange(len(outcomes))
        self._by_step = sparse.csr_array(
            (np.ones(len(outcomes)), (self._step, subjects)), shape=(len(times) + 1, len(outcomes))
        )
        model = fit_cox(self._step + 1.0, self._censored, self._z)
        self._beta, self._variance = model.coefficients, model.variance
        once = np.ones((len(outcomes), 1))
        with np.errstate(all="ignore"):
            relative = np.exp(self._z @ self._beta)[:, None]
            least = np.exp(-self._cumulative_hazard(once, relative).max() * relative.max())
            self._score_at_fit = self._score(once)
        if not least >= LEAST_CHANCE:
            raise Refusal(
                "By the censoring model, some subjects have next to no chance of being followed to the horizon, so "
                "no weight can stand in for them. Drop the covariate that decides this, such as the date of entry."
            )

    def _at_risk(self, values: Floats) -> Floats:
        return np.cumsum(np.asarray(self._by_step @ values)[::-1], axis=0)[::-1]

    def _cumulative_hazard(self, counts: Floats, relative: Floats) -> Floats:
        """Λ at each subject's own time."""
        censorings = self._by_step @ (counts * self._censored[:, None])
        jumps = np.where(censorings > 0, censorings / self._at_risk(counts * relative), 0.0)
        return np.asarray(np.cumsum(jumps, axis=0)[self._step])

    def _score(self, counts: Floats) -> Floats:
        """The partial likelihood's gradient at the fitted β: Σ count x Z x martingale residual."""
        relative = np.exp(self._z @ self._beta)[:, None]
        residual = self._censored[:, None] - relative * self._cumulative_hazard(counts, relative)
        return np.asarray(self._z.T @ (counts * residual))

    def weights(self, counts: Counts) -> Weights:
        drawn = counts.astype(float)
        beta = self._beta[:, None] + self._variance @ (self._score(drawn) - self._score_at_fit)
        relative = np.exp(self._z @ beta)
        hazard = self._cumulative_hazard(drawn, relative)
        subjects, is_case = np.arange(len(counts)), self._outcomes.is_case
        inverse = np.exp(hazard * relative)
        case_hazard = hazard[is_case]
        case_row = np.where(is_case, np.cumsum(is_case) - 1, ZERO)

        def outlasting() -> Iterator[tuple[Table, Table]]:
            """exp(Λ_i θ_j) as its power series, whose terms are all positive."""
            longest = np.maximum(hazard.max(axis=0), 1e-300)
            of_case, of_other = np.ones_like(case_hazard), np.ones_like(relative)
            reach, term = float((hazard * relative).max()), 1.0
            for power in range(1, MOST_TERMS):
                yield Table(case_row, of_case), Table(subjects, of_other)
                term *= reach / power
                if term < SERIES_ERROR:
                    return
                of_case, of_other = of_case * case_hazard / longest, of_other * relative * longest / power

        # With G held fixed, the jackknife pseudo-value of Σwy/n is wy.
        pseudo = Table(np.where(is_case, subjects, ZERO), inverse)
        return Weights(
            Table(np.where(self._censored, ZERO, subjects), inverse), lambda: pseudo, outlasting, 3 * inverse.nbytes
        )
