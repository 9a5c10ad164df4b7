"""Runs one analysis for a list of entries."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from scoring.alignment import Incompatible
from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind
from scoring.kinds.scorer import Scorer
from scoring.predictions import Predictions
from scoring.refusal import Refusal
from scoring.reports.added_value import AddedValue
from scoring.reports.comparison import Difference, Draws, difference, paired_difference
from scoring.reports.ranking import rank
from scoring.reports.report import FORMAT, Report, Result, Setting
from scoring.truth import Truth

LACKING = "It lacks the predictions for this analysis."
FAILED = "Scoring it failed, through a fault in Riskboard."

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    name: str
    load: Callable[[], Predictions]  # called when needed, so that only one is in memory; may raise Incompatible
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
    scorer: Scorer[Any, Any, Any]
    draws: list[Draws]  # of each entry in the result


def run_analysis(
    analysis: Analysis, primary: AnyKind, truth: Truth, entries: Sequence[Entry], post_hoc: bool = False
) -> AnalysisResult:
    result = AnalysisResult(format=FORMAT, name=analysis.name, post_hoc=post_hoc, groups=[], left_out={})
    try:
        kind = primary.with_settings(**analysis.settings(primary.settings))
        truths = analysis.groups(primary.settings, truth)
    except Refusal as refusal:
        result["groups"].append(GroupResult(name="", entries=[], reason=str(refusal)))
        return result

    def brought_by(entry: Entry) -> Predictions:
        predictions: Predictions | None = analysis.predictions(primary.settings, entry.load())
        if predictions is None:
            raise Incompatible(LACKING)
        return predictions

    @cache
    def without_rows() -> list[Predictions]:
        """What each entry gives, small enough to keep for all."""
        outlines = []
        for entry in entries:
            with suppress(Incompatible):
                outlines.append(brought_by(entry).take(np.zeros(0, np.int64)))
        return outlines

    subgroups, in_any_group = [], np.any([members.primary for members in truths.values()], axis=0)
    for name, members in truths.items():
        group = GroupResult(name=name, entries=[])
        result["groups"].append(group)
        try:
            scorer = kind.scorer_class(kind.settings, kind.all_metrics, members, in_any_group)
        except Refusal as refusal:
            group["reason"] = f"Too small to evaluate ({members.primary.sum():,} {kind.unit}). {refusal}"
            continue
        group["setting"] = setting = scorer.setting
        setting["population"] = ", ".join(analysis.population() + [f"{analysis.group_by} {name}"] * bool(name))
        setting["outcome"] = analysis.outcome(setting["outcome"])
        if note := analysis.note(primary.settings, members):
            group["note"] = note
        subgroups.append(Subgroup(group, scorer.beside(without_rows), []))

    for entry in entries:
        try:
            predictions = brought_by(entry)
        except Incompatible as refusal:
            result["left_out"][entry.name] = str(refusal)
            continue
        try:
            _score_in_each(subgroups, analysis, entry, predictions)
        except Exception:  # whatever it was, the other entries keep their results
            log.exception("An entry failed in an analysis")
            result["left_out"][entry.name] = FAILED
    for subgroup in subgroups:
        if subgroup.draws:
            _best_first(subgroup, kind)
    return result


def _score_in_each(subgroups: list[Subgroup], analysis: Analysis, entry: Entry, predictions: Predictions) -> None:
    """Adds the entry to every subgroup, or to none."""
    scored = [subgroup.scorer.score(predictions) for subgroup in subgroups]
    further = [analysis.further_results(subgroup.scorer, predictions) for subgroup in subgroups]
    for subgroup, own, more in zip(subgroups, scored, further, strict=True):
        gaps = [] if own is scored[0] else _between(own, scored[0])
        found = EntryResult(name=entry.name, post_hoc=entry.post_hoc, report=own.report, differences=gaps)
        found.update(more)  # type: ignore[typeddict-item]
        subgroup.result["entries"].append(found)
        subgroup.draws.append(own.draws)


def _best_first(subgroup: Subgroup, kind: AnyKind) -> None:
    """Each is compared with the best of those that were entered in time, on a metric that all have."""
    entries, draws = subgroup.result["entries"], subgroup.draws
    metric = kind.shared_ranking(draws)
    ranked = (index for index, _ in rank(metric, np.array([each[metric.key][0] for each in draws])))
    best, *others = sorted(ranked, key=lambda index: entries[index]["post_hoc"])
    if not entries[best]["post_hoc"]:
        for index in others:
            entries[index]["behind"] = paired_difference(metric, draws[index], draws[best])
    subgroup.result["entries"] = [entries[index] for index in (best, *others)]


def _between(group: Result, first: Result) -> list[Difference]:
    """Groups with no person in common are independent: shifting one's resamples keeps their shared seed out of it.

    Where a person has several rows, the groups were drawn together, and their resamples are paired as they are.
    """
    shift = 0 if "people" in first.report["setting"] else 1
    keys = [metric.key for metric in first.metrics if metric.best and metric.key in first.draws]
    shifted = {key: np.append(first.draws[key][0], np.roll(first.draws[key][1:], shift)) for key in keys}
    return [difference(key, group.draws[key], shifted[key]) for key in keys]
