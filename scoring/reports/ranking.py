"""Ranks, and how far they can be trusted."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.reports.metrics import Metric
from scoring.reports.report import MOST_UNDEFINED
from scoring.reports.simultaneous import MaxT, all_pairs


def rank(metric: Metric, estimates: Floats) -> list[tuple[int, int | None]]:
    """(index, rank), best first. Equals share a rank and keep their order; NaN comes last, unranked."""
    loss = metric.loss(estimates)
    order = np.argsort(loss, kind="stable")
    ranks = np.searchsorted(loss[order], loss[order]) + 1
    return [(int(i), None if np.isnan(loss[i]) else int(r)) for i, r in zip(order, ranks, strict=True)]


@dataclass(frozen=True)
class Stability:
    best_rank: int  # the 95% rank interval
    worst_rank: int
    first_share: float  # of resamples; ties split it
    rank_shares: Floats  # of resamples at each rank, from 1 on
    level_with_leader: bool | None  # None if the leader has no interval


def stability(metric: Metric, draws: Floats, cases: int) -> list[Stability | None]:
    """`draws` is entries x (estimate, resamples). An entry without an interval gets None."""
    results: list[Stability | None] = [None] * len(draws)
    if not len(draws) or draws.shape[1] < 3:
        return results
    loss = metric.loss(draws)
    defined = np.isfinite(loss)
    usable = defined[:, 0] & ((~defined[:, 1:]).mean(axis=1) <= MOST_UNDEFINED)
    if not usable.any():
        return results
    ranks = _ranks(np.where(defined & defined[:, :1], loss, np.inf)[:, 1:])
    firsts = (ranks == 1) & defined[:, :1]
    first_shares = (firsts / np.maximum(firsts.sum(axis=0), 1)).mean(axis=1)
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=1, method="inverted_cdf")
    leader = rank(metric, draws[:, 0])[0][0]
    level = np.zeros(len(draws), bool)
    if usable[leader]:
        level[usable] = _level_with(int(usable[:leader].sum()), metric.signed(draws[usable]), metric.two_sided, cases)
    for i in np.flatnonzero(usable):
        shares = np.bincount(ranks[i] - 1, minlength=len(draws)) / ranks.shape[1]
        mark = bool(level[i]) if usable[leader] else None
        results[i] = Stability(int(best[i]), int(worst[i]), float(first_shares[i]), shares, mark)
    return results


def _ranks(loss: Floats) -> np.ndarray:
    columns = np.ascontiguousarray(loss.T)
    order = np.argsort(columns, axis=1)
    ordered = np.take_along_axis(columns, order, axis=1)
    is_new = np.column_stack([np.ones(len(columns), bool), ordered[:, 1:] != ordered[:, :-1]])
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, np.maximum.accumulate(is_new * np.arange(1, len(loss) + 1), axis=1), axis=1)
    return ranks.T


def _level_with(leader: int, signed: Floats, two_sided: bool, cases: int) -> Booleans:
    """Simultaneous intervals for all pairs (max-t), which therefore cover whoever happens to lead.

    |a| ≠ |b| exactly when both a − b and a + b are not 0, so a two-sided metric must pass both.
    """
    family = MaxT(signed, all_pairs(len(signed)), two_sided, cases)
    errors, critical, signs = family.errors, family.critical, list(family.errors)
    gaps = {sign: np.round(np.abs(signed[:, 0] + sign * signed[leader, 0]), 12) for sign in signs}
    return np.asarray(np.any([gaps[sign] <= critical * errors[sign][leader] for sign in signs], axis=0))
