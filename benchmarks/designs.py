"""Do the intervals cover the true values with sampling weights, with several rows for a person, and for Harrell's C?"""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.coverage import COHORTS, POPULATION, RISK, censor, simulate, true_values
from benchmarks.measuring import heading, row
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reports.comparison import compare

NOISES = [0.5, 0.8]
WEIGHTED, BY_PERSON = {"weight_column": "weight"}, {"cluster_column": "person"}


def _cohort(n: int, seed: int) -> pd.DataFrame:
    time, event, (first, second) = simulate(n, NOISES, seed)
    return censor(time, event, seed).assign(first=first, second=second, weight=1.0, person=np.arange(n))


def _case_cohort(seed: int, known_chance: bool) -> pd.DataFrame:
    """All cases of 5,000, and a fifth of the others: each by chance, or a fixed number with the weight N/n."""
    cohort, random = _cohort(5000, seed), np.random.default_rng([seed, 2])
    others, luck = cohort["event"] != 1, pd.Series(random.random(len(cohort)))
    chosen = others & (luck < 0.2 if known_chance else luck.where(others).rank() <= 950)
    cohort.loc[others, "weight"] = 5 if known_chance else others.sum() / chosen.sum()
    return cohort[~others | chosen]


def _exams(seed: int) -> pd.DataFrame:
    """4,000 women with one to five rows each, which are the same."""
    women = _cohort(4000, seed)
    return women.loc[women.index.repeat(np.random.default_rng([seed, 2]).integers(1, 6, len(women)))]


DESIGNS: dict[str, tuple[Callable[[int], pd.DataFrame], dict[str, str]]] = {
    "a cohort": (lambda seed: _cohort(4000, seed), {}),
    "case-cohort, known chances": (lambda seed: _case_cohort(seed, known_chance=True), WEIGHTED),
    "case-cohort, fixed subcohort": (lambda seed: _case_cohort(seed, known_chance=False), WEIGHTED),
    "clusters": (_exams, BY_PERSON),
    "clusters, ignored": (_exams, {}),
}


def _true_harrell() -> float:
    """From random pairs of a very large population. It depends on the censoring, so that is the cohorts' own."""
    people, random, concordant, comparable = _cohort(POPULATION, 10**6), np.random.default_rng(0), 0, 0
    time, risk, cases = people["time"].to_numpy(), people["first"].to_numpy(), np.flatnonzero(people["event"] == 1)
    for _ in range(40):
        other = random.integers(len(people), size=len(cases))
        outlasts = time[other] > time[cases]
        concordant, comparable = (
            concordant + (outlasts & (risk[other] < risk[cases])).sum(),
            comparable + outlasts.sum(),
        )
    return concordant / comparable


def run() -> None:
    true = true_values(NOISES) | {"harrell_c": _true_harrell()}
    heading(f"Coverage over {COHORTS:,} studies", "design", *true)
    for label, (make, design) in DESIGNS.items():
        covered: Counter[str] = Counter()
        for seed in range(COHORTS):
            for key, (lower, upper) in _intervals(make(seed).reset_index(drop=True), design, seed).items():
                covered[key] += key in true and lower is not None and upper is not None and lower <= true[key] <= upper
        row(label, *(f"{covered[key] / COHORTS:.1%}" for key in true))


def _intervals(study: pd.DataFrame, design: dict[str, str], seed: int) -> dict[str, tuple[float | None, float | None]]:
    weight, person = (study[design[key]].to_numpy() if key in design else None for key in (*WEIGHTED, *BY_PERSON))
    truth = SurvivalTruth(study[[]], study[["time", "event"]], np.ones(len(study), bool), study[[]], (), weight, person)
    scorer = RISK.with_settings(seed=seed, **design).prepare(truth)
    first, second = (scorer.score(RiskPredictions({5.0: study[name].to_numpy()})) for name in ("first", "second"))
    gap = compare(RISK.rankings, first.draws, second.draws)[0]
    intervals = {key: (each["lower"], each["upper"]) for key, each in first.report["metrics"].items()}
    return intervals | {"difference": (gap["lower"], gap["upper"])}
