"""The full set of estimates for one marker: a risk, a score against times to event, or a detection score."""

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
from scoring.engine.recalibration import Recalibration
from scoring.engine.roc import Roc
from scoring.engine.sums import dot, weigh
from scoring.report import POOLED, Axis

Estimates = tuple[Values, dict[str, Axis]]


def measure_risk(cohort: Cohort, risk: Floats, max_threshold: float, public: bool) -> Estimates:
    n = len(cohort)
    ordering = Ordering(risk)
    # In decimals, so that a risk written 0.015 meets the threshold 0.015.
    thresholds = np.array([float(Decimal(repr(max_threshold)) * k / 50) for k in range(51)])
    recalibration, groups = Recalibration(ordering, cohort), RiskGroups(ordering, cohort)
    cuts = np.append(groups.bounds, ordering.below(thresholds))
    discrimination = Discrimination(ordering, cohort, (0, 1), public, cuts, recalibration.edges)
    concordance = Concordance(ordering, cohort.pairing)
    nodes, pools = discrimination.nodes, discrimination.pools
    loess = Loess(ordering, nodes)
    treated = (nodes.at >= thresholds[:, None]).astype(float)
    harm = (thresholds / (1 - thresholds))[:, None]

    def estimator(block: Block) -> Values:
        by_group = groups(block)  # first: it reads the counts in order, which brings them into the cache
        arranged = ordering.arrange(block.counts)
        values, masses = discrimination(block, arranged)
        controls, cases, subjects, _ = masses
        values["tauc"] = values.pop("area")
        values["uno_c"] = concordance(block.counts, block.weights)
        values["observed_risk"] = observed = block.cases / n
        values["oe_ratio"] = block.cases / (nodes.at @ subjects)
        values["brier"] = (nodes.at**2 @ controls + (1 - nodes.at) ** 2 @ cases) / n
        scaled = 1 - values["brier"] / (observed * (1 - observed))
        values["scaled_brier"] = np.where(block.controls > 0, scaled, np.nan)
        line = recalibration(block, nodes.at, controls, cases)
        values["calibration_slope"], values["calibration_intercept"] = line
        pseudo = nodes.total(arranged, block.weights.pseudo(block.counts), masses)
        values |= loess(subjects, pseudo, pools.blur(pseudo, subjects) if pools else None)
        values["calibration_groups"] = by_group
        values["net_benefit"] = (treated @ cases - harm * (treated @ controls)) / n
        values["treat_all"] = (block.cases - harm * block.controls) / n
        return values

    values = cohort.measure(estimator)
    values["calibration_slope"][0] = recalibration.slope
    values["calibration_intercept"][0] = recalibration.intercept
    axes = discrimination.axes | {
        "calibration": Axis(loess.grid),
        "calibration_groups": Axis(groups.mean_risk),
        "net_benefit": Axis(thresholds),
        "treat_all": Axis(thresholds),
    }
    if pools:
        whole = pools.has_cut(groups.bounds[:-1]) & pools.has_cut(groups.bounds[1:])
        axes["calibration" + POOLED] = axes["calibration"]
        axes["calibration_groups"] = Axis(groups.mean_risk, whole)
        axes["net_benefit"] = Axis(thresholds, pools.has_cut(ordering.below(thresholds)))
    return values, axes


def measure_score(cohort: Cohort, score: Floats, public: bool) -> Estimates:
    ordering = Ordering(score)
    discrimination = Discrimination(ordering, cohort, UNBOUNDED, public)
    concordance = Concordance(ordering, cohort.pairing)

    def estimator(block: Block) -> Values:
        values, _ = discrimination(block, ordering.arrange(block.counts))
        values["tauc"] = values.pop("area")
        values["uno_c"] = concordance(block.counts, block.weights)
        return values

    return cohort.measure(estimator), discrimination.axes


def measure_detection(cohort: Cohort, likelihood: Floats, sensitivity: float, public: bool) -> Estimates:
    ordering = Ordering(likelihood)
    discrimination = Discrimination(ordering, cohort, (0, 100), public)

    def estimator(block: Block) -> Values:
        arranged = ordering.arrange(block.counts)
        values, _ = discrimination(block, arranged)
        values["auc"] = values.pop("area")
        values["specificity"] = discrimination.roc.specificity(block, arranged, sensitivity)
        values["score"] = 100 * (values["auc"] + values["specificity"])
        return values

    return cohort.measure(estimator), discrimination.axes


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
