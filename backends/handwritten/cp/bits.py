"""Sets of up to 64 values as the bits of an int64. Digit d is value d - 1.

Numba takes signed arithmetic never to overflow, which `mask - 1` does with only bit 63 set. So no
arithmetic is done on a mask, except by these functions.
"""

from collections.abc import Callable
from typing import Any

from numba import int64

from sudokulab.backends.handwritten.jit import F, inner
from sudokulab.backends.handwritten.vectors import operation

Unary = Callable[[int], int]

_unary = operation(int64, int64)

count: Unary = _unary(lambda builder, mask: builder.ctpop(mask))
lowest: Unary = _unary(lambda builder, mask: builder.cttz(mask, _false(builder, mask)))  # 64 for 0
leading_zeros: Unary = _unary(lambda builder, mask: builder.ctlz(mask, _false(builder, mask)))
without_lowest: Unary = _unary(
    lambda builder, mask: builder.and_(mask, builder.sub(mask, mask.type(1)))
)


def _false(builder: Any, mask: Any) -> Any:
    return type(mask.type)(1)(0)


def part(function: F) -> F:
    """Compile a part of the solver. It allocates nothing, and only compiled code can call it."""
    return inner(function, _nrt=False)


@part
def union(data: list[int], masks: int, chosen: int) -> int:
    """The union of the chosen ones of the masks that start at this place in `data`."""
    result = 0
    while chosen:
        result, chosen = result | data[masks + lowest(chosen)], without_lowest(chosen)
    return result


def signed(mask: int) -> int:
    """A mask of Python's as the int64 with the same bits."""
    return mask - (1 << 64) if mask >> 63 else mask
