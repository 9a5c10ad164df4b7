"""The comparisons within an analysis: with the best entry, with the baseline, of all pairs, and between subgroups."""

from typing import Any, NamedTuple

import numpy as np

from scoring.analyses.records import GroupResult, Pair
from scoring.kinds.base import AnyKind
from scoring.kinds.scorer import Scorer
from scoring.reports.comparison import Difference, Draws, difference, paired_difference
from scoring.reports.ranking import rank
from scoring.reports.report import Result, independent_cases
from scoring.reports.simultaneous import all_pairs, simultaneous_differences

MOST_IN_PAIRS = 30


class Subgroup(NamedTuple):
    result: GroupResult
    scorer: Scorer[Any, Any, Any]
    draws: list[Draws]  # of each entry in the result


def put_best_first(subgroup: Subgroup, kind: AnyKind) -> None:
    """Each is compared with the best of those that were entered in time, on a metric that all have."""
    entries, draws = subgroup.result["entries"], subgroup.draws
    metric = kind.shared_ranking(draws)
    ranked = (index for index, _ in rank(metric, np.array([each[metric.key][0] for each in draws])))
    best, *others = sorted(ranked, key=lambda index: entries[index]["post_hoc"])
    if not entries[best]["post_hoc"]:
        for index in others:
            entries[index]["behind"] = paired_difference(metric, draws[index], draws[best])
    entries[:], draws[:] = [entries[index] for index in (best, *others)], [draws[index] for index in (best, *others)]


def compare_pairs(subgroup: Subgroup, kind: AnyKind) -> None:
    metric, entries = kind.shared_ranking(subgroup.draws), subgroup.result["entries"][:MOST_IN_PAIRS]
    draws = [each[metric.key] for each in subgroup.draws[: len(entries)]]
    gaps = simultaneous_differences(metric, draws, all_pairs(len(draws)), independent_cases(subgroup.scorer.setting))
    subgroup.result["pairs"] = [Pair(**gap, a=entries[a]["name"], b=entries[b]["name"]) for (a, b), gap in gaps.items()]


def compare_with_baseline(baseline: str, subgroup: Subgroup, kind: AnyKind) -> None:
    rows = sorted(
        zip(subgroup.result["entries"], subgroup.draws, strict=True), key=lambda row: row[0]["name"] != baseline
    )
    for metric in (metric for metric in kind.rankings if metric.key in rows[0][1]):
        having = [(entry, draws[metric.key]) for entry, draws in rows if metric.key in draws]
        cases = independent_cases(subgroup.scorer.setting)
        gaps = simultaneous_differences(metric, [draws for _, draws in having], [slice(1, None)], cases)
        for (place, _), gap in gaps.items():
            having[place][0].setdefault("less_baseline", []).append(gap)


def between_groups(group: Result, first: Result) -> list[Difference]:
    """Groups with no person in common are independent: shifting one's resamples keeps their shared seed out of it.

    Where a person has several rows, the groups were drawn together, and their resamples are paired as they are.
    """
    shift = 0 if "people" in first.report["setting"] else 1
    keys = [metric.key for metric in first.metrics if metric.best and metric.key in first.draws]
    shifted = {key: np.append(first.draws[key][0], np.roll(first.draws[key][1:], shift)) for key in keys}
    return [difference(key, group.draws[key], shifted[key]) for key in keys]
