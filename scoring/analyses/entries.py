"""The entries of an analysis, and an ensemble of them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from scoring.alignment import Incompatible
from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind
from scoring.predictions import PRIMARY_TRACK, Predictions
from scoring.refusal import Refusal
from scoring.reports.ranking import rank
from scoring.truth import Truth


class Entry(NamedTuple):
    name: str
    load: Callable[[], Predictions]  # called when needed, so that only one is in memory; may raise Incompatible
    post_hoc: bool = False  # it was added after results were known
    is_reference: bool = False
    short_name: str = ""  # by which a protocol or an analysis may name it too


def named(entries: Sequence[Entry], name: str) -> Entry:
    found = [each for each in entries if each.name.casefold() == name.casefold()]
    found = found or [each for each in entries if each.short_name.casefold() == name.casefold()]
    if len(found) != 1:
        raise Refusal(f"{'Several entries are' if found else 'No entry is'} called “{name}”.")
    return found[0]


def ensemble_members(analysis: Analysis, primary: AnyKind, truth: Truth, entries: Sequence[Entry]) -> list[Entry]:
    if not analysis.ensemble_best:
        return [named(entries, name) for name in dict.fromkeys(analysis.ensemble)]
    scorer = primary.for_leaderboard().with_settings(replicates=0).prepare(truth)
    ranked, estimates = [], []
    for entry in (each for each in entries if not (each.is_reference or each.post_hoc)):
        with suppress(Incompatible):
            if primary.track(predictions := entry.load()) == PRIMARY_TRACK:
                estimates.append(scorer.score(predictions).draws[primary.ranking.key][0])
                ranked.append(entry)
    best = [ranked[index] for index, place in rank(primary.ranking, np.array(estimates)) if place]
    if len(best) < analysis.ensemble_best:
        raise Refusal(f"It needs {analysis.ensemble_best} ranked entries, and there are {len(best)}.")
    return best[: analysis.ensemble_best]


def make_ensemble(
    analysis: Analysis, kind: AnyKind, members: list[Entry], brought_by: Callable[[Entry], Predictions], post_hoc: bool
) -> tuple[Entry, str]:
    """The mean of what the members bring to the analysis, and a note that says so."""
    averaged = kind.average([brought_by(member) for member in members])
    is_late = post_hoc or any(member.post_hoc for member in members)
    chosen = " They were chosen on these outcomes, which flatters it." * bool(analysis.ensemble_best)
    note = f"The ensemble is the mean of: {', '.join(member.name for member in members)}.{chosen}"
    return Entry(f"Ensemble of {len(members)}", lambda: averaged, is_late), note
