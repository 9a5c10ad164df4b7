"""The full set of estimates for one marker: a risk, a score against times to event, or a detection score."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from scoring.data import Floats
from scoring.engine.cohort import Block, Cohort, Values
from scoring.engine.concordance import Concordance
from scoring.engine.density import UNBOUNDED
from scoring.engine.discrimination import Discrimination
from scoring.engine.groups import RiskGroups
from scoring.engine.loess import Loess
from scoring.engine.ordering import Ordering
from scoring.engine.pools import Pools
from scoring.engine.recalibration import Recalibration
from scoring.engine.resamples import Counts
from scoring.engine.roc import Roc
from scoring.engine.sums import dot, weigh
from scoring.report import POOLED, Conditions

LEAST_EXPECTED = 1e-200  # of cases; O/E would overflow


@dataclass
class Estimates:
    values: Values  # of each metric and curve, in the cohort and then in each resample
    axes: dict[str, Floats]  # the x of each curve
    pools: Pools | None  # behind the curves whose keys end in POOLED
    errors: Values = field(default_factory=dict)  # resampled bounds on a metric's error, if they give its interval
    conditions: dict[str, Conditions] = field(default_factory=dict)


def measure_risk(cohort: Cohort, risk: Floats, max_threshold: float, most_pools: int | None) -> Estimates:
    """With `most_pools`, each curve also comes pooled."""
    n = len(cohort)
    ordering = Ordering(risk)
    # In decimals, so that a risk written 0.015 meets the threshold 0.015.
    thresholds = np.array([float(Decimal(repr(max_threshold)) * k / 50) for k in range(51)])
    recalibration, groups = Recalibration(ordering, cohort), RiskGroups(ordering, cohort)
    cuts = np.append(groups.bounds, ordering.below(thresholds))
    discrimination = Discrimination(ordering, cohort, (0, 1), cuts, recalibration.edges)
    concordance = Concordance(ordering, cohort.pairing)
    nodes = discrimination.nodes
    pools = Pools(ordering, cohort, nodes, most_pools, by_risk=True, cuts=groups.bounds) if most_pools else None
    loess = Loess(ordering, nodes)
    treated = (nodes.at >= thresholds[:, None]).astype(float)
    harm = (thresholds / (1 - thresholds))[:, None]

    def net_benefit(controls: Floats, cases: Floats) -> Floats:
        return np.asarray((treated @ cases - harm * (treated @ controls)) / n)

    def pooled(block: Block, pools: Pools) -> Values:
        totals = pools.totals(block)
        pseudo = pools.total_of(block.weights.pseudo(block.counts), totals)
        return discrimination.pooled(block, pools, totals) | {
            "calibration": loess.curve(loess.fit(pools.subjects.by_node(totals.subjects), pools.cases.by_node(pseudo))),
            "calibration_groups": groups.pooled(pools, totals.subjects, pseudo),
            "net_benefit": net_benefit(pools.controls.by_node(totals.controls), pools.cases.by_node(totals.cases)),
        }

    def estimator(block: Block) -> Values:
        by_group = groups(block)  # first: it reads the counts in order, which brings them into the cache
        arranged = ordering.arrange(block.counts)
        values, masses = discrimination(block, arranged)
        controls, cases, subjects, _ = masses
        values["tauc"] = values.pop("area")
        values["uno_c"] = concordance(block.counts, block.weights)
        values["observed_risk"] = observed = block.cases / n
        expected = nodes.at @ subjects
        values["oe_ratio"] = np.where(expected > LEAST_EXPECTED, block.cases / expected, np.nan)
        values["brier"] = (nodes.at**2 @ controls + (1 - nodes.at) ** 2 @ cases) / n
        scaled = 1 - values["brier"] / (observed * (1 - observed))
        values["scaled_brier"] = np.where(block.controls > 0, scaled, np.nan)
        line = recalibration(block, nodes.at, controls, cases)
        values["calibration_slope"], values["calibration_intercept"] = line
        values["fitted"] = fitted = loess.fit(
            subjects, nodes.total(arranged, block.weights.pseudo(block.counts), masses)
        )
        values["calibration"], values["ici"] = loess.curve(fitted), loess.ici(fitted, subjects)
        values["calibration_groups"] = by_group
        values["net_benefit"] = net_benefit(controls, cases)
        values["treat_all"] = (block.cases - harm * block.controls) / n
        return values | (_as_pooled(pooled(block, pools)) if pools else {})

    values = cohort.measure(estimator)
    values["calibration_slope"][0] = recalibration.slope
    values["calibration_intercept"][0] = recalibration.intercept
    axes = discrimination.axes | {
        "calibration": loess.grid,
        "calibration_groups": groups.mean_risk,
        "net_benefit": thresholds,
        "treat_all": thresholds,
    }
    return Estimates(values, axes, pools, errors={"ici": loess.ici_errors(values.pop("fitted"))})


def measure_score(cohort: Cohort, score: Floats, most_pools: int | None) -> Estimates:
    ordering = Ordering(score)
    concordance = Concordance(ordering, cohort.pairing)

    def metrics(block: Block, arranged: Counts, roc: Roc, area: Floats) -> Values:
        return {"tauc": area, "uno_c": concordance(block.counts, block.weights)}

    return _measure_discrimination(cohort, ordering, UNBOUNDED, most_pools, metrics)


def measure_detection(cohort: Cohort, likelihood: Floats, sensitivity: float, most_pools: int | None) -> Estimates:
    def metrics(block: Block, arranged: Counts, roc: Roc, area: Floats) -> Values:
        specificity = roc.specificity(block, arranged, sensitivity)
        return {"auc": area, "specificity": specificity, "score": 100 * (area + specificity)}

    estimates = _measure_discrimination(cohort, Ordering(likelihood), (0, 100), most_pools, metrics)
    estimates.conditions = {key: Conditions(sensitivity=sensitivity) for key in ("specificity", "score")}
    return estimates


def _measure_discrimination(
    cohort: Cohort,
    ordering: Ordering,
    scale: tuple[float, float],
    most_pools: int | None,
    metrics: Callable[[Block, Counts, Roc, Floats], Values],
) -> Estimates:
    discrimination = Discrimination(ordering, cohort, scale)
    pools = Pools(ordering, cohort, discrimination.nodes, most_pools, by_risk=False) if most_pools else None

    def estimator(block: Block) -> Values:
        arranged = ordering.arrange(block.counts)
        values, _ = discrimination(block, arranged)
        values |= metrics(block, arranged, discrimination.roc, values.pop("area"))
        return values | (_as_pooled(discrimination.pooled(block, pools, pools.totals(block))) if pools else {})

    return Estimates(cohort.measure(estimator), discrimination.axes, pools)


def _as_pooled(curves: Values) -> Values:
    return {key + POOLED: curve for key, curve in curves.items()}


def measure_area(cohort: Cohort, marker: Floats) -> Floats:
    ordering = Ordering(marker)
    roc = Roc(ordering, cohort)
    return cohort.measure(lambda block: {"area": roc(block, ordering.arrange(block.counts))[0]})["area"]


def measure_brier(cohort: Cohort, risk: Floats) -> Floats:
    loss = (cohort.case_class - risk) ** 2 / len(cohort)
    alike, others = np.flatnonzero(cohort.censoring.alike), np.flatnonzero(~cohort.censoring.alike)
    of_alike, of_others, one_class = loss * cohort.censoring.alike, loss[others], np.zeros_like(others)

    def estimator(block: Block) -> Values:
        counts, ipc = block.counts, block.weights.ipc
        rest = weigh(counts.take(others, axis=0), ipc.take(others), of_others, one_class, 1)[0]
        return {"brier": rest + dot(counts, of_alike) * ipc.shared_by(alike)}

    return cohort.measure(estimator)["brier"]
