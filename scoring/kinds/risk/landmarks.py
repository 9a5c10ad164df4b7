"""Predictions made at one time, for an analysis that starts at a later landmark."""

import numpy as np

from scoring.arrays import Floats
from scoring.kinds.survival.horizons import later_by


def conditional_risks(risks: dict[float, Floats], delay: float) -> dict[float, Floats]:
    """By horizon h from the landmark L: (F(L + h) − F(L)) / (1 − F(L)). Empty unless F(L) is given.

    Those with a competing event before L stay in the denominator, since no entry predicts these. A risk that
    falls gives 0.
    """
    if delay not in risks:
        return {}
    before = risks[delay]
    return {
        later_by(years, -delay): np.divide(
            (risk - before).clip(0), 1 - before, out=np.ones(len(risk)), where=before < 1
        )
        for years, risk in risks.items()
        if years > delay
    }
