"""The metrics and curves of a risk, or of a score on any scale, against times to event."""

from decimal import Decimal

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Block
from scoring.estimators.concordance import Concordance
from scoring.estimators.density import UNBOUNDED
from scoring.estimators.discrimination import Discrimination, measure_discrimination
from scoring.estimators.estimates import Estimates, as_pooled
from scoring.estimators.groups import RiskGroups
from scoring.estimators.loess import Loess
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import Pools
from scoring.estimators.recalibration import Recalibration
from scoring.estimators.roc import Roc
from scoring.estimators.sample import Counts, Values
from scoring.estimators.survival import SurvivalCohort

LEAST_EXPECTED = 1e-200  # of cases; O/E would overflow


def measure_risk(cohort: SurvivalCohort, risk: Floats, max_threshold: float, most_pools: int | None) -> Estimates:
    """With `most_pools`, each curve also comes pooled."""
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

    def net_benefit(block: Block, controls: Floats, cases: Floats) -> Floats:
        """Σ c w (y − (1 − y) p/(1 − p)) / n over those with r ≥ p (Vickers and Elkin 2006)."""
        return np.asarray((treated @ cases - harm * (treated @ controls)) / block.total)

    def pooled(block: Block, pools: Pools) -> Values:
        totals = pools.totals(block)
        pseudo = pools.total_of(block.weights.pseudo(block.counts), totals)
        return discrimination.pooled(block, pools, totals) | {
            "calibration": loess.curve(loess.fit(pools.subjects.by_node(totals.subjects), pools.cases.by_node(pseudo))),
            "calibration_groups": groups.pooled(pools, totals.subjects, pseudo),
            "net_benefit": net_benefit(
                block, pools.controls.by_node(totals.controls), pools.cases.by_node(totals.cases)
            ),
        }

    def estimator(block: Block) -> Values:
        by_group = groups(block)  # first: it reads the counts in order, which brings them into the cache
        arranged = ordering.arrange(block.counts)
        values, masses = discrimination(block, arranged)
        (controls, cases, subjects, _), n = masses, block.total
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
        values["net_benefit"] = net_benefit(block, controls, cases)
        values["treat_all"] = (block.cases - harm * block.controls) / n
        return values | (as_pooled(pooled(block, pools)) if pools else {})

    values = cohort.measure(estimator)
    values["calibration_slope"][0] = recalibration.slope
    values["calibration_intercept"][0] = recalibration.intercept
    axes = discrimination.axes | {
        "calibration": loess.grid,
        "calibration_groups": groups.mean_risk,
        "net_benefit": thresholds,
        "treat_all": thresholds,
    }
    estimates = Estimates.split(values, axes, pools)
    estimates.errors["ici"] = loess.ici_errors(values.pop("fitted"))
    return estimates


def measure_score(cohort: SurvivalCohort, score: Floats, most_pools: int | None) -> Estimates:
    ordering = Ordering(score)
    concordance = Concordance(ordering, cohort.pairing)

    def metrics(block: Block, arranged: Counts, roc: Roc, area: Floats) -> Values:
        return {"tauc": area, "uno_c": concordance(block.counts, block.weights)}

    return measure_discrimination(cohort, ordering, UNBOUNDED, most_pools, metrics)
