"""How wide the official metric's interval will be with a truth, before any entry exists."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.cohort import Cohort
from scoring.kinds.base import AnyKind
from scoring.reports.comparison import paired_difference
from scoring.truth import Truth

RESAMPLES = 255
SEED = 8_314_462_618  # not one that a simulated truth would have been made with
CORRELATION = 0.7  # between the errors of two entries, and between those of one person's rows


def expected_precision(kind: AnyKind, truth: Truth) -> str:
    """From two simulated models that are equally good and well calibrated. Empty if the kind cannot simulate one."""
    kind = kind.for_leaderboard().with_settings(replicates=RESAMPLES, seed=0)
    scorer, results, metric = kind.prepare(truth), [], kind.ranking
    for risk in _two_models(scorer.cohort, kind.plausible_auc):
        for_all = np.zeros(len(truth))
        for_all[scorer.rows] = risk
        if (predictions := kind.from_risks(for_all)) is None:
            return ""
        results.append(scorer.score(predictions))
    intervals: list[Any] = [result.report["metrics"][metric.key] for result in results]
    gap = paired_difference(metric, *(result.draws for result in results))
    if gap["lower"] is None or gap["upper"] is None or any(each["lower"] is None for each in intervals):
        return f"With so few cases, {metric.label} may get no interval at all, and no winner can be named."
    margin = np.mean([each["upper"] - each["lower"] for each in intervals]) / 2
    return (
        f"For a plausible model, {metric.label} will have a 95% interval of about ±{margin:.2g}. Two such models "
        f"can be told apart only if they differ by more than about {(gap['upper'] - gap['lower']) / 2:.2g}, and among "
        "many entries it takes more. This is simulated on your outcomes, for calibrated models with an AUC near "
        f"{kind.plausible_auc}."
    )


def _two_models(cohort: Cohort, auc: float) -> list[Floats]:
    """The binormal model: a case's marker is higher by a fixed number of standard deviations."""
    random, clusters = np.random.default_rng(SEED), cohort.sample.clusters

    def mixed(shared: Floats, own: Floats) -> Floats:
        return np.asarray(math.sqrt(CORRELATION) * shared + math.sqrt(1 - CORRELATION) * own)

    def noise() -> Floats:
        own = random.normal(size=len(cohort))
        return mixed(random.normal(size=clusters.total)[clusters.of_row], own) if clusters else own

    shift, risk, common = math.sqrt(2) * NormalDist().inv_cdf(auc), cohort.observed_risk, noise()
    # Of those censored before the horizon, some would have become cases.
    is_case = cohort.is_case | (~cohort.is_control & (random.random(len(cohort)) < risk / 2))
    markers = (shift * is_case + mixed(common, noise()) for _ in range(2))
    return [1 / (1 + (1 - risk) / risk * np.exp(shift**2 / 2 - shift * marker)) for marker in markers]
