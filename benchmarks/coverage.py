"""Does the ICI's interval cover its true value, and are equally good entries left level with the leader?"""

import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression

from benchmarks.measuring import heading, row
from scoring.arrays import Floats
from scoring.estimators.brier import measure_brier
from scoring.estimators.discrimination import measure_area
from scoring.kinds.base import load_kind
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.risk.scorer import RiskScorer
from scoring.kinds.risk.settings import RiskSettings
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reports.ranking import stability

RISK = load_kind("risk", {})
POPULATION = 8_000_000
COHORTS, SUBJECTS = 1000, 4000
RACES, ENTRIES, RACE_SUBJECTS = 1000, 20, (2000, 300)


def simulate(n: int, noises: list[float], seed: int) -> tuple[Floats, Floats, list[Floats]]:
    """Uncensored times and events (about 7% risk, and competing deaths), and a risk for each amount of noise."""
    random = np.random.default_rng(seed)
    signal = random.normal(size=n)
    cancer, death = random.exponential(1 / (0.012 * np.exp(0.8 * signal))), random.exponential(50, n)
    risks = [1 - np.exp(-0.058 * np.exp(0.7 * (signal + noise * random.normal(size=n)))) for noise in noises]
    return np.minimum(cancer, death), np.where(cancer < death, 1.0, 2.0), risks


def censor(time: Floats, event: Floats, seed: int) -> pd.DataFrame:
    leaves = np.random.default_rng([seed, 1]).exponential(12, len(time)).clip(max=6)  # a third within five years
    return pd.DataFrame({"time": np.minimum(time, leaves), "event": (event * (time <= leaves)).astype(np.int64)})


def _censored(n: int, noises: list[float], seed: int) -> tuple[RiskScorer, list[Floats]]:
    time, event, risks = simulate(n, noises, seed)
    rows = pd.DataFrame(index=range(n))
    truth = SurvivalTruth(rows, censor(time, event, seed), np.ones(n, bool), rows)
    return RiskScorer(RiskSettings.checked({"seed": seed}), RISK.all_metrics, truth), risks


def true_values(noises: list[float]) -> dict[str, float]:
    """From a very large population without censoring, by the plain binary formulas."""
    time, event, (risk, worse) = simulate(POPULATION, noises, seed=10**6)
    y, x = (event == 1) & (time <= 5), logit(risk)
    first, second = (float(mannwhitneyu(r[y], r[~y]).statistic) / y.sum() / (~y).sum() for r in (risk, worse))
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9).fit(x[:, None], y)
    return {
        "tauc": first,
        "oe_ratio": y.mean() / risk.mean(),
        "calibration_slope": line.coef_[0, 0],
        "difference": first - second,
    }


def run() -> None:
    heading(f"Coverage over {COHORTS:,} cohorts of {SUBJECTS:,}", "quantity", "true value", "coverage")
    for label, factor in (("calibrated", 1.0), ("risks half as high again", 1.5)):
        ici_covers(label, factor)
    for subjects in RACE_SUBJECTS:
        equals_stay_level(subjects)


def ici_covers(label: str, factor: float) -> None:
    """The entry gives `factor` times the true risk, so its true ICI is (factor − 1) times the mean true risk."""

    def true_risk(signal: Floats) -> Floats:
        hazard = 0.012 * np.exp(0.8 * signal)
        return np.asarray(hazard / (hazard + 1 / 50) * -np.expm1(-5 * (hazard + 1 / 50)))

    population = true_risk(np.random.default_rng(10**6).normal(size=POPULATION))
    true, covered, reaches_zero = float(((factor * population).clip(max=1) - population).mean()), 0, 0
    for seed in range(COHORTS):
        scorer, _ = _censored(SUBJECTS, [], seed)
        risk = true_risk(np.random.default_rng(seed).normal(size=SUBJECTS))  # the signal is the seed's first draw
        ici = scorer.score(RiskPredictions({5.0: (factor * risk).clip(max=1)})).report["metrics"]["ici"]
        if ici["lower"] is not None and ici["upper"] is not None:
            covered += ici["lower"] <= true <= ici["upper"]
            reaches_zero += ici["lower"] == 0
    row(f"ICI, {label}", f"{true:.4f}", f"{covered / COHORTS:.1%} (it reaches 0 in {reaches_zero / COHORTS:.1%})")


def equals_stay_level(subjects: int) -> None:
    measures = {"tauc": lambda cohort, risk: measure_area(cohort, cohort.ordering(risk)), "brier": measure_brier}
    wrong = dict.fromkeys(measures, 0)
    for seed in range(RACES):
        scorer, risks = _censored(subjects, [0.5] * ENTRIES, COHORTS + seed)
        for key, measure in measures.items():
            draws = np.array([measure(scorer.cohort, risk) for risk in risks])
            found = stability(RISK.metric[key], draws, scorer.setting["cases"])
            wrong[key] += not all(each and each.level_with_leader for each in found)
    heading(f"{ENTRIES} equally good entries, {RACES} cohorts of {subjects:,}", "ranking", "any told from the leader")
    for key, count in wrong.items():
        row(key, f"{count / RACES:.1%}")
