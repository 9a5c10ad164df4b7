"""What a predicted risk is judged on: discrimination, calibration, the Brier score and net benefit."""

from decimal import Decimal

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.discrimination import NO_EDGES, MarkerCurves, Metrics, PooledMarkerCurves
from scoring.estimators.estimates import Estimates, as_pooled
from scoring.estimators.groups import ObservedRisks, RiskGroups
from scoring.estimators.loess import Loess
from scoring.estimators.nodes import NodeMasses
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import Pools, Shares
from scoring.estimators.recalibration import Recalibration
from scoring.estimators.roc import NO_SENSITIVITIES, Roc
from scoring.estimators.sample import Values

LEAST_EXPECTED = 1e-200  # of cases; O/E would overflow
DECISION_RANGES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.9, 0.95, 0.99)


def decision_range(observed_risk: float) -> float:
    """The first round figure whose odds are at least twice those of the observed risk."""
    needed = 2 * observed_risk / (1 + observed_risk)
    return next((end for end in DECISION_RANGES if end >= needed), DECISION_RANGES[-1])


class RiskCurves:
    """The curves' grids, and the nodes that they are summed over."""

    def __init__(
        self, ordering: Ordering, cohort: Cohort, max_threshold: float, recalls: Floats, edges: Floats
    ) -> None:
        # In decimals, so that a risk written 0.015 meets the threshold 0.015.
        thresholds = np.array([float(Decimal(repr(max_threshold)) * k / 50) for k in range(51)])
        self.groups = RiskGroups(ordering)
        cuts = np.append(self.groups.bounds, ordering.below(thresholds))
        self.marker = MarkerCurves(ordering, cohort, (0, 1), recalls, cuts, edges)
        self.nodes = self.marker.nodes
        self.loess = Loess(ordering, self.nodes)
        self.treated = (self.nodes.at >= thresholds[:, None]).astype(float)
        self._harm = (thresholds / (1 - thresholds))[:, None]
        self.axes = self.marker.axes | {
            "calibration": self.loess.grid,
            "calibration_groups": self.groups.mean_risk,
            "net_benefit": thresholds,
            "treat_all": thresholds,
        }

    def net_benefit(self, block: Block, controls: Floats, cases: Floats) -> Floats:
        """Σ c w (y − (1 − y) p/(1 − p)) / n, from the weights of those treated at each p (Vickers and Elkin 2006)."""
        return np.asarray((cases - self._harm * controls) / block.total)


class PooledRiskCurves:
    def __init__(self, curves: RiskCurves, roc: Roc, pools: Pools) -> None:
        self._curves, self._pools = curves, pools
        self._shares = shares = Shares(pools, curves.nodes, by_risk=True, cuts=curves.groups.bounds)
        self._marker = PooledMarkerCurves(curves.marker, roc, shares)
        self._loess = curves.loess.of_pools(shares.subjects.of_nodes, shares.cases.of_nodes)
        self._treated = curves.treated @ shares.controls.of_nodes, curves.treated @ shares.cases.of_nodes
        self._group_starts = np.searchsorted(shares.piece_starts, curves.groups.bounds[:-1])

    def __call__(self, block: Block) -> Values:
        totals, shares = self._pools.totals(block), self._shares
        pseudo = self._pools.total_of(block.counts, block.weights.pseudo(block.counts), totals)
        in_groups = np.add.reduceat(shares.subjects.by_piece(totals.subjects), self._group_starts)
        of_controls, of_cases = self._treated
        return self._marker(block, totals) | {
            "calibration": self._loess.curve(self._loess.fit(totals.subjects, pseudo)),
            "calibration_groups": (np.add.reduceat(shares.cases.by_piece(pseudo), self._group_starts) / in_groups).clip(
                0, 1
            ),
            "net_benefit": self._curves.net_benefit(block, of_controls @ totals.controls, of_cases @ totals.cases),
        }


def measure_risk(
    cohort: Cohort,
    ordering: Ordering,
    max_threshold: float,
    most_pools: int | None,
    metrics: Metrics,
    recalls: Floats = NO_SENSITIVITIES,
) -> Estimates:
    """As `measure_discrimination`, with all that a probability adds."""
    roc, recalibration = Roc(ordering, cohort, recalls), Recalibration(ordering, cohort)
    curves = imputed = RiskCurves(ordering, cohort, max_threshold, recalls, recalibration.edges)
    risk, loess, treated = curves.nodes.at, curves.loess, curves.treated
    node_masses, observed_risks = (
        NodeMasses(curves.nodes, ordering, cohort),
        ObservedRisks(curves.groups, ordering, cohort),
    )
    pools = Pools(ordering, cohort, most_pools) if most_pools else None
    if pools and ordering.is_weighted:
        imputed = RiskCurves(pools.ordering, cohort, max_threshold, recalls, NO_EDGES)
    pooled = PooledRiskCurves(imputed, roc, pools) if pools else None

    def estimator(block: Block) -> Values:
        by_group = observed_risks(block)  # first: it reads the counts in order, which brings them into the cache
        arranged = ordering.arrange(block.counts)
        traced, masses = roc(block, arranged), node_masses(arranged, block.weights.ipc)
        (controls, cases, subjects, _), n = masses, block.total
        values = curves.marker(block, traced, controls, cases) | metrics(block, arranged, traced)
        values["observed_risk"] = observed = block.cases / n
        expected = risk @ subjects
        values["oe_ratio"] = np.where(expected > LEAST_EXPECTED, block.cases / expected, np.nan)
        values["brier"] = (risk**2 @ controls + (1 - risk) ** 2 @ cases) / n
        scaled = 1 - values["brier"] / (observed * (1 - observed))
        values["scaled_brier"] = np.where(block.controls > 0, scaled, np.nan)
        values["calibration_slope"], values["calibration_intercept"] = recalibration(block, risk, controls, cases)
        pseudo = node_masses.total(arranged, block.weights.pseudo(block.counts), masses)
        values["fitted"] = fitted = loess.fit(subjects, pseudo)
        values["calibration"], values["ici"] = loess.curve(fitted), loess.ici(fitted, subjects)
        values["calibration_groups"] = by_group
        values["net_benefit"] = curves.net_benefit(block, treated @ controls, treated @ cases)
        values["treat_all"] = curves.net_benefit(block, block.controls, block.cases)
        return values | (as_pooled(pooled(block)) if pooled else {})

    values = cohort.measure(estimator)
    values["calibration_slope"][0] = recalibration.slope
    values["calibration_intercept"][0] = recalibration.intercept
    estimates = Estimates.split(values, curves.axes, pools, imputed.axes)
    estimates.errors["ici"] = loess.ici_errors(values.pop("fitted"))
    return estimates
