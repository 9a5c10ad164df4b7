"""Runs one analysis for a list of entries."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

import numpy as np

from scoring.analyses.added_value import AddedValue, added_value
from scoring.analyses.declaration import Analysis
from scoring.comparison import Difference, Draws, difference
from scoring.covariates import numbers
from scoring.data import Predictions, Truth
from scoring.kinds.base import Protocol
from scoring.metrics import METRICS
from scoring.ranking import rank
from scoring.refusal import Refusal
from scoring.report import FORMAT, Report, Setting
from scoring.scorer import Scorer


class EntryResult(TypedDict):
    name: str
    report: Report
    differences: list[Difference]  # this subgroup less the first that could be evaluated
    behind: NotRequired[Difference]  # this entry less the first, paired
    added_value: NotRequired[AddedValue]
    reason: NotRequired[str]  # why there is no added value


class GroupResult(TypedDict):
    name: str
    entries: list[EntryResult]  # best first
    setting: NotRequired[Setting]
    reason: NotRequired[str]  # why it could not be evaluated


class AnalysisResult(TypedDict):
    format: int
    name: str
    post_hoc: bool
    groups: list[GroupResult]
    left_out: list[str]  # entries that lack what the analysis needs


def run_analysis(
    analysis: Analysis,
    primary: Protocol,
    truth: Truth,
    entries: Iterable[tuple[str, Predictions]],
    post_hoc: bool = False,
) -> AnalysisResult:
    """`entries` are walked once, so only one need be in memory."""
    result = AnalysisResult(format=FORMAT, name=analysis.name, post_hoc=post_hoc, groups=[], left_out=[])
    try:
        protocol, truths = analysis.protocol(primary), analysis.groups(primary, truth)
    except Refusal as refusal:
        result["groups"].append(GroupResult(name="", entries=[], reason=str(refusal)))
        return result

    prepared: list[tuple[GroupResult, Scorer, list[Draws]]] = []
    for name, subjects in truths.items():
        group = GroupResult(name=name, entries=[])
        result["groups"].append(group)
        try:
            scorer = Scorer(protocol, subjects, analysis.population(name))
        except Refusal as refusal:
            group["reason"] = f"Too small to evaluate ({subjects.primary.sum():,} {protocol.unit}). {refusal}"
            continue
        scorer.setting["outcome"] = analysis.outcome(scorer.setting["outcome"])
        group["setting"] = scorer.setting
        prepared.append((group, scorer, []))

    for name, given in entries:
        predictions = protocol.for_analysis(given, analysis.without_calibration)
        if predictions is None:
            result["left_out"].append(name)
            continue
        first: Draws = {}
        for group, scorer, draws in prepared:
            scored = scorer.score(predictions, private=True)
            entry = EntryResult(name=name, report=scored.report, differences=_between(scored.draws, first))
            first = first or scored.draws
            if analysis.added_covariate:
                _add_value(entry, analysis, scorer, predictions)
            group["entries"].append(entry)
            draws.append(scored.draws)
    for group, _, draws in prepared:
        if draws:
            _best_first(group, draws, protocol.rank_by if protocol.rank_by in draws[0] else protocol.tradeoff[0])
    return result


def _best_first(group: GroupResult, draws: list[Draws], key: str) -> None:
    metric = METRICS[key]
    best, *others = (index for index, _ in rank(metric, np.array([each[key][0] for each in draws])))
    for index in others:
        pair = (metric.quantity(draws[place][key]) for place in (index, best))
        group["entries"][index]["behind"] = difference(key, *pair)
    group["entries"] = [group["entries"][index] for index in (best, *others)]


def _between(group: Draws, first: Draws) -> list[Difference]:
    """Disjoint groups are independent. Shifting one's resamples by a place keeps their shared seed out of it."""
    keys = (key for key in first if METRICS[key].best)
    return [difference(key, group[key], np.append(first[key][0], np.roll(first[key][1:], 1))) for key in keys]


def _add_value(entry: EntryResult, analysis: Analysis, scorer: Scorer, predictions: Predictions) -> None:
    risk = scorer.select(predictions).risks[scorer.setting["horizon"] or 0]
    try:
        entry["added_value"] = added_value(scorer, risk, numbers(scorer.truth, analysis.added_covariate))
    except Refusal as refusal:
        entry["reason"] = str(refusal)
