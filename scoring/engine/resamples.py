"""Bootstrap resamples as counts: how often each subject is drawn."""

import numpy as np
from numpy.typing import NDArray

from scoring.engine.compiled import compiled

Counts = NDArray[np.uint8]  # subjects x resamples

BLOCK = 64  # resamples worked at once: a subject's counts fill one cache line
KEPT_BYTES = 800_000_000  # blocks beyond this are drawn again when needed


class Resamples:
    """Resample 0 is the cohort itself. The others depend only on the seed and the number of subjects."""

    def __init__(self, subjects: int, replicates: int, seed: int) -> None:
        self.subjects = subjects
        self.replicates = replicates
        self.seed = seed
        self.blocks = range(replicates // BLOCK + 1)
        self._kept: dict[int, Counts] = {}

    def counts(self, block: int) -> Counts:
        if block in self._kept:
            return self._kept[block]
        counts = _draw(self.subjects, np.uint64(self.seed), block * BLOCK)
        if (block + 1) * counts.nbytes <= KEPT_BYTES:
            self._kept[block] = counts
        return counts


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
