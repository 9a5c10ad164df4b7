"""What any marker can be judged on, whatever its scale: the ROC curve and the two densities."""

import numpy as np

from scoring.data import Floats
from scoring.engine.cohort import Block, Cohort, Values
from scoring.engine.density import Density, effective_subjects
from scoring.engine.nodes import Nodes
from scoring.engine.ordering import Ordering
from scoring.engine.roc import FALSE_POSITIVE_RATES, Roc
from scoring.report import Axis


class Discrimination:
    def __init__(
        self, ordering: Ordering, cohort: Cohort, scale: tuple[float, float], edges: Floats | None = None
    ) -> None:
        """`edges` are further bounds that the nodes' bins must respect."""
        smaller = min(cohort.outcomes.is_case.sum(), cohort.outcomes.is_control.sum())
        density = Density(ordering, int(smaller), scale)
        self.roc = Roc(ordering, cohort)
        self.nodes = Nodes(ordering, cohort, np.append(density.edges, [] if edges is None else edges))
        self._kernel = density.kernel(self.nodes.at)
        support = effective_subjects(self._kernel, self.nodes.subjects)
        densities = Axis(density.grid, ordering.below(density.grid), support)
        self.axes = {
            "roc": Axis(FALSE_POSITIVE_RATES, self.roc.subjects_above()),
            "density_cases": densities,
            "density_controls": densities,
        }

    def __call__(self, block: Block, controls: Floats, cases: Floats) -> Values:
        area, curve = self.roc(block)
        return {
            "area": area,
            "roc": curve,
            "density_cases": (self._kernel @ cases).clip(0) / block.cases,
            "density_controls": (self._kernel @ controls).clip(0) / block.controls,
        }
