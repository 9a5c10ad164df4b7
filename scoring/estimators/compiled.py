"""Compiles the inner loops."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: object) -> Function:
    # Plain threads and no Numba thread pool, which would not survive a worker's fork.
    loop = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # Where no folder can be written to, each process compiles for itself. With NUMBA_DISABLE_JIT, none does.
    with suppress(RuntimeError, AttributeError):
        loop.enable_caching()
    return cast(Function, loop)


def compiled_in_any_order(function: Function) -> Function:
    """Its sums may be regrouped, and so take several terms at a time."""
    return compiled(function, fastmath={"reassoc", "contract"})


def compiled_helper(function: Function) -> Function:
    """It is compiled into the loops that call it."""
    return cast(Function, register_jitable(function))
