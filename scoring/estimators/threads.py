"""Runs blocks of resamples on all cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Value = TypeVar("Value")

MOST_THREADS = 8


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


class _OneBlasThread(ContextDecorator):
    """BLAS's own threads would change the last digits. They also spin for long after a product, which takes a core.

    The limit is the whole process's, so it is lifted only when the last user leaves.
    """

    def __init__(self) -> None:
        self._users, self._changing = 0, threading.Lock()

    def __enter__(self) -> None:
        with self._changing:
            if not self._users:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._changing:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()


def thread_count() -> int:
    return int(os.environ.get("RISKBOARD_THREADS") or min(os.cpu_count() or 1, MOST_THREADS))


def in_parallel(work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """Each item is worked by one thread alone, so the number of threads changes no digit."""

    def quietly(item: Item) -> Value:
        with np.errstate(all="ignore"):  # NaN marks a value that does not exist
            return work(item)

    with one_blas_thread, ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(quietly, items))


def side_by_side(first: Callable[[], Item], second: Callable[[], Value]) -> tuple[Item, Value]:
    """While one does what cannot be shared out, the other has the idle cores."""
    with ThreadPoolExecutor(min(thread_count(), 2)) as pool:
        one, other = pool.submit(first), pool.submit(second)
        return one.result(), other.result()
