"""Sentences that tell a team what was read."""

import numpy as np

from scoring.arrays import Floats
from scoring.reading.wording import counted


def summary(label: str, values: Floats) -> str:
    size = np.abs(values).max() or 1  # a sum of scores near the largest double would overflow
    mean = size * np.mean(values / size)
    return f"{label}: mean {mean:.4g}, from {values.min():.4g} to {values.max():.4g}."


def percent_signs(count: int, example: str) -> list[str]:
    return [f"Read {counted(count, 'value')} with a percent sign: {example}."] if count else []
