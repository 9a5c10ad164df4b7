"""What any marker can be judged on, whatever its scale: the ROC curve and the two densities."""

import numpy as np

from scoring.data import Floats, Integers
from scoring.engine.cohort import Block, Cohort, Values
from scoring.engine.density import Density
from scoring.engine.nodes import Masses, Nodes
from scoring.engine.ordering import Ordering
from scoring.engine.pools import Pools
from scoring.engine.resamples import Counts
from scoring.engine.roc import FALSE_POSITIVE_RATES, Roc, roc_of_totals
from scoring.report import POOLED, Axis

NO_CUTS = np.zeros(0, np.int64)
NO_EDGES = np.zeros(0)


class Discrimination:
    def __init__(
        self,
        ordering: Ordering,
        cohort: Cohort,
        scale: tuple[float, float],
        public: bool,
        cuts: Integers = NO_CUTS,
        edges: Floats = NO_EDGES,
    ) -> None:
        """Other curves' needs: `cuts` of the ranking that they sum up to, and `edges` that keep bins narrow.

        Only a `public` report has pools, and each curve's twin from them.
        """
        smaller = min(cohort.outcomes.is_case.sum(), cohort.outcomes.is_control.sum())
        density = Density(ordering, int(smaller), scale)
        at_cuts = ordering.sorted[cuts[cuts < len(cohort)]]
        self.roc = Roc(ordering, cohort)
        self.nodes = Nodes(ordering, cohort, np.concatenate([density.edges, edges, at_cuts]))
        self.pools = Pools(self.nodes, cuts) if public else None
        self._kernel = density.kernel(self.nodes.at)
        grids = {"roc": FALSE_POSITIVE_RATES, "density_cases": density.grid, "density_controls": density.grid}
        self.axes = {key: Axis(x) for key, x in grids.items()}
        self.axes |= {key + POOLED: Axis(x) for key, x in grids.items() if public}

    def __call__(self, block: Block, arranged: Counts) -> tuple[Values, Masses]:
        """The values, and the nodes' masses for other estimators to use."""
        masses, pools = self.nodes.masses(arranged, block.weights.ipc), self.pools
        area, curve = self.roc(block, arranged)
        values = {"area": area, "roc": curve}
        if pools:
            values["roc" + POOLED] = roc_of_totals(pools.totals(masses.controls), pools.totals(masses.cases))
        for key, weight, total in (
            ("density_cases", masses.cases, block.cases),
            ("density_controls", masses.controls, block.controls),
        ):
            values[key] = (self._kernel @ weight).clip(0) / total
            if pools:
                values[key + POOLED] = (self._kernel @ pools.blur(weight, masses.subjects)).clip(0) / total
        return values, masses
