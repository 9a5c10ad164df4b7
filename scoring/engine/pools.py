"""Pools of neighbouring subjects, whose totals are all that a published curve may depend on."""

from bisect import bisect_left, insort

import numpy as np

from scoring.data import Flags, Floats, Integers
from scoring.engine.nodes import Nodes
from scoring.engine.sums import add_rows

FEWEST = 10  # subjects in a pool


class Pools:
    """One division of the ranking serves every curve, so that no two can be subtracted to a smaller set.

    A cut is given as the number of subjects below it. The `wanted` cuts go first, in their order.
    """

    def __init__(self, nodes: Nodes, wanted: Integers) -> None:
        cuts = [0, round(nodes.subjects.sum())]
        for cut in [*wanted.tolist(), *nodes.below[nodes.can_cut].tolist()]:
            place = bisect_left(cuts, cut)
            if place and min(cut - cuts[place - 1], cuts[min(place, len(cuts) - 1)] - cut) >= FEWEST:
                insort(cuts, cut)
        self._cuts = np.array(cuts)
        starts = np.flatnonzero(nodes.can_cut)
        self._firsts = starts[np.searchsorted(nodes.below[starts], self._cuts[:-1])]
        self._pool = np.repeat(np.arange(len(self._firsts)), np.diff(self._firsts, append=len(nodes.at)))

    def has_cut(self, below: Integers) -> Flags:
        return np.isin(below, self._cuts)

    def totals(self, by_node: Floats) -> Floats:
        return add_rows(by_node, self._pool, len(self._firsts))

    def blur(self, by_node: Floats, subjects: Floats) -> Floats:
        """As if every subject had their pool's mean."""
        drawn = self.totals(subjects)
        return np.asarray(subjects * np.where(drawn > 0.5, self.totals(by_node) / drawn, 0)[self._pool])
