"""The estimators written out slowly from their definitions, sharing no code with the engine."""

import numpy as np
from scipy.optimize import brentq, root
from scipy.special import expit, logit


def uncensored(time, event, at):
    """G(at) = P(C >= at). At a tie, events leave first."""
    times = np.unique(time[event == 0])
    factors = [
        1 - ((time == t) & (event == 0)).sum() / ((time > t) | ((time == t) & (event == 0))).sum() for t in times
    ]
    return np.append(1, np.cumprod(factors))[np.searchsorted(times, at)]


def incidence(time, event, horizon):
    times = np.unique(time[(event > 0) & (time <= horizon)])[:, None]
    at_risk, now = (time >= times).sum(axis=1), time == times
    surviving = np.append(1, np.cumprod(1 - (now & (event > 0)).sum(axis=1) / at_risk))[:-1]
    return (surviving * (now & (event == 1)).sum(axis=1) / at_risk).sum()


def pseudo_values(time, event, horizon):
    n, whole = len(time), incidence(time, event, horizon)
    left_out = {}
    for i, key in enumerate(zip(time, event, strict=True)):
        if key not in left_out:
            left_out[key] = incidence(np.delete(time, i), np.delete(event, i), horizon)
    return n * whole - (n - 1) * np.array([left_out[key] for key in zip(time, event, strict=True)])


def loess(x, y, points, reach_among=None):
    """`reach_among` sets the bandwidths, which a resample keeps from its cohort."""
    among, fitted = x if reach_among is None else reach_among, []
    for point in points:
        u = (x - point) / np.sort(np.abs(among - point))[int(0.75 * len(among)) - 1]
        fitted.append(np.polyfit(u, y, 2, w=np.sqrt((1 - np.minimum(np.abs(u), 1) ** 3) ** 3))[-1])
    return np.array(fitted)


def harrell(time, event, marker):
    first = event == 1
    meets = (time > time[first, None]) | ((time == time[first, None]) & ~first)
    return (meets * (np.sign(marker[first, None] - marker) + 1) / 2).sum() / meets.sum()


def metrics(time, event, risk, horizon=5, g=None):
    """`g(t, j)` is subject j's chance of staying uncensored up to t; by default the marginal one."""
    g = g or (lambda at, subjects: uncensored(time, event, at))
    everyone = np.arange(len(time))
    y = (event == 1) & (time <= horizon)
    w = ((time >= horizon) | (event > 0)) / g(np.minimum(time, horizon), everyone)
    credit = (np.sign(risk[y, None] - risk) + 1) / 2
    pairs = w[y, None] * (w * ~y)
    observed, brier = (w * y).mean(), (w * (y - risk) ** 2).mean()

    outlasts = (time > time[y, None]) | ((time == time[y, None]) & (event == 0))
    then = np.array([g(np.full(len(time), t), everyone) for t in time[y]])
    ranked = w[y, None] * np.where(outlasts, 1 / then, np.where(event > 1, w, 0))

    x = logit(risk.clip(1e-6, 1 - 1e-6))
    design = np.column_stack([np.ones(len(x)), x - x.mean()])
    line = root(lambda b: design.T @ (w * (y - expit(design @ b))), [logit(observed), 0], tol=1e-13).x
    return {
        "tauc": (pairs * credit).sum() / pairs.sum(),
        "uno_c": (ranked * credit).sum() / ranked.sum(),
        "harrell_c": harrell(time, event, risk),
        "observed_risk": observed,
        "oe_ratio": observed / risk.mean(),
        "brier": brier,
        "scaled_brier": 1 - brier / (observed * (1 - observed)),
        "calibration_slope": line[1],
        "calibration_intercept": brentq(lambda a: (w * (y - expit(a + x))).sum(), -40, 40, xtol=1e-13),
    }


def of_frame(frame, **options):
    return metrics(*(frame[name].to_numpy() for name in ("time", "event", "risk")), **options)
