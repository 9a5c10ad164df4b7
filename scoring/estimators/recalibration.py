"""Calibration slope and intercept: weighted logistic regressions of the outcome on x = logit r.

Both maximise  ℓ(a, b) = Σ c w [y log p + (1 − y) log(1 − p)],  with p = 1/(1 + exp(−a − bx)).
The slope is b. The intercept is a when b is held at 1.

With the residual e = c w (y − p) and the information v = c w p (1 − p), the gradient is g = (Σe, Σex), the negative
Hessian is H = [[Σv, Σvx], [Σvx, Σvx²]], and a Newton step is H⁻¹g. Centring x keeps H well conditioned.

ℓ is the weight of the cases times one smooth function of x, plus that of the controls times another. So a resample
is fitted on the nodes' masses (see nodes.py), starting from the sample's own fit, and needs two or three steps.
"""

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.compiled import compiled, compiled_helper, compiled_in_any_order
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts

CLIP = 1e-6
BIN_WIDTH = 0.15  # in logits
EXTREMES = 48  # a resample misses all of so many people with probability e^-48


def logit(risk: Floats) -> Floats:
    clipped = risk.clip(CLIP, 1 - CLIP)
    return np.asarray(np.log(clipped / (1 - clipped)))


class Recalibration:
    """Fits the cohort subject by subject. That fit places the bins, and starts each resample's fit."""

    def __init__(self, ordering: Ordering, cohort: Cohort) -> None:
        order = ordering.order
        self._x = logit(ordering.marker)
        clusters = cohort.sample.clusters
        self._extremes = EXTREMES * (int(np.bincount(clusters.of_row).max()) if clusters else 1)
        self._cases, self._controls = order[cohort.is_case[order]], order[cohort.is_control[order]]
        weight = (cohort.weight * cohort.sample.weight_or_one)[:, None]
        cases = weight * cohort.is_case[:, None]
        controls = weight - cases
        odds = float(np.log(cases.sum() / controls.sum()))
        overlap = self._overlap(cohort.sample.block(0).counts)[:1]
        self._line = _fit(self._x, controls, cases, odds, 0.0, True, overlap)[:, 0]
        start = odds - float(self._x.mean())
        self._offset = _fit(self._x, controls, cases, start, 1.0, False, np.ones(1, bool))[:, 0]
        self.slope, self.intercept = float(self._line[1]), float(self._offset[0])

        logits = np.arange(-14, 14, BIN_WIDTH)
        if abs(self.slope) > 1.5:  # a steep fit bends within a bin
            logits = np.append(logits, ((logits - self._line[0]) / self.slope).clip(-14, 14))
        self.edges = np.append(1 / (1 + np.exp(-logits)), [CLIP, 1 - CLIP])

    def __call__(self, block: Block, nodes: Floats, controls: Floats, cases: Floats) -> tuple[Floats, Floats]:
        both = (block.cases > 0) & (block.controls > 0)
        data = logit(nodes), controls, cases
        line = _fit(*data, self._line[0], self._line[1], True, both & self._overlap(block.counts))
        return line[1], _fit(*data, self._offset[0], 1.0, False, both)[0]

    def _overlap(self, counts: Counts) -> Booleans:
        """The slope is finite only if some case lies below some control, and some case above one."""

        def first_drawn(subjects: Integers) -> Floats:
            return np.asarray(self._x[subjects[np.argmax(counts.drawn[subjects[: self._extremes]] > 0, axis=0)]])

        lowest_case, highest_case = first_drawn(self._cases), first_drawn(self._cases[::-1])
        return (lowest_case < first_drawn(self._controls[::-1])) & (highest_case > first_drawn(self._controls))


@compiled
def _fit(x: Floats, controls: Floats, cases: Floats, a0: float, b0: float, free: bool, exists: Booleans) -> Floats:
    """Intercept and slope in each resample, by Newton's method. The slope stays at b0 unless it is free.

    A step is kept if it moves no logit by more than 1, or ends still going uphill; else it is halved.
    """
    fits = np.full((2, len(exists)), np.nan)
    centre = x.mean()
    reach = np.abs(x - centre).max()
    u = x - centre
    for lane in range(len(exists)):
        if not exists[lane] or np.isnan(a0):
            continue
        own_controls, own_cases = controls[:, lane].copy(), cases[:, lane].copy()
        a, b, da, db = a0 + b0 * centre, b0, 0.0, 0.0
        for _ in range(500):
            g0, g1, h0, h1, h2 = _derivatives(u, own_controls, own_cases, a + da, b + db)
            if abs(da) + abs(db) * reach > 1 and g0 * da + g1 * db < 0:
                da, db = da / 2, db / 2
                continue
            a, b = a + da, b + db
            db = (g1 * h0 - g0 * h1) / (h0 * h2 - h1 * h1) if free else 0.0
            da = (g0 - h1 * db) / h0
            if abs(da) + abs(db) * reach < 1e-4 * (1 + 1e-3 * abs(b) * reach):  # the error is about its square
                fits[0, lane], fits[1, lane] = a + da - (b + db) * centre, b + db
                break
    return fits


@compiled_in_any_order
def _derivatives(x: Floats, controls: Floats, cases: Floats, a: float, b: float) -> tuple[float, ...]:
    """The two terms of g, and the three of H."""
    g0 = g1 = h0 = h1 = h2 = 0.0
    for k in range(len(x)):
        p, weight = _logistic(a + b * x[k]), controls[k] + cases[k]
        residual, information = cases[k] - weight * p, weight * p * (1 - p)
        g0, g1 = g0 + residual, g1 + residual * x[k]
        h0, h1, h2 = h0 + information, h1 + information * x[k], h2 + information * x[k] * x[k]
    return g0, g1, h0, h1, h2


@compiled_helper
def _logistic(x: float) -> float:
    """1/(1 + exp(−x)) to 13 digits. A loop that calls the library's exp takes one term at a time, five times as long.

    exp(−x) is the 256th power of exp(−x/256), which a few terms of its series give.
    """
    small = min(max(-x, -40.0), 40.0) / 256
    odds = 1.0
    for power in range(10, 0, -1):
        odds = 1 + odds * small * (1 / power)
    for _ in range(8):
        odds *= odds
    return 1 / (1 + odds)
