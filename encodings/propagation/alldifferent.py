"""Filtering algorithms for one AllDifferent constraint.

Each takes the domains of its cells as masks, and gives them back with some digits taken out, or
None if it finds that the cells cannot all differ.
"""

from collections.abc import Sequence


def hidden_singles(domains: Sequence[int]) -> Sequence[int] | None:
    """If there are only as many digits as cells, one that has a single place goes there."""
    once = twice = 0
    for mask in domains:
        twice |= once & mask
        once |= mask
    if once == twice or once.bit_count() != len(domains):
        return domains if once.bit_count() >= len(domains) else None
    return [mask & ~twice or mask for mask in domains]


def bounds(domains: Sequence[int]) -> list[int] | None:
    """Puget, A Fast Algorithm for the Bound Consistency of alldiff Constraints (1998).

    A Hall interval is a range of n digits within which n domains lie. No other cell can have its
    least or its greatest digit in there. The holes in a domain are not looked at.
    """
    narrowed, before = list(domains), None
    while narrowed != before:
        before = list(narrowed)
        for low in {mask & -mask for mask in before}:
            above = sorted(mask for mask in before if not mask & low - 1)  # by greatest digit
            for count, widest in enumerate(above, 1):
                interval = (1 << widest.bit_length()) - low
                if not widest or count > interval.bit_count():
                    return None
                if count == interval.bit_count():
                    narrowed = [_trimmed(mask, interval) for mask in narrowed]
    return narrowed


def _trimmed(mask: int, interval: int) -> int:
    """Without the interval, if the domain reaches into it from just one side."""
    below, above = mask & (interval & -interval) - 1, mask >> interval.bit_length()
    return mask & ~interval if bool(below) != bool(above) else mask


def domain(domains: Sequence[int]) -> list[int] | None:
    """Régin, A Filtering Algorithm for Constraints of Difference in CSPs (1994).

    Match each cell with a digit of its own. A cell can take another digit exactly if that digit's
    cell can then move on in turn, and so on, until one takes a digit that was free, or the one
    that the first gave up.
    """
    owners: dict[int, int] = {}  # the cell of each matched digit, which is a bit
    if not all(_augment(cell, domains, owners, [0]) for cell in range(len(domains))):
        return None
    reach = {digit: domains[cell] for digit, cell in owners.items()}
    for middle in reach:  # Warshall's closure, which on masks is quicker than Tarjan's components.
        onward = reach[middle]
        for digit, reached in reach.items():
            if reached & middle:
                reach[digit] = reached | onward
    free, narrowed = ~sum(owners), list(domains)
    for own, cell in owners.items():
        narrowed[cell] &= ~sum(bit for bit, reached in reach.items() if not reached & (own | free))
    return narrowed


def _augment(cell: int, domains: Sequence[int], owners: dict[int, int], seen: list[int]) -> bool:
    """Match this cell too, by moving others along a path of digits that were not yet `seen`."""
    while untried := domains[cell] & ~seen[0]:
        digit = untried & -untried
        seen[0] |= digit
        if digit not in owners or _augment(owners[digit], domains, owners, seen):
            owners[digit] = cell
            return True
    return False
