"""The subjects, and their bootstrap resamples as counts. This is the one place that knows the study design."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.arrays import Booleans, Floats, Integers
from scoring.estimators.compiled import compiled
from scoring.estimators.threads import in_parallel
from scoring.estimators.vectors import BLOCK, empty_table, load, load_ahead, store, zeros

Drawn = NDArray[np.uint8]  # subjects x resamples
Values = dict[str, Floats]  # by the key of a metric or a curve

KEPT_BYTES = 800_000_000  # blocks beyond this are drawn again when needed


class Counts(NamedTuple):
    """Subject i's count in resample b is drawn[i, b] × weight[i]. One table of floats would be eight times larger."""

    drawn: Drawn
    weight: NDArray[Any]  # of sampling. Without any they are whole ones, so that plain counting stays in integers

    def take(self, subjects: Integers) -> "Counts":
        return Counts(_rows(self.drawn, subjects), self.weight.take(subjects))


class Clusters(NamedTuple):
    """People with several rows."""

    of_row: Integers
    total: int  # how many are drawn. A subgroup's sample counts the other subgroups' too, and so shares their resamples


class Resamples(NamedTuple):
    """One block of them."""

    number: int
    counts: Counts
    total: Floats  # of each resample. Means divide by this, and never by the number of subjects


class Sample:
    """Resample 0 is the sample itself. The others depend only on the seed and on who is drawn: subjects or clusters."""

    def __init__(
        self,
        ids: pd.DataFrame,
        replicates: int,
        seed: int,
        weight: Floats | None = None,
        clusters: Clusters | None = None,
    ) -> None:
        self.ids = ids
        self.replicates = replicates
        self.seed = seed
        # The smallest becomes 1, and rounding removes the last trace of their scale.
        self.weight = None if weight is None else (weight / weight.min(initial=np.inf)).round(12)
        self.clusters = clusters
        self.weight_or_one = np.ones(len(ids), np.int32) if self.weight is None else self.weight
        self.blocks = range(replicates // BLOCK + 1)
        self._kept: dict[int, Resamples] = {}
        self._drawing = [threading.Lock() for _ in self.blocks]  # so that two estimators do not both draw one

    def __len__(self) -> int:
        return len(self.ids)

    def people(self, among: Booleans | None = None) -> int:
        """How many independent units these rows come from."""
        person = self.clusters.of_row if self.clusters else np.arange(len(self))
        return int(np.count_nonzero(np.bincount(person if among is None else person[among])))

    def block(self, number: int) -> Resamples:
        with self._drawing[number]:
            return self._kept.get(number) or self._draw_block(number)

    def _draw_block(self, number: int) -> Resamples:
        drawn = _draw(self.clusters.total if self.clusters else len(self), np.uint64(self.seed), number * BLOCK)
        counts = Counts(_rows(drawn, self.clusters.of_row) if self.clusters else drawn, self.weight_or_one)
        resamples = Resamples(number, counts, _totals(counts))
        if (number + 1) * counts.drawn.nbytes <= KEPT_BYTES:
            self._kept[number] = resamples
        return resamples

    def measure(self, estimator: Callable[[Resamples], Values]) -> Values:
        """The estimator's values in the sample (first on the last axis) and then in each resample."""
        parts = in_parallel(lambda number: estimator(self.block(number)), self.blocks)
        width = self.replicates + 1
        return {key: np.concatenate([part[key] for part in parts], axis=-1)[..., :width] for key in parts[0]}


def _rows(drawn: Drawn, subjects: Integers) -> Drawn:
    rows = empty_table(len(subjects), drawn)  # NumPy asks for huge pages and Numba does not: a large cohort needs them
    _copy_rows(drawn, subjects, rows)
    return rows


@compiled
def _copy_rows(drawn: Drawn, subjects: Integers, rows: Drawn) -> None:
    for k in range(len(subjects)):
        store(rows, k, load_ahead(drawn, subjects, k))


@compiled
def _totals(counts: Counts) -> Floats:
    drawn, weight = counts
    total, totals = zeros(weight), np.empty((1, BLOCK))
    for i in range(len(drawn)):
        total += load(drawn, i) * weight[i]
    store(totals, 0, total)
    return np.asarray(totals[0])


@compiled
def _mix(state: np.uint64) -> np.uint64:
    """SplitMix64. NumPy does not promise stable streams, and a release must verify years later."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


def _draw(subjects: int, seed: np.uint64, first: int) -> Drawn:
    by_resample = np.zeros((BLOCK, subjects), np.uint8)
    by_subject = empty_table(subjects, by_resample)
    _count_draws(seed, first, by_resample, by_subject)
    return by_subject


@compiled
def _count_draws(seed: np.uint64, first: int, drawn: NDArray[np.uint8], counts: Drawn) -> None:
    subjects, step = len(counts), np.uint64(0x9E3779B97F4A7C15)
    chosen = np.empty(subjects, np.uint32)
    for b in range(BLOCK):
        if first + b == 0:
            drawn[b] = 1
            continue
        state, counted = _mix(_mix(seed + step) + np.uint64(first + b)), drawn[b]
        for k in range(subjects):  # apart from the counting, so that the processor draws several at once
            state += step
            # 40 random bits times up to 2**24 subjects fit in 64 bits.
            chosen[k] = ((_mix(state) >> np.uint64(24)) * np.uint64(subjects)) >> np.uint64(40)
        for subject in chosen:
            counted[subject] += 1
    for start in range(0, subjects, 256):  # in tiles, to stay in the cache
        for b in range(BLOCK):
            tile, own = counts[start : start + 256, b], drawn[b, start : start + 256]
            for i in range(len(own)):
                tile[i] = own[i]
