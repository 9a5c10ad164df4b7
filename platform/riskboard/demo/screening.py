"""A synthetic screening cohort, and algorithms of differing quality and calibration."""

import numpy as np
import pandas as pd

from riskboard.demo.files import Example
from scoring.arrays import Floats

SUBJECTS = 72_076
INVASIVE, DCIS, DEATH = 1, 2, 3
YEARLY_HAZARD = 0.003
# Each team's share of the image signal, the factor on its risks, and how far it stretches them.
TEAMS = {
    "Imaginary Imaging Lab": (0.92, 1.03, 1.0),
    "Hypothetical Health AI": (0.95, 1.45, 1.25),
    "Made-Up Mammography": (0.90, 0.97, 0.95),
    "Pretend Pixels": (0.78, 0.70, 1.0),
    "Notional Networks": (0.70, 1.00, 1.7),
    "Fictional Foresight": (0.60, 1.15, 0.6),
    "Placeholder Predictions": (0.45, 1.02, 1.0),
    "Invented Insights": (0.25, 0.85, 1.4),
}


def example(prefix: str, seed: int, subjects: int = SUBJECTS) -> Example:
    random = np.random.default_rng(seed)
    age = random.uniform(50, 70, subjects)
    density = np.exp(random.normal(2.0 - 0.015 * (age - 60), 0.45))
    image = random.normal(size=subjects)
    by_age = 0.025 * (age - 60)
    hazard = YEARLY_HAZARD * np.exp(by_age + 0.75 * image + 0.5 * (np.log(density) - 2))
    truth = _follow(random, hazard, age)
    truth.insert(0, "id", [f"{prefix}{number:06d}" for number in range(1, subjects + 1)])
    truth["age"] = age.round(1)
    truth["density"] = np.where(random.random(subjects) < 0.03, np.nan, density.round(1))
    truth["deprivation"] = random.choice(["low", "middle", "high", ""], subjects, p=[0.33, 0.33, 0.3, 0.04])

    def predictor(share: float, stretch: float = 1) -> Floats:
        seen = share * image + np.sqrt(1 - share**2) * random.normal(size=subjects)
        return np.asarray(stretch * (by_age + 0.75 * share * seen))

    def risks(linear: Floats, factor: float = 1, horizons: range = range(1, 6)) -> pd.DataFrame:
        yearly = factor * 0.98 * hazard.mean() * np.exp(linear) / np.exp(linear).mean()
        return truth[["id"]].assign(**{f"risk_{t}": (1 - np.exp(-yearly * t)).round(7) for t in horizons})

    uploads = [(team, risks(predictor(share, stretch), factor)) for team, (share, factor, stretch) in TEAMS.items()]
    uploads += [
        ("Pretend Pixels", risks(predictor(0.85), horizons=range(1, 3))),
        ("Notional Networks", truth[["id"]].assign(score=(50 + 12 * predictor(0.8)).round(3))),
    ]
    return Example(truth, uploads, {"Age only": risks(0.025 * (age.round() - 60))}, sample=risks(predictor(0.98)))


def _follow(random: np.random.Generator, hazard: Floats, age: Floats) -> pd.DataFrame:
    n = len(age)
    cancer = random.exponential(1 / hazard)
    death = random.exponential(1 / (0.006 * np.exp(0.08 * (age - 60))))
    leaving = np.minimum(random.exponential(1 / (0.025 * np.exp(0.04 * (age - 60)))), random.uniform(4.5, 8, n))
    first = np.argmin([leaving, cancer, death], axis=0)
    event = np.choose(first, [0, np.where(random.random(n) < 0.8, INVASIVE, DCIS), DEATH])
    time = np.min([leaving, cancer, death], axis=0)
    stage = random.choice(["early", "advanced"], n, p=[0.7, 0.3])
    subtype = random.choice(["luminal", "her2", "triple_negative"], n, p=[0.72, 0.15, 0.13])
    return pd.DataFrame(
        {
            "time": np.ceil(time * 365.25).astype(int),
            "event": event,
            "primary": (random.random(n) > 0.025).astype(int),  # the others were recalled at the index examination
            "subtype": np.where(event == INVASIVE, subtype, ""),
            "stage": np.where(event == INVASIVE, stage, ""),
            "visible": ((first == 1) & (time < 2) & (random.random(n) < 0.3)).astype(int),
        }
    )
