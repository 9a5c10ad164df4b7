"""Stands a few hundred nodes in for the subjects, wherever a smooth function of the marker is summed.

The sorted markers are cut into bins, each with three of its own values as nodes x₁, x₂ and x₃. Within a bin, a smooth
f is close to the parabola through them:

    f(r) ≈ L₁(r) f(x₁) + L₂(r) f(x₂) + L₃(r) f(x₃),   Lₖ(r) = Π_{m≠k} (r − xₘ) / (xₖ − xₘ)

So for any masses mᵢ, such as cᵢwᵢyᵢ,

    Σᵢ mᵢ f(rᵢ) ≈ Σₖ Mₖ f(xₖ),   Mₖ = Σᵢ mᵢ Lₖ(rᵢ)

The node masses M do not depend on f. One pass over the subjects gives them, and then the Brier score, the loess, the
densities and the regressions are sums over nodes. A share Lₖ can be negative; a subject's three always add up to 1.
"""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.estimators.cohort import Cohort
from scoring.estimators.ordering import Ordering
from scoring.estimators.sample import Counts
from scoring.estimators.sums import NodeShares, SubjectValues, spread

EXACT_UP_TO = 900  # distinct values; each is then a node of its own
THOUSANDTHS = np.array([0, 1, 3, *range(10, 1000, 20), 997, 999])  # of the subjects, where bins always start


class Masses(NamedTuple):
    """Nodes x resamples."""

    controls: Floats  # weights
    cases: Floats
    subjects: Floats  # counts
    common: Floats


class Nodes:
    """Sums of quadratics are exact, and so are sums that stop at one of the `edges`, where bins start."""

    def __init__(self, ordering: Ordering, edges: Floats) -> None:
        values = ordering.distinct
        if len(values) <= EXACT_UP_TO:
            firsts = np.arange(0, len(values), 3)
        else:
            edges = np.append(edges, ordering.quantiles(THOUSANDTHS, 1000))
            firsts = np.unique(np.searchsorted(values, edges))
            firsts = firsts[firsts < len(values)]
        lasts = np.append(firsts[1:], len(values)) - 1
        low, high = values[firsts], values[lasts]
        # The value nearest the centre keeps every share small.
        centre = (low + high) / 2
        above = np.searchsorted(values, centre).clip(firsts, lasts)
        under = np.maximum(above - 1, firsts)
        nearest = np.where(centre - values[under] < values[above] - centre, under, above)
        middle = values[np.where(lasts - firsts > 1, nearest.clip(firsts + 1, lasts - 1), firsts)]

        bin_of = np.repeat(np.arange(len(firsts)), lasts - firsts + 1)
        self.at: Floats = np.column_stack([low, middle, high]).ravel()
        # For the subjects in the order of the marker: where each bin starts, their bins, and their three shares.
        self.bin_starts, self.sorted_bin = ordering.firsts[firsts], bin_of[ordering.sorted_rank]
        shares = _shares(values, low[bin_of], middle[bin_of], high[bin_of])
        self.sorted_shares = shares.take(ordering.sorted_rank, axis=0)
        self.subjects = np.add.reduceat(self.sorted_shares * ordering.sorted_weight[:, None], self.bin_starts).ravel()


class NodeMasses:
    """Carries a resample's subjects to the nodes."""

    def __init__(self, nodes: Nodes, ordering: Ordering, cohort: Cohort) -> None:
        def sharing(among: Booleans) -> NodeShares:
            places = np.flatnonzero(among[ordering.order])
            bounds = np.append(np.searchsorted(places, nodes.bin_starts), len(places))
            return NodeShares(ordering.order[places], places, nodes.sorted_shares.take(places, axis=0), bounds)

        # Most subjects are common, and one pass over them serves every table.
        common = cohort.censoring.common
        self._common, self._others = sharing(common), sharing(~common)
        self._cases, self._other_controls = sharing(cohort.is_case), sharing(cohort.is_control & ~common)

    def __call__(self, arranged: Counts, ipc: SubjectValues) -> Masses:
        common = spread(arranged, self._common)
        controls = spread(arranged, self._other_controls, ipc) + common * ipc.shared_by(self._common.subjects)
        return Masses(controls, spread(arranged, self._cases, ipc), common + spread(arranged, self._others), common)

    def total(self, arranged: Counts, table: SubjectValues, masses: Masses) -> Floats:
        """Nodes x resamples: Σ count x the table's value."""
        return spread(arranged, self._others, table) + masses.common * table.shared_by(self._common.subjects)


def _shares(x: Floats, low: Floats, middle: Floats, high: Floats) -> Floats:
    with np.errstate(all="ignore"):  # 0/0 arises only at a node, and those are set below
        to_middle = (x - low) / (middle - low) * ((high - x) / (high - middle))
        to_high = ((x - low) - to_middle * (middle - low)) / (high - low)
    at_node = (x == low) | (x == middle) | (x == high)
    to_middle = np.where(at_node, (x == middle) & (x != low), to_middle)
    to_high = np.where(at_node, (x == high) & (x != low), to_high)
    return np.column_stack([1 - to_middle - to_high, to_middle, to_high])
