"""Synthetic breasts for a detection challenge."""

import numpy as np
import pandas as pd

from riskboard.demo.files import Example
from riskboard.demo.screening import TEAMS

VENDORS = ("Vendor A", "Vendor B", "Vendor C", "Vendor D")
SEPARATIONS = (2.3, 2.1, 1.9, 1.6, 1.3, 0.8)


def example(groups: int, breasts_per_group: int, digits: int, seed: int) -> Example:
    random, exams = np.random.default_rng(seed), groups * breasts_per_group // 2
    numbers = np.sort(random.choice(10**digits, exams, replace=False))
    with_cancer = random.permutation(exams) < 0.55 * exams
    side = random.integers(2, size=exams)
    truth = pd.DataFrame(
        {
            "exam": np.repeat([f"{number:0{digits}d}" for number in numbers], 2),
            "laterality": ["l", "r"] * exams,
            "cancer": (np.repeat(with_cancer, 2) & (np.repeat(side, 2) == np.tile([0, 1], exams))).astype(int),
            "group": np.repeat(random.permutation(exams) % groups + 1, 2),
            "vendor": np.repeat(random.choice(VENDORS, exams), 2),
        }
    )
    difficulty = random.normal(size=len(truth))

    def likelihoods(separation: float) -> pd.DataFrame:
        evidence = separation * (truth["cancer"] - 0.6) + 0.7 * difficulty + 0.7 * random.normal(size=len(truth))
        return truth[["exam", "laterality"]].assign(likelihood=(100 / (1 + np.exp(-evidence))).round(1))

    uploads = [(team, likelihoods(separation)) for team, separation in zip(TEAMS, SEPARATIONS, strict=False)]
    return Example(truth, uploads, sample=likelihoods(2.6))
