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
from scoring.refusal import Refusal
from scoring.report import FORMAT, Report, Setting
from scoring.scorer import Scorer


class EntryResult(TypedDict):
    name: str
    report: Report
    differences: list[Difference]  # this subgroup less the first that could be evaluated
    added_value: NotRequired[AddedValue]
    reason: NotRequired[str]  # why there is no added value


class GroupResult(TypedDict):
    name: str
    entries: list[EntryResult]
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

    prepared = []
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
        prepared.append((group, scorer))

    for name, given in entries:
        predictions = protocol.for_analysis(given, analysis.without_calibration)
        if predictions is None:
            result["left_out"].append(name)
            continue
        first: Draws = {}
        for group, scorer in prepared:
            scored = scorer.score(predictions, private=True)
            entry = EntryResult(name=name, report=scored.report, differences=_between(scored.draws, first))
            first = first or scored.draws
            if analysis.added_covariate:
                _add_value(entry, analysis, scorer, predictions)
            group["entries"].append(entry)
    return result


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
