"""The beliefs kernel's vector type, with eight single-precision lanes, and the operations on it."""

from typing import Any

from llvmlite import ir
from numba import types

from sudokulab.backends.handwritten.vectors import VectorType, operation

LANES = 8  # The same on every processor, because the course of a search depends on it.

_FLOATS = VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)

load, store = _FLOATS.accessors()
splat = _FLOATS.splat(types.float32)
minimum = _FLOATS.choice("fcmp_ordered", "<")
maximum = _FLOATS.choice("fcmp_ordered", ">")
sqrt = _FLOATS.unary(f"llvm.sqrt.v{LANES}f32")
_FLOATS.define_operators(add="fadd", sub="fsub", mul="fmul", truediv="fdiv")


@operation(_FLOATS, _FLOATS, _FLOATS, _FLOATS)
def if_positive(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """`then if test > 0 else otherwise` in each lane."""
    return builder.select(builder.fcmp_ordered(">", test, test.type(None)), then, otherwise)


@operation(_FLOATS, _FLOATS)
def exponent(builder: Any, value: Any) -> Any:
    """The whole part of each lane's logarithm to base 2."""
    biased = builder.lshr(builder.bitcast(value, _INTEGERS), _INTEGERS([23] * LANES))
    return builder.sitofp(builder.sub(biased, _INTEGERS([127] * LANES)), value.type)


@operation(_FLOATS, _FLOATS)
def mantissa(builder: Any, value: Any) -> Any:
    """Each lane without its exponent: from 1 to 2."""
    fraction = builder.and_(builder.bitcast(value, _INTEGERS), _INTEGERS([(1 << 23) - 1] * LANES))
    return builder.bitcast(builder.or_(fraction, _INTEGERS([127 << 23] * LANES)), value.type)
