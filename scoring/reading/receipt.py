"""Sentences that tell a team what was read."""

from collections.abc import Collection

import numpy as np

from scoring.arrays import Floats
from scoring.reading.wording import pluralised


def summary(label: str, values: Floats) -> str:
    size = np.abs(values).max() or 1  # a sum of scores near the largest double would overflow
    mean = size * np.mean(values / size)
    return f"{label}: mean {mean:.4g}, from {values.min():.4g} to {values.max():.4g}."


def percent_signs(count: int, example: str) -> list[str]:
    return [f"Read {pluralised(count, 'value')} with a percent sign: {example}."] if count else []


def certainties(risks: Collection[Floats]) -> str:
    zeros, ones = (sum(int((values == bound).sum()) for values in risks) for bound in (0, 1))
    if not zeros and not ones:
        return "No risk is exactly 0 or 1."
    return (
        f"Found {pluralised(zeros, 'risk')} of exactly 0 and {ones:,} of exactly 1. These have no logit, "
        "so they distort the calibration slope. If they come from rounding, save more decimals."
    )
