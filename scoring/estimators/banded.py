"""A smoother's matrix, in which each point of a grid weighs only the nodes near it."""

import numpy as np

from scoring.arrays import Floats

STRIP = 16  # points that are multiplied together


class Banded:
    """Points x nodes, or a stack of such. Products skip the zeros on both sides, which are about half of it."""

    def __init__(self, matrix: Floats) -> None:
        self._strips = []
        for first in range(0, matrix.shape[-2], STRIP):
            strip = matrix[..., first : first + STRIP, :]
            used = np.flatnonzero(strip.reshape(-1, strip.shape[-1]).any(axis=0))
            nodes = slice(used[0], used[-1] + 1) if len(used) else slice(0, 1)
            self._strips.append((strip[..., nodes].copy(), nodes))

    def __matmul__(self, masses: Floats) -> Floats:
        products = [
            (strip.reshape(-1, strip.shape[-1]) @ masses[nodes]).reshape(*strip.shape[:-1], -1)
            for strip, nodes in self._strips
        ]
        return np.concatenate(products, axis=-2)
