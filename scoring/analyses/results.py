"""Runs one analysis for a list of entries."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from scoring.alignment import Incompatible
from scoring.analyses.comparisons import Subgroup, between_groups, compare_pairs, compare_with_baseline, put_best_first
from scoring.analyses.entries import Entry, ensemble_members, make_ensemble, named
from scoring.analyses.records import AnalysisResult, EntryResult, GroupResult
from scoring.estimators.threads import one_blas_thread
from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind
from scoring.predictions import Predictions
from scoring.refusal import Refusal
from scoring.reports.report import FORMAT
from scoring.truth import Truth

LACKING = "It lacks the predictions for this analysis."
FAILED = "Scoring it failed, through a fault in Riskboard."

log = logging.getLogger(__name__)


@one_blas_thread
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

    ensemble: Entry | None = None

    def brought_by(entry: Entry) -> Predictions:
        if entry is ensemble:  # made of what its members brought
            return entry.load()
        predictions: Predictions | None = analysis.predictions(primary.settings, entry.load())
        if predictions is None:
            raise Incompatible(LACKING)
        return predictions

    notes = result["notes"] = []
    if analysis.ensemble or analysis.ensemble_best:
        try:
            ensemble, note = make_ensemble(
                analysis, kind, ensemble_members(analysis, primary, truth, entries), brought_by, post_hoc
            )
            entries = [*entries, ensemble]
            notes.append(note)
        except Refusal as refusal:
            result["left_out"]["Ensemble"] = str(refusal)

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
            put_best_first(subgroup, kind)
            compare_pairs(subgroup, kind)
    if kind.settings.baseline:
        try:
            baseline = named(entries, kind.settings.baseline)
            if baseline.name in result["left_out"]:
                raise Refusal(f"“{baseline.name}” is left out of this analysis.")
        except Refusal as refusal:
            notes.append(f"There is no comparison with the baseline. {refusal}")
        else:
            result["baseline"] = baseline.name
            for subgroup in subgroups:
                compare_with_baseline(baseline.name, subgroup, kind)
    return result


def _score_in_each(subgroups: list[Subgroup], analysis: Analysis, entry: Entry, predictions: Predictions) -> None:
    """Adds the entry to every subgroup, or to none."""
    scored = [subgroup.scorer.score(predictions) for subgroup in subgroups]
    further = [analysis.further_results(subgroup.scorer, predictions) for subgroup in subgroups]
    for subgroup, own, more in zip(subgroups, scored, further, strict=True):
        gaps = [] if own is scored[0] else between_groups(own, scored[0])
        found = EntryResult(name=entry.name, post_hoc=entry.post_hoc, report=own.report, differences=gaps)
        found.update(more)  # type: ignore[typeddict-item]
        subgroup.result["entries"].append(found)
        subgroup.draws.append(own.draws)
