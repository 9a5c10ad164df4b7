"""Runs one analysis for a list of entries."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from scoring.analyses.added_value import AddedValue, added_value
from scoring.analyses.declaration import Analysis
from scoring.carrying import Unfit
from scoring.comparison import Difference, Draws, difference
from scoring.covariates import numbers
from scoring.data import Predictions, Truth, shared_horizons
from scoring.kinds.base import Protocol
from scoring.metrics import METRICS
from scoring.ranking import rank
from scoring.refusal import Refusal
from scoring.report import FORMAT, Report, Setting
from scoring.scorer import Scorer

LACKING = "It lacks the predictions for this analysis."
FAILED = "Scoring it failed, through a fault in Riskboard."

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    name: str
    load: Callable[[], Predictions]  # called when needed, so that only one is in memory; may raise Unfit
    post_hoc: bool = False  # it was added after results were known


class EntryResult(TypedDict):
    name: str
    post_hoc: bool
    report: Report
    differences: list[Difference]  # this subgroup less the first that could be evaluated
    behind: NotRequired[Difference]  # this entry less the group's first, paired
    added_value: NotRequired[AddedValue]
    reason: NotRequired[str]  # why there is no added value


class GroupResult(TypedDict):
    name: str
    entries: list[EntryResult]  # best first, but post hoc ones last
    setting: NotRequired[Setting]
    note: NotRequired[str]
    reason: NotRequired[str]  # why it could not be evaluated


class AnalysisResult(TypedDict):
    format: int
    name: str
    post_hoc: bool
    groups: list[GroupResult]
    left_out: dict[str, str]  # entries' names, and why


class Subgroup(NamedTuple):
    result: GroupResult
    scorer: Scorer
    draws: list[Draws]  # of each entry in the result


def run_analysis(
    analysis: Analysis, primary: Protocol, truth: Truth, entries: Sequence[Entry], post_hoc: bool = False
) -> AnalysisResult:
    result = AnalysisResult(format=FORMAT, name=analysis.name, post_hoc=post_hoc, groups=[], left_out={})
    try:
        protocol, truths = analysis.protocol(primary), analysis.groups(primary, truth)
    except Refusal as refusal:
        result["groups"].append(GroupResult(name="", entries=[], reason=str(refusal)))
        return result
    subgroups = []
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
        if note := analysis.landmark_note(primary, subjects):
            group["note"] = note
        subgroups.append(Subgroup(group, scorer, []))

    def brought_by(entry: Entry) -> Predictions:
        if predictions := protocol.for_analysis(entry.load(), analysis.without_calibration, analysis.delay(primary)):
            return predictions
        raise Unfit(LACKING)

    def all_brought() -> Iterator[Predictions]:
        for entry in entries:
            with suppress(Unfit):
                yield brought_by(entry)

    needs_grid = protocol.needs_shared_horizons() and not analysis.without_calibration
    horizons = shared_horizons(all_brought(), protocol.timing()[0]) if needs_grid else set()
    for entry in entries:
        try:
            predictions = brought_by(entry)
        except Unfit as refusal:
            result["left_out"][entry.name] = str(refusal)
            continue
        try:
            _score_in_each(subgroups, analysis, entry, predictions, horizons)
        except Exception:  # whatever it was, the other entries keep their results
            log.exception("An entry failed in an analysis")
            result["left_out"][entry.name] = FAILED
    for subgroup in subgroups:
        if subgroup.draws:
            _best_first(subgroup, protocol)
    return result


def _score_in_each(
    subgroups: list[Subgroup], analysis: Analysis, entry: Entry, predictions: Predictions, horizons: set[float]
) -> None:
    """Adds the entry to every subgroup, or to none."""
    scored = [subgroup.scorer.score(predictions, horizons) for subgroup in subgroups]
    results = []
    for subgroup, own in zip(subgroups, scored, strict=True):
        gaps = [] if own is scored[0] else _between(own.draws, scored[0].draws)
        results.append(EntryResult(name=entry.name, post_hoc=entry.post_hoc, report=own.report, differences=gaps))
        if analysis.added_covariate:
            _add_value(results[-1], analysis, subgroup.scorer, predictions)
    for subgroup, own, result in zip(subgroups, scored, results, strict=True):
        subgroup.result["entries"].append(result)
        subgroup.draws.append(own.draws)


def _best_first(subgroup: Subgroup, protocol: Protocol) -> None:
    """Each is compared with the best of those that were entered in time, on a metric that all have."""
    entries, draws = subgroup.result["entries"], subgroup.draws
    key = protocol.rank_by if all(protocol.rank_by in each for each in draws) else protocol.tradeoff[0]
    metric = METRICS[key]
    ranked = (index for index, _ in rank(metric, np.array([each[key][0] for each in draws])))
    best, *others = sorted(ranked, key=lambda index: entries[index]["post_hoc"])
    if not entries[best]["post_hoc"]:
        for index in others:
            entries[index]["behind"] = difference(key, *(metric.quantity(draws[i][key]) for i in (index, best)))
    subgroup.result["entries"] = [entries[index] for index in (best, *others)]


def _between(group: Draws, first: Draws) -> list[Difference]:
    """Disjoint groups are independent. Shifting one's resamples by a place keeps their shared seed out of it."""
    keys = (key for key in first if METRICS[key].best)
    return [difference(key, group[key], np.append(first[key][0], np.roll(first[key][1:], 1))) for key in keys]


def _add_value(entry: EntryResult, analysis: Analysis, scorer: Scorer, predictions: Predictions) -> None:
    risk = scorer.select(predictions).risks.get(scorer.setting["horizon"] or 0)
    try:
        if risk is None:
            raise Refusal("It gives no risk for this window.")
        entry["added_value"] = added_value(scorer, risk, numbers(scorer.truth, analysis.added_covariate))
    except Refusal as refusal:
        entry["reason"] = str(refusal)
