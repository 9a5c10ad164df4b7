"""What any marker can be judged on, whatever its scale: the ROC curve, precision and recall, and the two densities."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.estimators.cohort import Block, Cohort
from scoring.estimators.density import Density
from scoring.estimators.estimates import Estimates, as_pooled
from scoring.estimators.nodes import NodeMasses, Nodes
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import NO_CUTS, Pools, Shares, Totals
from scoring.estimators.roc import FALSE_POSITIVE_RATES, NO_SENSITIVITIES, Roc, RocCurve
from scoring.estimators.sample import Counts, Values

Metrics = Callable[[Block, Counts, RocCurve], Values]  # of a block, its counts in the marker's order and its ROC curve

NO_EDGES = np.zeros(0)
RECALLS = np.arange(1, 101) / 100


class MarkerCurves:
    """The curves' grids, and the nodes that they are summed over."""

    def __init__(
        self,
        ordering: Ordering,
        cohort: Cohort,
        scale: tuple[float, float],
        recalls: Floats = NO_SENSITIVITIES,
        cuts: Integers = NO_CUTS,
        edges: Floats = NO_EDGES,
    ) -> None:
        """Other curves' needs: `cuts` of the ranking that they sum up to, and `edges` that keep bins narrow."""
        density = Density(ordering, int(min(cohort.is_case.sum(), cohort.is_control.sum())), scale)
        at_cuts = ordering.sorted[cuts[cuts < len(cohort)]]
        self.nodes = Nodes(ordering, np.concatenate([density.edges, edges, at_cuts]))
        self.kernel = density.kernel(self.nodes.at)
        self.recalls = recalls
        self.axes = {"roc": FALSE_POSITIVE_RATES, "density_cases": density.grid, "density_controls": density.grid}
        if len(recalls):
            self.axes["precision_recall"] = recalls

    def __call__(self, block: Block, roc: RocCurve, controls: Floats, cases: Floats) -> Values:
        """From the nodes' masses."""
        return self.from_sums(block, roc, self.kernel @ controls, self.kernel @ cases)

    def from_sums(self, block: Block, roc: RocCurve, of_controls: Floats, of_cases: Floats) -> Values:
        curves = {
            "roc": roc.sensitivity,
            "density_cases": (of_cases / block.cases).clip(0),
            "density_controls": (of_controls / block.controls).clip(0),
        }
        if len(self.recalls):
            found = self.recalls[:, None] * block.cases
            curves["precision_recall"] = found / (found + roc.false_positive_rate * block.controls)
        return curves


class PooledMarkerCurves:
    def __init__(self, curves: MarkerCurves, roc: Roc, shares: Shares) -> None:
        self._curves, self._roc, self._shares = curves, roc, shares
        self._of_controls, self._of_cases = (curves.kernel @ each.of_nodes for each in (shares.controls, shares.cases))

    def __call__(self, block: Block, totals: Totals) -> Values:
        shares = self._shares
        roc = self._roc.of_totals(shares.controls.by_piece(totals.controls), shares.cases.by_piece(totals.cases))
        return self._curves.from_sums(block, roc, self._of_controls @ totals.controls, self._of_cases @ totals.cases)


def measure_discrimination(
    cohort: Cohort,
    ordering: Ordering,
    scale: tuple[float, float],
    most_pools: int | None,
    metrics: Metrics,
    recalls: Floats = NO_SENSITIVITIES,
) -> Estimates:
    """The curves, and the `metrics`. With `recalls` there is a precision–recall curve too."""
    roc, curves = Roc(ordering, cohort, recalls), MarkerCurves(ordering, cohort, scale, recalls)
    node_masses = NodeMasses(curves.nodes, ordering, cohort)
    pools, imputed = Pools(ordering, cohort, most_pools) if most_pools else None, curves
    if pools:
        imputed = MarkerCurves(pools.ordering, cohort, scale, recalls) if ordering.is_weighted else curves
        pooled = PooledMarkerCurves(imputed, roc, Shares(pools, imputed.nodes, by_risk=False))

    def estimator(block: Block) -> Values:
        arranged = ordering.arrange(block.counts)
        traced, masses = roc(block, arranged), node_masses(arranged, block.weights.ipc)
        values = curves(block, traced, masses.controls, masses.cases) | metrics(block, arranged, traced)
        return values | (as_pooled(pooled(block, pools.totals(block))) if pools else {})

    return Estimates.split(cohort.measure(estimator), curves.axes, pools, imputed.axes)


def measure_area(cohort: Cohort, ordering: Ordering) -> Floats:
    roc = Roc(ordering, cohort)
    return cohort.measure(lambda block: {"area": roc(block, ordering.arrange(block.counts)).area})["area"]
