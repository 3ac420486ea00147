"""A Numba type for one vector of 16-bit lanes, and its operations.

LLVM lowers it to AVX-512, AVX2, NEON or whatever else the processor has. In memory a vector is
one row of an array with LANES columns.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

from sudokulab.backends.handwritten.jit import inner

Vector = Any  # It exists only inside compiled code.

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

# One register. A vector of two would leave more lanes idle.
LANES = 32 if "+avx512bw" in _FEATURES else 16 if "+avx2" in _FEATURES else 8

_VECTOR = ir.VectorType(ir.IntType(16), LANES)
_ZEROS = ir.Constant(_VECTOR, [0] * LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, front_end_type: Any) -> None:
        super().__init__(manager, front_end_type, _VECTOR)


register_model(_VectorType)(_VectorModel)
_LANES = _VectorType()


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a part of the kernel. It allocates nothing, and leaves no call behind."""
    return inner(function, _nrt=False, forceinline=True)


def _operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of an IR builder and values into a function that compiled code can call."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(*_: Any) -> Any:
            return result(*arguments), lambda _c, builder, _s, values: emit(builder, *values)

        by_arity = [lambda _, a: typed(), lambda _, a, b: typed(), lambda _, a, b, c: typed()]
        return intrinsic(by_arity[len(arguments) - 1])

    return define


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]])


def _load(_: Any, array: Any, row: Any) -> Any:
    return _LANES(array, types.intp), lambda c, b, s, v: b.load(_row(c, b, s, v), align=2)


def _store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row(context, builder, signature, values), align=2)

    return types.void(array, types.intp, _LANES), emit


load, store = intrinsic(_load), intrinsic(_store)


@_operation(_LANES, types.uint16)
def splat(builder: Any, value: Any) -> Any:
    """The same value in every lane."""
    first = builder.insert_element(_ZEROS, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))


@_operation(_LANES, _LANES)
def is_zero(builder: Any, value: Any) -> Any:
    """All ones in each lane that is zero, and zero in the others."""
    return builder.sext(builder.icmp_unsigned("==", value, _ZEROS), _VECTOR)


@_operation(_LANES, _LANES, _LANES)
def without(builder: Any, value: Any, bits: Any) -> Any:
    """The bits of the first that the second lacks."""
    return builder.and_(value, builder.not_(bits))


@_operation(_LANES, _LANES, _LANES)
def minimum(builder: Any, left: Any, right: Any) -> Any:
    """The smaller in each lane."""
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


@_operation(types.int64, _LANES)
def nonzero_lanes(builder: Any, value: Any) -> Any:
    """An integer with a bit for each lane that is not zero."""
    bits = builder.bitcast(builder.icmp_unsigned("!=", value, _ZEROS), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(types.int64, types.int64)
def lowest_bit(builder: Any, value: Any) -> Any:
    """The index of the lowest bit of an integer that is not zero."""
    return builder.cttz(value, ir.IntType(1)(1))


@_operation(types.int64, types.int64)
def bit_count(builder: Any, value: Any) -> Any:
    """The number of bits of an integer."""
    return builder.ctpop(value)


def _define_operator(python_operator: Any, instruction: str) -> None:
    apply = _operation(_LANES, _LANES, _LANES)(lambda b, x, y: getattr(b, instruction)(x, y))
    on_vectors = lambda left, right: apply(left, right)  # noqa: E731
    overload(python_operator)(lambda left, right: on_vectors if left == right == _LANES else None)


for _pair in [
    (operator.and_, "and_"),
    (operator.or_, "or_"),
    (operator.xor, "xor"),
    (operator.add, "add"),
    (operator.sub, "sub"),
]:
    _define_operator(*_pair)
