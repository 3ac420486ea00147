"""A set of digits as a bit mask: digit d is bit d - 1."""

from collections.abc import Iterable
from functools import lru_cache


def mask_of(digits: Iterable[int]) -> int:
    """The mask of these digits, which must all differ."""
    return sum([1 << digit - 1 for digit in digits])


@lru_cache(maxsize=1 << 16)
def digits_of(mask: int) -> tuple[int, ...]:
    """The digits of a bit mask, in ascending order."""
    digits = []
    while mask:
        digits.append((mask & -mask).bit_length())
        mask &= mask - 1
    return tuple(digits)
