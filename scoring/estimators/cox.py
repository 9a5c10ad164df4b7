"""Cox models, through lifelines."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Booleans, Floats
from scoring.refusal import Refusal

PRECISELY = {"precision": 1e-10, "r_precision": 1e-14, "step_size": 1.0}


@dataclass(frozen=True)
class CoxModel:
    coefficients: Floats
    variance: Floats
    log_likelihood: float


def fit_cox(time: Floats, happened: Booleans, design: Floats) -> CoxModel:
    """Efron's method for ties. `design` is subjects x covariates."""
    # lifelines takes seconds to import, and most reports need no Cox model.
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceError

    # Only the risk sets matter, and lifelines is far quicker with few distinct times.
    step = np.searchsorted(np.unique(time[happened]), time, "right") + 1
    frame = pd.DataFrame(design).add_prefix("z").assign(time=step, happened=happened)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they quote the data, which must stay out of logs
            model = CoxPHFitter().fit(frame, "time", "happened", batch_mode=True, fit_options=PRECISELY)
    except (ConvergenceError, ZeroDivisionError):
        raise Refusal(
            "The Cox model cannot be fitted: a covariate is constant, repeats another, or has too few events."
        ) from None
    return CoxModel(np.asarray(model.params_), np.asarray(model.variance_matrix_), model.log_likelihood_)
