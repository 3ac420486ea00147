"""The simd kernel's vector type, with 16 bits in each lane, and the operations on it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from sudokulab.backends.handwritten.vectors import VectorType, operation

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

# A vector fills one register. A wider one would leave more lanes idle.
LANES = 32 if "+avx512bw" in _FEATURES else 16 if "+avx2" in _FEATURES else 8

VECTOR = VectorType(ir.IntType(16), LANES)
_ZEROS = VECTOR.llvm(None)

load, store = VECTOR.accessors()
load_lane, store_lane = VECTOR.lane_accessors(types.uint16)
read_lane, write_lane = VECTOR.lane_copiers(81)
splat = VECTOR.splat(types.uint16)
minimum = VECTOR.choice("icmp_unsigned", "<")
bit_counts = VECTOR.unary(f"llvm.ctpop.v{LANES}i16")
VECTOR.define_operators(and_="and_", or_="or_", xor="xor", add="add", sub="sub", mul="mul")


@operation(VECTOR, VECTOR)
def is_zero(builder: Any, value: Any) -> Any:
    """All ones in each lane that is zero, and zero in the others."""
    return builder.sext(builder.icmp_unsigned("==", value, _ZEROS), VECTOR.llvm)


@operation(VECTOR, VECTOR, VECTOR)
def without(builder: Any, value: Any, bits: Any) -> Any:
    """`value & ~bits` in each lane."""
    return builder.and_(value, builder.not_(bits))


@operation(types.int64, VECTOR)
def nonzero_lanes(builder: Any, value: Any) -> Any:
    """An integer with a bit for each lane that is not zero."""
    bits = builder.bitcast(builder.icmp_unsigned("!=", value, _ZEROS), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@operation(types.int64, types.int64)
def lowest_bit(builder: Any, value: Any) -> Any:
    """The index of the lowest bit of an integer that is not zero."""
    return builder.cttz(value, ir.IntType(1)(1))
