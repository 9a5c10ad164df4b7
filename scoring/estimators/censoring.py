"""Inverse probability of censoring weights, estimated anew in each resample.

With G(t) = P(C ≥ t), a case or a control has the weight w = 1/G(min(T, τ)), and someone censored before τ has 0.
Those who remain then stand in for those who left: Σwy/n is the Aalen–Johansen incidence.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.estimators.lifetable import LifeTable, incidence_from, inverse_censoring, pseudo_values
from scoring.estimators.outcomes import CENSORED, EVENT_FREE, Outcomes
from scoring.estimators.sample import Counts
from scoring.estimators.sums import ZERO, SubjectValues
from scoring.estimators.vectors import BLOCK


@dataclass(frozen=True)
class Weights:
    ipc: SubjectValues  # 1/G(min(T, horizon)); zero if censored earlier
    # Pseudo-values of the observed risk. A Brier score alone needs none, and the counts may be too large to keep.
    pseudo: Callable[[Counts], SubjectValues]
    # 1/G(T_i | Z_j), for a case i and a subject j who outlasts it, as a sum of terms f(i) g(j)
    pair_weights: Callable[[], Iterator[tuple[SubjectValues, SubjectValues]]]
    size: int  # at most this many bytes


class Censoring(Protocol):
    conditional: bool
    common: Booleans  # controls who all have one weight and one pseudo-value, if any do; one pass serves them

    def weights(self, counts: Counts) -> Weights: ...


class NoCensoring:
    """Every outcome is known, so every weight is 1 and each pseudo-value is the outcome itself."""

    conditional = False

    def __init__(self, is_case: Booleans) -> None:
        self.common = ~is_case
        self._ones = SubjectValues.ones(len(is_case))
        self._outcome = SubjectValues(is_case.astype(np.int64), np.array([np.zeros(BLOCK), np.ones(BLOCK)]))

    def weights(self, counts: Counts) -> Weights:
        return Weights(self._ones, lambda _: self._outcome, lambda: iter([(self._ones, self._ones)]), size=0)


class KaplanMeier:
    """G within each stratum. With one stratum this is the marginal estimate."""

    def __init__(self, outcomes: Outcomes, stratum: Integers) -> None:
        self.conditional = bool(stratum.any())
        self.common: Booleans = (outcomes.status == EVENT_FREE) & (stratum == np.bincount(stratum).argmax())
        case_times = outcomes.time[outcomes.is_case]
        self._table = LifeTable(outcomes, stratum, marks=case_times)
        self._row = np.where(outcomes.status == CENSORED, ZERO, self._table.slot)
        self._strata = []
        for s in range(stratum.max() + 1):
            at_case = np.full(len(outcomes), ZERO)
            at_case[outcomes.is_case] = self._table.slot_at(s, case_times)
            self._strata.append((at_case, np.where(stratum == s, 0, ZERO)))

    def weights(self, counts: Counts) -> Weights:
        exits, starts = self._table.exits(counts), self._table.starts
        inverse = inverse_censoring(exits, incidence_from(exits, starts)[0], starts)
        kept: list[SubjectValues] = []

        def pseudo(same_counts: Counts) -> SubjectValues:
            if not kept:
                exits = self._table.exits(same_counts)
                kept.append(
                    SubjectValues(self._table.cell, pseudo_values(exits, *incidence_from(exits, starts), starts))
                )
            return kept[0]

        def pair_weights() -> Iterator[tuple[SubjectValues, SubjectValues]]:
            for at_case, members in self._strata:
                yield SubjectValues(at_case, inverse), SubjectValues(members, np.ones((1, BLOCK)))

        return Weights(SubjectValues(self._row, inverse), pseudo, pair_weights, size=4 * inverse.nbytes)
