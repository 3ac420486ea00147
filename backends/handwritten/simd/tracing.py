"""Straight-line vector code from plain Python, which runs once, while the kernel is compiled.

Each operation on a `Traced` value emits one instruction. Lists and loops leave no trace, so LLVM
can keep every value in a register, which it does not do with an array in a Numba loop.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sudokulab.backends.handwritten.simd.vector import LANES, VECTOR
from sudokulab.backends.handwritten.vectors import first_item


@dataclass(frozen=True)
class Traced:
    """A vector that the emitted code will compute. An integer operand stands for every lane."""

    builder: Any
    value: Any

    def __and__(self, other: "Traced | int") -> "Traced":
        return self._apply(self.builder.and_, other)

    def __or__(self, other: "Traced | int") -> "Traced":
        return self._apply(self.builder.or_, other)

    def __xor__(self, other: "Traced | int") -> "Traced":
        return self._apply(self.builder.xor, other)

    def __sub__(self, other: "Traced | int") -> "Traced":
        return self._apply(self.builder.sub, other)

    def __invert__(self) -> "Traced":
        return self ^ -1

    def if_zero(self, then: "Traced | int", otherwise: "Traced | int") -> "Traced":
        """`then` in each lane that is zero, and `otherwise` in the others."""
        is_zero = self.builder.icmp_unsigned("==", self.value, _emitted(0))
        return Traced(self.builder, self.builder.select(is_zero, *map(_emitted, (then, otherwise))))

    def minimum(self, other: "Traced") -> "Traced":
        """The smaller value in each lane."""
        is_less = self.builder.icmp_unsigned("<", self.value, other.value)
        return Traced(self.builder, self.builder.select(is_less, self.value, other.value))

    def _apply(self, instruction: Any, other: "Traced | int") -> "Traced":
        return Traced(self.builder, instruction(self.value, _emitted(other)))


def _emitted(operand: Traced | int) -> Any:
    return operand.value if isinstance(operand, Traced) else VECTOR.llvm([operand] * LANES)


@dataclass(frozen=True)
class Rows:
    """The vectors of an array, from some row on. An index is a constant."""

    builder: Any
    first: Any

    def __getitem__(self, row: int) -> Traced:
        return Traced(self.builder, self.builder.load(self._pointer(row), align=2))

    def __setitem__(self, row: int, vector: Traced) -> None:
        self.builder.store(vector.value, self._pointer(row), align=2)

    def _pointer(self, row: int) -> Any:
        return self.builder.gep(self.first, [ir.IntType(32)(row)])


def traced(function: Callable[[Rows, Rows, Rows], tuple[Traced, Traced]]) -> Any:
    """Let a kernel call the function with an array, and the first row of each argument in it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = first_item(context, builder, signature, values, 0)
        vectors = builder.bitcast(array, VECTOR.llvm.as_pointer())
        results = function(*(Rows(builder, builder.gep(vectors, [row])) for row in values[1:]))
        return context.make_tuple(builder, signature.return_type, [each.value for each in results])

    def typed(_: Any, array: Any, first: Any, second: Any, third: Any) -> Any:
        return types.UniTuple(VECTOR, 2)(array, types.intp, types.intp, types.intp), emit

    return intrinsic(typed)
