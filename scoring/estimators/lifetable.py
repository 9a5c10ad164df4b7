"""Kaplan–Meier and Aalen–Johansen estimates within groups of subjects.

With Rₖ at risk in slot k, of whom dₖ have the outcome and sₖ have no event, the incidence from there on is

    Fₖ = (dₖ + sₖ Fₖ₊₁) / Rₖ,   and F₁ is the Aalen–Johansen estimate.

Reverse Kaplan–Meier gives 1/Gₖ₊₁ = (1 + censoredₖ / Rₖ₊₁) / Gₖ. Subject i's pseudo-value is nF − (n − 1)F₋ᵢ, where F₋ᵢ
leaves it out (Andersen and Perme 2010). With sampling weights, of which the smallest is 1, a row stands for so many
subjects, and one of those is left out. So no count lies between 0 and 1.
"""

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.compiled import compiled
from scoring.estimators.outcomes import CASE, CENSORED, COMPETING, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts
from scoring.estimators.sums import Classes, tally
from scoring.estimators.vectors import BLOCK


class LifeTable:
    """Time cut into slots, each a run of events and then a run of censorings.

    The order within a run changes no estimate, so untied times need few slots. At tied times events
    come first. A group's last slot holds its event-free subjects in the place of censorings.
    """

    def __init__(self, outcomes: Outcomes, group: Integers, marks: Floats | None = None) -> None:
        """No run of censorings spans one of the `marks`, so `slot_at` is exact at those times."""
        time, status = outcomes.time, outcomes.status
        self.slot = np.empty(len(outcomes), np.int64)
        self.starts = np.zeros(group.max() + 2, np.int64)
        self._runs: list[Floats] = []
        for g in range(len(self.starts) - 1):
            members = np.flatnonzero(group == g)
            censored = members[status[members] == CENSORED]
            ended = members[(status[members] == CASE) | (status[members] == COMPETING)]
            breaks = np.sort(time[ended] if marks is None else np.concatenate([time[ended], marks]))
            times = np.sort(time[censored])
            runs = times[np.flatnonzero(np.diff(np.searchsorted(breaks, times, "right"), prepend=-1))]
            self._runs.append(runs)
            self.starts[g + 1] = self.starts[g] + len(runs) + 1
            self.slot[members] = self.starts[g + 1] - 1
            self.slot[ended] = self.slot_at(g, time[ended])
            self.slot[censored] = self.starts[g] + np.searchsorted(runs, time[censored], "right") - 1
        self.cell = 3 * self.slot + np.where(status == EVENT_FREE, CENSORED, status)
        self._cells = Classes.of(self.cell, 3 * int(self.starts[-1]))

    def slot_at(self, group: int, event_times: Floats) -> Integers:
        return int(self.starts[group]) + np.searchsorted(self._runs[group], event_times)

    def exits(self, counts: Counts) -> Floats:
        """Slots x (censored, case, competing) x resamples."""
        return tally(counts, self._cells).reshape(-1, 3, BLOCK)


@compiled
def incidence_from(exits: Floats, starts: Integers) -> tuple[Floats, Floats]:
    """Per slot: the number at risk, and their Aalen–Johansen incidence from there to the horizon."""
    slots, _, width = exits.shape
    at_risk, incidence = np.empty((slots, width)), np.empty((slots, width))
    for g in range(len(starts) - 1):
        remaining, later = np.zeros(width), np.zeros(width)
        for k in range(starts[g + 1] - 1, starts[g] - 1, -1):
            for b in range(width):
                survivors = remaining[b] + exits[k, CENSORED, b]
                remaining[b] = survivors + exits[k, CASE, b] + exits[k, COMPETING, b]
                later[b] = (exits[k, CASE, b] + survivors * later[b]) / max(remaining[b], 1.0)
                at_risk[k, b], incidence[k, b] = remaining[b], later[b]
    return at_risk, incidence


@compiled
def inverse_censoring(exits: Floats, at_risk: Floats, starts: Integers) -> Floats:
    """1/G at each slot's events, by reverse Kaplan–Meier."""
    weights = np.ones(at_risk.shape)
    for g in range(len(starts) - 1):
        for k in range(starts[g] + 1, starts[g + 1]):
            for b in range(at_risk.shape[1]):
                weights[k, b] = weights[k - 1, b] * (1 + exits[k - 1, CENSORED, b] / max(at_risk[k, b], 1.0))
    return weights


@compiled
def pseudo_values(exits: Floats, at_risk: Floats, incidence: Floats, starts: Integers) -> Floats:
    """Exact jackknife pseudo-values of each group's incidence, one row per cell.

    Leaving a subject out shrinks the risk sets up to its slot and leaves the later ones alone.
    """
    slots, _, width = exits.shape
    values = np.empty((3 * slots, width))
    for g in range(len(starts) - 1):
        first, last = starts[g], starts[g + 1] - 1
        before, surviving = np.zeros(width), np.ones(width)
        for k in range(first, last + 1):
            for b in range(width):
                n, others = at_risk[first, b], at_risk[k, b] - 1 if at_risk[k, b] > 1 else 1.0
                cases = exits[k, CASE, b]
                stay = at_risk[k, b] - cases - exits[k, COMPETING, b]
                later = incidence[k + 1, b] if k < last else 0.0
                base = n * incidence[first, b] - (n - 1) * before[b]
                scale = (n - 1) * surviving[b] / others
                values[3 * k + CENSORED, b] = base - scale * (cases + (stay - 1) * later)
                values[3 * k + CASE, b] = base - scale * (cases - 1 + stay * later)
                values[3 * k + COMPETING, b] = base - scale * (cases + stay * later)
                before[b] += surviving[b] * cases / others
                surviving[b] *= max(stay - 1, 0.0) / others
    return values
