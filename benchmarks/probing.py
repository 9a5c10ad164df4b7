"""How many outcomes one team can learn in a live round, from published reports alone and within the default budget.

Nobody is censored, which favours the team: every case then weighs exactly 1.
"""

import math
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import hypergeom

from benchmarks.measuring import heading, row
from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import least_pool_size, pool_bounds
from scoring.kinds.base import load_kind
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reports.disclosure import MOST_POOLS_LIVE, UPLOAD_BUDGET, learnable_outcomes

# Subjects, the share of cases, and how many subjects to try decoding at once.
COHORTS = (
    (80, 0.25, (80,)),
    (300, 0.25, (300,)),
    (2000, 0.25, (900, 950, 1000)),
    (10_000, 0.07, (1800, 1950, 2100)),
    (72_076, 0.02, (4000, 4500, 5000)),
)
RISK = load_kind("risk", {"replicates": 0})
SURE = 0.999


class Round:
    """The team's view: the published totals, and the published report of each upload."""

    def __init__(self, is_case: Booleans) -> None:
        self.n, self.cases, self.uploads = len(is_case), int(is_case.sum()), 0
        self.least = least_pool_size(self.n, self.cases, self.n - self.cases)
        rows = pd.DataFrame(index=range(self.n))
        outcomes = pd.DataFrame({"time": np.where(is_case, 1.0, 6.0), "event": is_case.astype(np.int64)})
        truth = SurvivalTruth(rows, outcomes, np.ones(self.n, bool), rows)
        self._scorer = RISK.prepare(truth)

    def upload(self, pools: list[Integers], untied: bool = False) -> tuple[Integers, float]:
        """The cases in each pool, and the tAUC. The decision curve has a threshold between any two of the pools."""
        self.uploads += 1
        if self.uploads > UPLOAD_BUDGET:
            raise RuntimeError("The budget is spent.")
        risk, step = np.empty(self.n), self._scorer.setting["max_threshold"] / 50
        for place, members in enumerate(pools):
            risk[members] = step * (2 * place + 0.5 + untied * np.arange(len(members)) / len(members))
        report = RISK.publish(self._scorer.score(RiskPredictions({5.0: risk}), MOST_POOLS_LIVE).report)
        curve = report["curves"]["net_benefit"]
        threshold, benefit = (np.array(each[: 2 * len(pools) + 1 : 2]) for each in (curve["x"], curve["y"]))
        treated = (risk >= threshold[:, None]).sum(axis=1)
        cases_above = (benefit * self.n * (1 - threshold) + treated * threshold).round()
        return -np.diff(cases_above).astype(np.int64), report["metrics"]["tauc"]["estimate"] or 0


def halve_groups(round: Round) -> Floats:
    """Adaptive group testing. A small group joins a pool whose count is known, and so gives its own count away.

    Each upload tests the groups that promise to settle most subjects: new ones, or halves of those with few cases.
    """
    slots, share = MOST_POOLS_LIVE - 1, round.cases / round.n
    belief, everyone = np.full(round.n, share), np.arange(round.n)
    fillers, untested = np.split(everyone[: slots * round.least], slots), everyone[slots * round.least :]
    in_fillers = round.upload([untested, *fillers])[0][1:]
    size = math.ceil(1.3 / share)
    unsettled: list[tuple[Integers, int]] = []

    def gain(group: tuple[Integers, int]) -> float:
        members, cases = group
        return len(members) * float(hypergeom.pmf(0, len(members), cases, len(members) // 2))

    while round.uploads < UPLOAD_BUDGET:
        unsettled.sort(key=gain, reverse=True)
        halved = [group for group in unsettled[:slots] if gain(group) > size * (1 - share) ** size]
        unsettled = unsettled[len(halved) :]
        *fresh, untested = np.split(untested, size * np.arange(1, slots - len(halved) + 1))
        tested = [*(members[: len(members) // 2] for members, _ in halved), *fresh]
        pools = [np.append(filler, group) for filler, group in zip(fillers, tested, strict=True)]
        counts = round.upload([np.setdiff1d(everyone, np.concatenate(pools)), *pools])[0][1:] - in_fillers
        found = list(zip(tested, counts.tolist(), strict=True))
        found += [(members[len(members) // 2 :], cases - counts[k]) for k, (members, cases) in enumerate(halved)]
        for members, cases in found:
            belief[members] = cases / len(members)
            if 0 < cases < len(members):
                unsettled.append((members, cases))
    return belief


def decode(round: Round, targets: int) -> Floats:
    """Compressed sensing. The targets change places at random, and each count and tAUC is one equation in them."""
    random, n = np.random.default_rng(0), round.n
    bounds = pool_bounds(Ordering(np.arange(n, dtype=float)), round.least, MOST_POOLS_LIVE)
    pool = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    # As many places in each pool as in any other, as far as its size allows.
    places = np.argsort(np.arange(n) - bounds[pool], kind="stable")[:targets]
    equations, observed, noise = [], [], []
    for _ in range(UPLOAD_BUDGET):
        order = np.arange(n)
        order[places] = random.permutation(places)
        counts, area = round.upload([order[start:end] for start, end in pairwise(bounds)], untied=True)
        rank = np.argsort(order)[places]
        # The unknowns are the targets, and then the others' cases in each pool and their sum of ranks.
        others = np.eye(len(counts) + 1)
        equations += [np.append(pool[rank] == k, others[k]) for k in range(len(counts))]
        equations.append(np.append(rank / n, others[-1]))
        pairs = round.cases * (n - round.cases)
        observed += [*counts, (area * pairs + round.cases * (round.cases - 1) / 2) / n]
        noise += [*[1e-3] * len(counts), (1e-4 * pairs / n) ** 2 / 12 + 1e-6]
    belief = np.full(n, round.cases / n)
    others_variance = 1e6 if targets < n else 1e-9
    system = np.array(equations), np.array(observed), np.array(noise)
    belief[places] = _posterior(*system, targets, belief[0], others_variance)
    return belief


def _posterior(a: Floats, y: Floats, noise: Floats, binary: int, prior: float, others_variance: float) -> Floats:
    """Expectation propagation for y = ax + noise, where the first `binary` unknowns are 0 or 1."""
    mean, variance = np.zeros(a.shape[1]), np.full(a.shape[1], others_variance)
    mean[:binary], variance[:binary] = prior, prior * (1 - prior)
    for _ in range(150):
        solved = np.linalg.solve((a * variance) @ a.T + np.diag(noise), np.column_stack([y - a @ mean, a[:, :binary]]))
        leverage, pull = (a[:, :binary] * solved[:, 1:]).sum(axis=0), a[:, :binary].T @ solved[:, 0]
        # What the equations and the other unknowns say of each one.
        its_mean, its_variance = mean[:binary] + pull / leverage, (1 / leverage - variance[:binary]).clip(1e-9)
        belief = expit(logit(prior) + (its_mean - 0.5) / its_variance)
        spread = (belief * (1 - belief)).clip(1e-6)
        new_variance = 1 / (1 / spread - 1 / its_variance).clip(1e-1, 1e6)
        new_mean = belief + new_variance * (belief - its_mean) / its_variance
        mean[:binary] += 0.2 * (new_mean - mean[:binary])
        variance[:binary] += 0.2 * (new_variance - variance[:binary])
    return np.asarray(belief)


def learned(belief: Floats, is_case: Booleans) -> tuple[int, int]:
    """Outcomes that the team is sure of and has right, and the cases among them. Many wrong ones make it worthless."""
    sure = np.maximum(belief, 1 - belief) > SURE
    right = sure & ((belief > 0.5) == is_case)
    return (int(right.sum()), int((right & is_case).sum())) if right.sum() >= 0.995 * sure.sum() else (0, 0)


def run() -> None:
    columns = "subjects", "cases", "by group testing (cases)", "by decoding (cases)", "organisers are told"
    heading(f"Outcomes learned from {UPLOAD_BUDGET} uploads", *columns)
    for n, share, targets in COHORTS:
        is_case = np.random.default_rng(n).permutation(n) < share * n
        cases = int(is_case.sum())
        # Group testing needs room for small pools above one large one.
        has_room = least_pool_size(n, cases, n - cases) * 2 < n * (1 - np.cos(np.pi / MOST_POOLS_LIVE))
        by_groups = "{:,} ({:,})".format(*learned(halve_groups(Round(is_case)), is_case)) if has_room else "–"
        by_decoding = max(learned(decode(Round(is_case), each), is_case) for each in targets)
        told = learnable_outcomes(n, cases, n - cases, UPLOAD_BUDGET)
        row(f"{n:,}", f"{cases:,}", by_groups, "{:,} ({:,})".format(*by_decoding), f"{told:,}")
