"""SIMD vectors for Numba: a vector type, and the means to define operations on it in LLVM.

LLVM lowers a vector to AVX-512, AVX2, NEON or whatever else the processor has. In memory a vector
is one row of an array that has a column for each lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from sudokulab.backends.handwritten.jit import F, inner

Array = Any
Vector = Any  # A vector exists only inside compiled code.


class VectorType(types.Type):  # type: ignore[misc]
    """The Numba type of a vector. Its methods make functions that compiled code can call."""

    def __init__(self, element: Any, lanes: int) -> None:
        super().__init__(f"{element}x{lanes}")
        self.llvm = ir.VectorType(element, lanes)

    def accessors(self) -> tuple[Any, Any]:
        """The functions `load(array, row)` and `store(array, row, vector)`."""

        def row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data = first_item(context, builder, signature, values, 0)
            return builder.gep(builder.bitcast(data, self.llvm.as_pointer()), [values[1]])

        def load(_: Any, array: Any, index: Any) -> Any:
            return self(array, types.intp), lambda c, b, s, v: b.load(row(c, b, s, v), align=2)

        def store(_: Any, array: Any, index: Any, value: Any) -> Any:
            def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
                builder.store(values[2], row(context, builder, signature, values), align=2)

            return types.void(array, types.intp, self), emit

        return intrinsic(load), intrinsic(store)

    def lane_accessors(self, scalar: Any) -> tuple[Any, Any]:
        """The functions `load_lane(array, row, lane)` and `store_lane(array, row, lane, value)`.

        Unlike Numba's indexing they know the length of a row, so a fixed row is a fixed offset.
        """

        def item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data = first_item(context, builder, signature, values, 0)
            row = builder.mul(values[1], values[1].type(self.llvm.count))
            return builder.gep(builder.gep(data, [values[2]]), [row])

        def load(_: Any, array: Any, row: Any, lane: Any) -> Any:
            signature = scalar(array, types.intp, types.intp)
            return signature, lambda c, b, s, v: b.load(item(c, b, s, v))

        def store(_: Any, array: Any, row: Any, lane: Any, value: Any) -> Any:
            def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
                builder.store(values[3], item(context, builder, signature, values))

            return types.void(array, types.intp, types.intp, scalar), emit

        return intrinsic(load), intrinsic(store)

    def lane_copiers(self, rows: int) -> tuple[Any, Any]:
        """The functions `read_lane(array, lane, flat)` and `write_lane(array, lane, flat)`.

        They copy a lane of so many rows to a flat array, and back. The moves are written out,
        because LLVM vectorises such a loop into slower code.
        """

        def copier(is_reading: bool) -> Any:
            def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
                array, flat = (first_item(context, builder, signature, values, at) for at in (0, 2))
                lane, index = builder.gep(array, [values[1]]), values[1].type
                for row in range(rows):
                    in_lane = builder.gep(lane, [index(row * self.llvm.count)])
                    in_flat = builder.gep(flat, [index(row)])
                    source, target = (in_lane, in_flat) if is_reading else (in_flat, in_lane)
                    builder.store(builder.load(source), target)

            return intrinsic(lambda _, a, lane, flat: (types.void(a, types.intp, flat), emit))

        return copier(is_reading=True), copier(is_reading=False)

    def splat(self, scalar: Any) -> Any:
        """The function that puts one value of this Numba type in every lane."""

        def emit(builder: Any, value: Any) -> Any:
            first = builder.insert_element(self.llvm(None), value, ir.IntType(32)(0))
            everywhere = ir.VectorType(ir.IntType(32), self.llvm.count)(None)
            return builder.shuffle_vector(first, first, everywhere)

        return operation(self, scalar)(emit)

    def choice(self, comparison: str, relation: str) -> Any:
        """The function that picks the left value if this LLVM comparison holds, else the right."""

        def emit(builder: Any, left: Any, right: Any) -> Any:
            return builder.select(getattr(builder, comparison)(relation, left, right), left, right)

        return operation(self, self, self)(emit)

    def unary(self, name: str) -> Any:
        """The function that applies the LLVM intrinsic of this name to a vector."""

        def emit(builder: Any, value: Any) -> Any:
            kind = ir.FunctionType(self.llvm, [self.llvm])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [value])

        return operation(self, self)(emit)

    def define_operators(self, **instructions: str) -> None:
        """Give each of these Python operators the meaning of an LLVM instruction."""
        for name, instruction in instructions.items():
            self._define(getattr(operator, name), instruction)

    def _define(self, python_operator: Any, instruction: str) -> None:
        apply = operation(self, self, self)(lambda b, x, y: getattr(b, instruction)(x, y))
        on_vectors = lambda left, right: apply(left, right)  # noqa: E731
        overload(python_operator)(lambda left, right: on_vectors if left == right == self else None)


def first_item(context: Any, builder: Any, signature: Any, values: Any, position: int) -> Any:
    """The pointer to the first item of the array that is the argument at this position."""
    if isinstance(signature.args[position], types.CPointer):
        return values[position]
    return context.make_array(signature.args[position])(context, builder, values[position]).data


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, front_end_type: Any) -> None:
        super().__init__(manager, front_end_type, front_end_type.llvm)


def inlined(function: F) -> F:
    """Compile a helper of a kernel. The helper is inlined, and may not allocate arrays."""
    return inner(function, _nrt=False, forceinline=True)


def operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator that turns a function which emits LLVM code into one that a kernel can call."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(*_: Any) -> Any:
            return result(*arguments), lambda _c, builder, _s, values: emit(builder, *values)

        # Numba reads the number of arguments from the signature, so `*arguments` will not do.
        by_arity = [lambda _, a: typed(), lambda _, a, b: typed(), lambda _, a, b, c: typed()]
        return intrinsic(by_arity[len(arguments) - 1])

    return define


def aligned(rows: int, lanes: int, kind: Any) -> Any:
    """An array of zeros in which no vector straddles two cache lines."""
    size = np.dtype(kind).itemsize
    buffer = np.zeros(rows * lanes + 64 // size, kind)
    start = -buffer.ctypes.data % 64 // size
    return buffer[start : start + rows * lanes].reshape(rows, lanes)
