"""Synthetic cohorts of many shapes, so that no one shape is tuned for."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from tests.cohorts import cohort, with_horizons

SCREENING = 72_076


def screening(n: int = SCREENING, seed: int = 11, **changes: float) -> pd.DataFrame:
    """About 2% risk, competing deaths, times tied by the day, and risks at five horizons."""
    settings = {"rate": 0.003, "censoring": 0.04, "competing": 0.007} | changes
    frame: pd.DataFrame = with_horizons(cohort(n, seed, decimals=9, **settings))
    frame["time"] = ((frame["time"] * 365.25).round() / 365.25).round(6)
    return frame.round({name: 8 for name in frame if str(name).startswith("risk")})


def untied(frame: pd.DataFrame) -> pd.DataFrame:
    within_the_day = np.random.default_rng(0).random(len(frame)) / 365.25
    return frame.assign(time=(frame["time"] + within_the_day).round(10))


SHAPES: dict[str, Callable[[], pd.DataFrame]] = {
    "72,076 subjects": screening,
    "300 subjects": lambda: screening(300, rate=0.03),
    "720,760 subjects": lambda: screening(10 * SCREENING),
    "untied times": lambda: untied(screening()),
    "50% event rate": lambda: screening(rate=0.135),
    "both": lambda: untied(screening(rate=0.135)),
    "heavy censoring": lambda: screening(censoring=0.4),
    "risks rounded to 0.01": lambda: screening().round({f"risk_{years}": 2 for years in range(1, 6)}),
}
