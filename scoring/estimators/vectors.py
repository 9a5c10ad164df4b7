"""Vectors for compiled loops: one value for each resample of a block, kept in the processor's SIMD registers.

A vector adds, subtracts, multiplies and divides like a NumPy array of BLOCK values, with NumPy's result types. Each
function here is defined by its Python body, which runs with NUMBA_DISABLE_JIT=1. Below it stands the same for LLVM.

Left to itself, Numba keeps such sums in memory and checks for overlapping arrays at every subject, which takes
several times as long. Like Numba's own indexing, `load` and `store` check no bounds: a table is rows x BLOCK.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from scoring.estimators.compiled import compiled_helper

BLOCK = 64  # resamples worked at once: a subject's counts fill one cache line
CACHE_LINE = 64  # bytes
AHEAD = 12  # rows

Vector = NDArray[Any]
Table = NDArray[Any]


@compiled_helper
def empty_table(rows: int, like: NDArray[Any]) -> Table:
    """Of the type of `like`. Rows start where cache lines do, so that none is fetched in halves."""
    memory = np.empty(rows * BLOCK + CACHE_LINE, like.dtype)
    first = (CACHE_LINE - np.int64(memory.ctypes.data) % CACHE_LINE) // memory.itemsize
    return memory[first : first + rows * BLOCK].reshape(rows, BLOCK)


@compiled_helper
def zero_table(rows: int, like: NDArray[Any]) -> Table:
    table = empty_table(rows, like)
    for row in range(rows):
        store(table, row, zeros(like))
    return table


@compiled_helper
def add_to(table: Table, row: int, vector: Vector) -> None:
    store(table, row, load(table, row) + vector)


@compiled_helper
def any_above(vector: Vector, limit: Vector) -> bool:
    return first_above(vector, limit) < BLOCK


@compiled_helper
def load_ahead(table: Table, rows: NDArray[Any], k: int) -> Vector:
    """The row rows[k], in a loop over k. Rows in no order would each keep the processor waiting for memory."""
    prefetch(table, rows[min(k + AHEAD, len(rows) - 1)])
    return load(table, rows[k])


def load(table: Table, row: int) -> Vector:
    return np.array(table[row])


def store(table: Table, row: int, vector: Vector) -> None:
    table[row] = vector


def prefetch(table: Table, row: int) -> None:
    """Starts to bring a row into the cache. It changes nothing, and the row need not exist."""


def zeros(like: NDArray[Any]) -> Vector:
    return np.zeros(BLOCK, like.dtype)


def first_above(vector: Vector, limit: Vector) -> int:
    """The first resample in which the vector is above the limit, or BLOCK if there is none. Both are of floats."""
    return int(np.argmax(np.append(vector > limit, True)))


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), BLOCK))


def _is_table(table: Any) -> bool:
    return isinstance(table, types.Array) and table.ndim == 2 and table.layout == "C"


type_callable(load)(lambda _: lambda table, row: VectorType(table.dtype) if _is_table(table) else None)
type_callable(store)(lambda _: lambda table, row, vector: types.none if _is_table(table) else None)
type_callable(prefetch)(lambda _: lambda table, row: types.none if _is_table(table) else None)
type_callable(zeros)(lambda _: lambda like: VectorType(like.dtype))
type_callable(first_above)(lambda _: lambda vector, limit: types.int64)


def _in_llvm(function: Callable[..., Any], *argument_types: Any) -> Callable[[Callable[..., Any]], None]:
    return cast(Callable[..., None], lower_builtin(function, *argument_types))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the row that the first two arguments name."""
    table, row = signature.args[:2]
    data = context.make_array(table)(context, builder, arguments[0]).data
    rows = builder.bitcast(data, context.get_value_type(VectorType(table.dtype)).as_pointer())
    return builder.gep(rows, [context.cast(builder, arguments[1], row, types.intp)])


def _as_vector(context: Any, builder: Any, value: Any, given: Any, dtype: Any) -> Any:
    """A number is repeated, and a vector is widened."""
    wanted = context.get_value_type(VectorType(dtype))
    if not isinstance(given, VectorType):
        first = builder.insert_element(wanted(None), context.cast(builder, value, given, dtype), cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, BLOCK)(None))
    if given.dtype == dtype:
        return value
    if isinstance(dtype, types.Float):
        return (builder.sitofp if given.dtype.signed else builder.uitofp)(value, wanted)
    return (builder.sext if given.dtype.signed else builder.zext)(value, wanted)


@_in_llvm(load, types.Array, types.Integer)
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=1)


@_in_llvm(store, types.Array, types.Integer, VectorType)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = _as_vector(context, builder, arguments[2], signature.args[2], signature.args[0].dtype)
    builder.store(vector, _address(context, builder, signature, arguments), align=1)
    return context.get_dummy_value()


@_in_llvm(prefetch, types.Array, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
    options = [cgutils.int32_t(value) for value in (0, 3, 1)]  # to read; into the nearest cache; data
    form = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(option.type for option in options)])
    function = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
    for offset in range(0, BLOCK * signature.args[0].dtype.bitwidth // 8, CACHE_LINE):
        builder.call(function, [builder.gep(start, [cgutils.intp_t(offset)]), *options])
    return context.get_dummy_value()


@_in_llvm(zeros, types.Array)
def _zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.get_constant_null(signature.return_type)


@_in_llvm(first_above, VectorType, VectorType)
def _first_above(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(BLOCK))
    return builder.cttz(bits, cgutils.false_bit)


def _define(operations: list[Any], on_floats: str, on_integers: str | None) -> None:
    def result_type(first: Any, second: Any) -> VectorType | None:
        if not (isinstance(first, VectorType) and isinstance(second, VectorType | types.Number)):
            return None
        dtypes = [as_dtype(types.unliteral(getattr(each, "dtype", each))) for each in (first, second)]
        return VectorType(from_dtype(np.result_type(*dtypes)) if on_integers else types.float64)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        dtype = signature.return_type.dtype
        both = [_as_vector(context, builder, *each, dtype) for each in zip(arguments, signature.args, strict=True)]
        if isinstance(dtype, types.Float):
            return getattr(builder, on_floats)(*both, flags=["contract"])  # a product and a sum may be one step
        return getattr(builder, str(on_integers))(*both)

    for operation in operations:
        type_callable(operation)(lambda _: result_type)
        lower_builtin(operation, VectorType, types.Any)(lower)


_define([operator.add, operator.iadd], "fadd", "add")
_define([operator.sub], "fsub", "sub")
_define([operator.mul], "fmul", "mul")
_define([operator.truediv], "fdiv", None)
