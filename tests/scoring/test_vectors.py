"""Compiled, each operation on vectors does what its Python body does."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from scoring.estimators.banded import Banded
from scoring.estimators.compiled import compiled
from scoring.estimators.threads import one_blas_thread
from scoring.estimators.vectors import (
    BLOCK,
    CACHE_LINE,
    add_to,
    first_above,
    load,
    load_ahead,
    store,
    zero_table,
    zeros,
)


def arithmetic(drawn, weight, values, rows):
    counted, sums, total = zero_table(1, weight), zero_table(3, values), zeros(values)
    for k in range(len(rows)):
        count = load(drawn, k) * weight[k]
        add_to(counted, 0, count)
        total += count * load_ahead(values, rows, k)
    store(sums, 0, total)
    store(sums, 1, (total - load(values, 0)) / load(counted, 0) + 0.5)
    store(sums, 2, load(counted, 0))
    return counted, sums


def first(table):
    return first_above(load(table, 0), load(table, 1))


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
def test_arithmetic(dtype):
    random = np.random.default_rng(0)
    drawn = random.integers(0, 256, (40, BLOCK), np.uint8)  # from 128 on, a signed byte would be negative
    arguments = drawn, random.uniform(1, 9, 40).astype(dtype), random.normal(size=(7, BLOCK)), random.integers(0, 7, 40)
    for found, expected in zip(compiled(arithmetic)(*arguments), arithmetic(*arguments), strict=True):
        assert found.dtype == expected.dtype
        assert found.ctypes.data % CACHE_LINE == 0
        np.testing.assert_allclose(found, expected, rtol=1e-11)


@pytest.mark.parametrize("place", [0, 7, 8, BLOCK - 1, BLOCK])
def test_the_first_resample_above_a_limit(place):
    table = np.ones((2, BLOCK))
    table[0, place:], table[0, : place // 2] = 2, np.nan
    assert compiled(first)(table) == first(table) == place


def test_a_banded_product_is_the_plain_one():
    random, (point, node) = np.random.default_rng(0), np.indices((70, 90))
    matrix = random.normal(size=(3, 70, 90)) * (np.abs(point - node) < 5) * (point // 16 != 2)
    masses = random.normal(size=(90, BLOCK))
    np.testing.assert_allclose(Banded(matrix) @ masses, matrix @ masses, atol=1e-13)


def test_blas_keeps_to_one_thread_until_the_last_user_leaves():
    def threads():
        return next(each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"])

    with threadpool_limits(2):
        with one_blas_thread:
            with one_blas_thread:
                assert threads() == 1
            assert threads() == 1
        assert threads() == 2
