"""One vector of 16-bit lanes, and its operations."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from sudokulab.backends.handwritten.vectors import VectorType, operation

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

# One register. A vector of two would leave more lanes idle.
LANES = 32 if "+avx512bw" in _FEATURES else 16 if "+avx2" in _FEATURES else 8

_LANES = VectorType(ir.IntType(16), LANES)
_ZEROS = _LANES.llvm(None)

load, store = _LANES.accessors()
splat = _LANES.splat(types.uint16)


@operation(_LANES, _LANES)
def is_zero(builder: Any, value: Any) -> Any:
    """All ones in each lane that is zero, and zero in the others."""
    return builder.sext(builder.icmp_unsigned("==", value, _ZEROS), _LANES.llvm)


@operation(_LANES, _LANES, _LANES)
def without(builder: Any, value: Any, bits: Any) -> Any:
    """The bits of the first that the second lacks."""
    return builder.and_(value, builder.not_(bits))


@operation(_LANES, _LANES, _LANES)
def minimum(builder: Any, left: Any, right: Any) -> Any:
    """The smaller in each lane."""
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


@operation(types.int64, _LANES)
def nonzero_lanes(builder: Any, value: Any) -> Any:
    """An integer with a bit for each lane that is not zero."""
    bits = builder.bitcast(builder.icmp_unsigned("!=", value, _ZEROS), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@operation(types.int64, types.int64)
def lowest_bit(builder: Any, value: Any) -> Any:
    """The index of the lowest bit of an integer that is not zero."""
    return builder.cttz(value, ir.IntType(1)(1))


@operation(_LANES, _LANES)
def bit_counts(builder: Any, value: Any) -> Any:
    """The number of bits in each lane."""
    kind = ir.FunctionType(_LANES.llvm, [_LANES.llvm])
    count = cgutils.get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{LANES}i16")
    return builder.call(count, [value])


for _pair in [
    (operator.and_, "and_"),
    (operator.or_, "or_"),
    (operator.xor, "xor"),
    (operator.add, "add"),
    (operator.sub, "sub"),
    (operator.mul, "mul"),
]:
    _LANES.define(*_pair)
