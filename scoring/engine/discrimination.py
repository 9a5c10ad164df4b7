"""What any marker can be judged on, whatever its scale: the ROC curve and the two densities."""

import numpy as np

from scoring.data import Floats, Integers
from scoring.engine.cohort import Block, Cohort, Values
from scoring.engine.density import Density
from scoring.engine.nodes import Masses, Nodes
from scoring.engine.ordering import Ordering
from scoring.engine.pools import NO_CUTS, Pools, Totals
from scoring.engine.resamples import Counts
from scoring.engine.roc import FALSE_POSITIVE_RATES, Roc, roc_of_totals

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
        smaller = min(cohort.outcomes.is_case.sum(), cohort.outcomes.is_control.sum())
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
