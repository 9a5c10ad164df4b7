"""Inverse probability of censoring weights, estimated anew in each resample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from scoring.data import Flags, Integers
from scoring.engine.lifetable import LifeTable, incidence_from, inverse_censoring, pseudo_values
from scoring.engine.resamples import BLOCK, Counts
from scoring.engine.sums import ZERO, Table
from scoring.outcomes import CENSORED, EVENT_FREE, Outcomes


@dataclass(frozen=True)
class Weights:
    ipc: Table  # 1/G(min(T, horizon)); zero if censored earlier
    # Pseudo-values of the observed risk. A Brier score alone needs none, and the counts may be too large to keep.
    pseudo: Callable[[Counts], Table]
    # 1/G(T_i | Z_j), for a case i and a subject j who outlasts it, as a sum of terms f(i) g(j)
    outlasting: Callable[[], Iterator[tuple[Table, Table]]]
    size: int  # at most this many bytes


class Censoring(Protocol):
    conditional: bool
    alike: Flags  # event-free subjects who share one weight and one pseudo-value, if any do

    def weights(self, counts: Counts) -> Weights: ...


class KaplanMeier:
    """G within each stratum. With one stratum this is the marginal estimate."""

    def __init__(self, outcomes: Outcomes, stratum: Integers) -> None:
        self.conditional = bool(stratum.any())
        self.alike: Flags = (outcomes.status == EVENT_FREE) & (stratum == np.bincount(stratum).argmax())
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
        kept: list[Table] = []

        def pseudo(same_counts: Counts) -> Table:
            if not kept:
                exits = self._table.exits(same_counts)
                kept.append(Table(self._table.cell, pseudo_values(exits, *incidence_from(exits, starts), starts)))
            return kept[0]

        def outlasting() -> Iterator[tuple[Table, Table]]:
            for at_case, members in self._strata:
                yield Table(at_case, inverse), Table(members, np.ones((1, BLOCK)))

        return Weights(Table(self._row, inverse), pseudo, outlasting, size=4 * inverse.nbytes)
