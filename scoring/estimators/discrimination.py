"""What any marker can be judged on, whatever its scale: the ROC curve and the two densities."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.density import Density
from scoring.estimators.estimates import Estimates, as_pooled
from scoring.estimators.nodes import Masses, Nodes
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import NO_CUTS, Pools, Totals
from scoring.estimators.roc import FALSE_POSITIVE_RATES, Roc, roc_of_totals
from scoring.estimators.sample import Counts, Values

NO_EDGES = np.zeros(0)


class Discrimination:
    def __init__(
        self,
        ordering: Ordering,
        cohort: Cohort,
        scale: tuple[float, float],
        cuts: Integers = NO_CUTS,
        edges: Floats = NO_EDGES,
    ) -> None:
        """Other curves' needs: `cuts` of the ranking that they sum up to, and `edges` that keep bins narrow."""
        smaller = min(cohort.is_case.sum(), cohort.is_control.sum())
        density = Density(ordering, int(smaller), scale)
        at_cuts = ordering.sorted[cuts[cuts < len(cohort)]]
        self.roc = Roc(ordering, cohort)
        self.nodes = Nodes(ordering, cohort, np.concatenate([density.edges, edges, at_cuts]))
        self._kernel = density.kernel(self.nodes.at)
        self.axes = {"roc": FALSE_POSITIVE_RATES, "density_cases": density.grid, "density_controls": density.grid}

    def __call__(self, block: Block, arranged: Counts) -> tuple[Values, Masses]:
        """The values, and the nodes' masses for other estimators to use."""
        masses = self.nodes.masses(arranged, block.weights.ipc)
        area, curve = self.roc(block, arranged)
        return {"area": area, "roc": curve} | self._densities(block, masses.controls, masses.cases), masses

    def pooled(self, block: Block, pools: Pools, totals: Totals) -> Values:
        curve = roc_of_totals(pools.controls.by_piece(totals.controls), pools.cases.by_piece(totals.cases))
        masses = pools.controls.by_node(totals.controls), pools.cases.by_node(totals.cases)
        return {"roc": curve} | self._densities(block, *masses)

    def _densities(self, block: Block, controls: Floats, cases: Floats) -> Values:
        return {
            "density_cases": (self._kernel @ (cases / block.cases)).clip(0),
            "density_controls": (self._kernel @ (controls / block.controls)).clip(0),
        }


def measure_discrimination(
    cohort: Cohort,
    ordering: Ordering,
    scale: tuple[float, float],
    most_pools: int | None,
    metrics: Callable[[Block, Counts, Roc, Floats], Values],
) -> Estimates:
    """The three curves, and whatever `metrics` makes of a block, its counts by marker, the ROC curve and its area."""
    discrimination = Discrimination(ordering, cohort, scale)
    pools = Pools(ordering, cohort, discrimination.nodes, most_pools, by_risk=False) if most_pools else None

    def estimator(block: Block) -> Values:
        arranged = ordering.arrange(block.counts)
        values, _ = discrimination(block, arranged)
        values |= metrics(block, arranged, discrimination.roc, values.pop("area"))
        return values | (as_pooled(discrimination.pooled(block, pools, pools.totals(block))) if pools else {})

    return Estimates.split(cohort.measure(estimator), discrimination.axes, pools)


def measure_area(cohort: Cohort, marker: Floats) -> Floats:
    ordering = Ordering(marker)
    roc = Roc(ordering, cohort)
    return cohort.measure(lambda block: {"area": roc(block, ordering.arrange(block.counts))[0]})["area"]
