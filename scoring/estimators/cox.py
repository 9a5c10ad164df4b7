"""Cox's proportional hazards model, with Efron's method for ties and with sampling weights.

With θ = s exp(βZ) for a subject of weight s, the l-th of the d events at one time sees the sums

    Sₗ = Σ θ over those at risk − (l/d) Σ θ over those d,   and likewise Σ θZ, whose ratio to Sₗ is the mean Z̄ₗ.

Each of the d has their mean weight m, so the log likelihood is Σ sβZ − Σ m log Sₗ over all events. Let aᵢ sum m/Sₗ over
the events that subject i is at risk for, less (l/d) m/Sₗ at its own, and bᵢ the same with the factor Z̄ₗ. Then

    information = Σ θᵢaᵢZᵢZᵢ′ − Σ m Z̄ₗZ̄ₗ′,   and i's score residual is sᵢδᵢ(Zᵢ − mean Z̄ₗ at Tᵢ) − θᵢ(aᵢZᵢ − bᵢ).

lifelines gives the same fit, but takes seconds to import and walks the subjects in Python for the residuals.
"""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.refusal import Refusal

MOST_STEPS = 60
SINGULAR = 1e-11
UNFIT = "The Cox model cannot be fitted: a covariate is constant, repeats another, or has too few events."


@dataclass(frozen=True)
class CoxModel:
    coefficients: Floats
    variance: Floats  # the inverse of the information
    log_likelihood: float
    residuals: Floats  # subjects x covariates: each one's part of the score

    def robust_variance(self, person: Integers) -> Floats:
        """The sandwich, which holds with sampling weights and with several rows for a person."""
        influence = _sums(self.residuals, person, person.max() + 1) @ self.variance
        return np.asarray(influence.T @ influence)


def fit_cox(time: Floats, happened: Booleans, design: Floats, weight: Floats | None = None) -> CoxModel:
    """By Newton's method, halving any step that loses. `design` is subjects x covariates."""
    likelihood = _PartialLikelihood(time, happened, design - design.mean(axis=0), weight)
    with np.errstate(all="ignore"):
        model = likelihood.at(np.zeros(design.shape[1]))
        step = model.variance @ model.residuals.sum(axis=0)
        for _ in range(MOST_STEPS):
            gain = step @ model.residuals.sum(axis=0)  # twice what the step should add to the log likelihood
            trial = likelihood.at(model.coefficients + step)
            if gain < 1e-10 * likelihood.mean_weight.mean():
                return trial
            if trial.log_likelihood >= model.log_likelihood - 1e-12 * abs(model.log_likelihood):
                model, step = trial, trial.variance @ trial.residuals.sum(axis=0)
            else:
                step = step / 2
    raise Refusal(UNFIT)


class _PartialLikelihood:
    def __init__(self, time: Floats, happened: Booleans, design: Floats, weight: Floats | None) -> None:
        if not happened.any():
            raise Refusal(UNFIT)
        self._z, self._weight = design, np.ones(len(time)) if weight is None else weight
        self._step = np.searchsorted(np.unique(time[happened]), time, "right")  # the event times that it is at risk for
        self._steps = int(self._step.max()) + 1
        events = np.flatnonzero(happened)
        self._events = events[np.argsort(self._step[events], kind="stable")]
        self._when = when = self._step[self._events]
        self._tied = np.bincount(when)[when]
        self._gone = ((np.arange(len(when)) - np.searchsorted(when, when)) / self._tied)[:, None]  # l/d
        self.mean_weight = np.bincount(when, self._weight[self._events])[when] / self._tied

    def at(self, beta: Floats) -> CoxModel:
        z, events, when, m = self._z, self._events, self._when, self.mean_weight[:, None]
        predictor = z @ beta
        predictor -= predictor.max()
        theta = self._weight * np.exp(predictor)
        terms = np.column_stack([theta, theta[:, None] * z])
        at_risk = np.cumsum(_sums(terms, self._step, self._steps)[::-1], axis=0)[::-1]
        seen = at_risk[when] - self._gone * _sums(terms[events], when, self._steps)[when]
        means = seen[:, 1:] / seen[:, :1]
        log_likelihood = self._weight[events] @ predictor[events] - self.mean_weight @ np.log(seen[:, 0])

        hazards = m / seen[:, :1] * np.column_stack([np.ones(len(when)), means])
        a_and_b = np.cumsum(_sums(hazards, when, self._steps), axis=0).take(self._step, axis=0)
        a_and_b[events] -= _sums(self._gone * hazards, when, self._steps)[when]
        expected = terms[:, 1:] * a_and_b[:, :1]
        residuals = theta[:, None] * a_and_b[:, 1:] - expected
        at_own_time = _sums(means, when, self._steps)[when] / self._tied[:, None]
        residuals[events] += self._weight[events, None] * (z[events] - at_own_time)
        moments = z.T @ expected
        information = moments - (m * means).T @ means
        if not np.isfinite(log_likelihood):  # a step so long that it overflows
            return CoxModel(beta, information, -np.inf, residuals)
        scale = np.sqrt(moments.diagonal())
        if not (scale > 0).all() or not np.linalg.eigvalsh(information / np.outer(scale, scale))[0] > SINGULAR:
            raise Refusal(UNFIT)
        return CoxModel(beta, np.asarray(np.linalg.inv(information), float), float(log_likelihood), residuals)


def _sums(rows: Floats, target: Integers, size: int) -> Floats:
    return np.column_stack([np.bincount(target, column, size) for column in rows.T])
