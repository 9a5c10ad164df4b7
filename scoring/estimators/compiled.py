"""Compiles the inner loops, and runs blocks of resamples on all cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Value = TypeVar("Value")

MOST_THREADS = 8


def compiled(function: Function) -> Function:
    # Plain threads and no Numba thread pool, which would not survive a worker's fork.
    loop = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written to, so each process compiles for itself
        loop.enable_caching()
    return cast(Function, loop)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def in_parallel(work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """Each item is worked by one thread alone, so the number of threads changes no digit."""

    def quietly(item: Item) -> Value:
        with np.errstate(all="ignore"):  # NaN marks a value that does not exist
            return work(item)

    threads = int(os.environ.get("RISKBOARD_THREADS") or min(os.cpu_count() or 1, MOST_THREADS))
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(quietly, items))
