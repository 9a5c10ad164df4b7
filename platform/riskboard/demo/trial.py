"""A synthetic trial with two tasks, an external cohort and a benchmark."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from riskboard.demo.files import Example

# Each team's share of the image signal in the trial, and in the other hospital's images.
TEAMS = {
    "Imaginary Imaging Lab": (0.9, 0.55),
    "Hypothetical Health AI": (0.8, 0.8),
    "Made-Up Mammography": (0.65, 0.6),
    "Pretend Pixels": (0.4, 0.35),
}


def examples() -> dict[str, Example]:
    """By round. The two tasks have the same patients."""
    validation, final, external = _patients("V", 150, seed=1), _patients("F", 400, seed=2), _patients("X", 300, seed=3)
    improved = {"Made-Up Mammography": (0.85, 0), "Pretend Pixels": (0.95, 0)}
    return {
        "validation": _prognosis(validation, TEAMS),
        "final": _prognosis(final, TEAMS),
        "external": _prognosis(external, TEAMS, site=1),
        "benchmark": Example(pd.DataFrame(), _prognosis(final, improved).uploads),
        "response-validation": _response(validation),
        "response-final": _response(final),
    }


def _patients(prefix: str, n: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    image, stage = random.normal(size=n), random.integers(1, 4, n)
    relapse = random.exponential(60 / np.exp(0.8 * image + 0.3 * (stage - 2)))
    leaving = random.uniform(18, 84, n)
    return pd.DataFrame(
        {
            "id": [f"{prefix}{number:04d}" for number in range(1, n + 1)],
            "time": np.minimum(relapse, leaving).round(1),
            "event": (relapse <= leaving).astype(int),
            "outcome": (random.random(n) < expit(-0.8 - 1.2 * image)).astype(int),
            "stage": stage,
            "image": image,
        }
    )


def _seen(patients: pd.DataFrame, share: float) -> pd.Series:
    noise = np.random.default_rng(round(100 * share)).normal(size=len(patients))
    seen: pd.Series = share * (share * patients["image"] + np.sqrt(1 - share**2) * noise)
    return seen


def _prognosis(patients: pd.DataFrame, teams: Mapping[str, tuple[float, float]], site: int = 0) -> Example:
    ids = patients[["id"]]
    uploads = [(team, ids.assign(score=_seen(patients, shares[site]).round(4))) for team, shares in teams.items()]
    return Example(
        patients[["id", "time", "event", "stage"]], uploads, {"Stage only": ids.assign(score=patients["stage"])}
    )


def _response(patients: pd.DataFrame) -> Example:
    risks = {team: expit(-0.8 - 1.2 * _seen(patients, shares[0])).round(5) for team, shares in TEAMS.items()}
    return Example(
        patients[["id", "outcome", "stage"]],
        [(team, patients[["id"]].assign(risk=risk)) for team, risk in risks.items()],
    )
