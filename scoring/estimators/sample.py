"""The subjects, and their bootstrap resamples as counts. This is the one place that knows the study design."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.arrays import Floats
from scoring.estimators.compiled import compiled, in_parallel

Counts = NDArray[np.uint8]  # subjects x resamples
Values = dict[str, Floats]  # by the key of a metric or a curve

BLOCK = 64  # resamples worked at once: a subject's counts fill one cache line
KEPT_BYTES = 800_000_000  # blocks beyond this are drawn again when needed


class Resamples(NamedTuple):
    """One block of them."""

    number: int
    counts: Counts
    total: Floats  # of each resample. Means divide by this, and never by the number of subjects


class Sample:
    """Resample 0 is the sample itself. The others depend only on the seed and the number of subjects."""

    def __init__(self, ids: pd.DataFrame, replicates: int, seed: int) -> None:
        self.ids = ids
        self.replicates = replicates
        self.seed = seed
        self.blocks = range(replicates // BLOCK + 1)
        self._kept: dict[int, Resamples] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def block(self, number: int) -> Resamples:
        if number in self._kept:
            return self._kept[number]
        counts = _draw(len(self), np.uint64(self.seed), number * BLOCK)
        resamples = Resamples(number, counts, _totals(counts))
        if (number + 1) * counts.nbytes <= KEPT_BYTES:
            self._kept[number] = resamples
        return resamples

    def measure(self, estimator: Callable[[Resamples], Values]) -> Values:
        """The estimator's values in the sample (first on the last axis) and then in each resample."""
        parts = in_parallel(lambda number: estimator(self.block(number)), self.blocks)
        width = self.replicates + 1
        return {key: np.concatenate([part[key] for part in parts], axis=-1)[..., :width] for key in parts[0]}


@compiled
def _totals(counts: Counts) -> Floats:
    totals = np.zeros(BLOCK, np.int32)
    for i in range(len(counts)):
        for b in range(BLOCK):
            totals[b] += counts[i, b]
    return totals.astype(np.float64)


@compiled
def _mix(state: np.uint64) -> np.uint64:
    """SplitMix64. NumPy does not promise stable streams, and a release must verify years later."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@compiled
def _draw(subjects: int, seed: np.uint64, first: int) -> Counts:
    step = np.uint64(0x9E3779B97F4A7C15)
    drawn = np.zeros((BLOCK, subjects), np.uint8)
    for b in range(BLOCK):
        if first + b == 0:
            drawn[b] = 1
            continue
        state = _mix(_mix(seed + step) + np.uint64(first + b))
        for _ in range(subjects):
            state += step
            # 40 random bits times up to 2**24 subjects fit in 64 bits.
            drawn[b, ((_mix(state) >> np.uint64(24)) * np.uint64(subjects)) >> np.uint64(40)] += 1
    counts = np.empty((subjects, BLOCK), np.uint8)
    for start in range(0, subjects, 256):  # in tiles, to stay in the cache
        for b in range(BLOCK):
            for i in range(start, min(start + 256, subjects)):
                counts[i, b] = drawn[b, i]
    return counts
