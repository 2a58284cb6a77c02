"""Vectors of 32 numbers for kernels, held in registers.

Numba vectorises loops, but cannot keep a vector from one loop to the next or turn a comparison
into bits. These operations are portable LLVM, which maps them to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from maintainer.compiled import inlined

WIDTH = 32

Lanes = Any  # a vector, which exists only inside kernels
Operation = Callable[..., Any]

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_INDICES = ir.VectorType(_I32, WIDTH)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def _operation(typer: Operation) -> Operation:
    """Declare an operation. Given argument types, `typer` returns a signature and an emitter."""
    declared: Operation = intrinsic(typer)
    return declared


def _plain(emit: Operation) -> Operation:
    return lambda context, builder, signature, arguments: emit(builder, *arguments)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _pointer(
    context: Any, builder: Any, signature: Any, arguments: Any, length: int = WIDTH
) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    if context.enable_boundscheck:
        for place in (arguments[1], builder.add(arguments[1], _I64(length - 1))):
            cgutils.do_boundscheck(context, builder, place, array.nitems)
    vector = context.get_value_type(LanesType(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())


@_operation
def load(typing: Any, array: Any, start: Any) -> Any:
    """Read WIDTH numbers from a contiguous array, counting `start` as if it were flat."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=4)

    return LanesType(array.dtype)(array, types.int64), emit


@_operation
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=4)

    return types.void(array, types.int64, LanesType(array.dtype)), emit


@_operation
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Start fetching a number from memory, to be used soon."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _pointer(context, builder, signature, arguments, length=1)
        address = builder.bitcast(vector, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))

    return types.void(array, types.int64), emit


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _I32(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


@_operation
def repeated(typing: Any, value: Any) -> Any:
    return LanesType(value)(value), _plain(_repeat)


@_operation
def spread(typing: Any, array: Any, place: Any) -> Any:
    """Repeat one number of an array, counting `place` as `load` does."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _pointer(context, builder, signature, arguments, length=1)
        number = builder.bitcast(vector, context.get_value_type(array.dtype).as_pointer())
        return _repeat(builder, builder.load(number))

    return LanesType(array.dtype)(array, types.int64), emit


def _pairwise(emit: Operation) -> Operation:
    return _operation(lambda typing, a, b: (a(a, a), _plain(emit)))


plus = _pairwise(lambda builder, a, b: builder.fadd(a, b))
minus = _pairwise(lambda builder, a, b: builder.fsub(a, b))
times = _pairwise(lambda builder, a, b: builder.fmul(a, b))
# Where either is NaN, these two give the second.
larger = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
# The first where it is at most the second, and otherwise (as for NaN) 1.
within_or_one = _pairwise(
    lambda builder, a, b: builder.select(builder.fcmp_ordered("<=", a, b), a, a.type(1.0))
)


@_operation
def plus_square(typing: Any, total: Any, lanes: Any) -> Any:
    def emit(builder: Any, total: Any, a: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", a.type, a, a, total)

    return total(total, total), _plain(emit)


@_operation
def at_most(typing: Any, lanes: Any, limit: Any) -> Any:
    """Return a bit for each lane, set where the first vector is at most the second."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        compare = builder.fcmp_ordered if lanes.dtype in types.real_domain else builder.icmp_signed
        return builder.zext(builder.bitcast(compare("<=", a, b), _I32), _I64)

    return types.int64(lanes, lanes), _plain(emit)


@_operation
def shifted(typing: Any, lanes: Any) -> Any:
    """Move each number up a lane. The last drops out, and 0 comes in."""
    sources = _INDICES([WIDTH, *range(WIDTH - 1)])
    return lanes(lanes), _plain(lambda builder, a: builder.shuffle_vector(a, a.type(None), sources))


def _reduction(name: str) -> Operation:
    def emit(builder: Any, a: Any) -> Any:
        return _call(builder, f"llvm.vector.reduce.{name}.v{WIDTH}f32", ir.FloatType(), a)

    return _operation(lambda typing, lanes: (types.float32(lanes), _plain(emit)))


# These two pass over NaN, unless there is nothing else.
lowest = _reduction("fmin")
highest = _reduction("fmax")


@_operation
def lowest_lane(typing: Any, lanes: Any, bits: Any) -> Any:
    """Of the lanes in `bits`, return about the lowest. No number may be negative."""

    def emit(builder: Any, a: Any, bits: Any) -> Any:
        # Such floats sort as their bits do, and the last five bits make room for the lane.
        rough = builder.and_(builder.bitcast(a, _INDICES), _INDICES(-WIDTH))
        tagged = builder.or_(rough, _INDICES(list(range(WIDTH))))
        chosen = builder.bitcast(builder.trunc(bits, _I32), ir.VectorType(ir.IntType(1), WIDTH))
        rivals = builder.select(chosen, tagged, _INDICES(-1))
        least = _call(builder, f"llvm.vector.reduce.umin.v{WIDTH}i32", _I32, rivals)
        return builder.zext(builder.and_(least, _I32(WIDTH - 1)), _I64)

    return types.int64(lanes, types.int64), _plain(emit)


@_operation
def whole(typing: Any, number: Any) -> Any:
    """Return an int64. Given a bare constant, numba compiles a function once more for it."""
    return types.int64(types.int64), _plain(lambda builder, number: number)


@_operation
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), _plain(ir.IRBuilder.ctpop)


@_operation
def first_bit(typing: Any, bits: Any) -> Any:
    emit = _plain(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
    return types.int64(types.int64), emit


@inlined
def prefetch_row(table: Any, row: int) -> None:
    prefetch(table, row * table.shape[1])
    prefetch(table, (row + 1) * table.shape[1] - 1)
