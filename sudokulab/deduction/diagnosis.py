"""Find what makes a puzzle unsolvable or ambiguous, by solving it with givens added or removed.

A conflict is a minimal unsatisfiable subset of the givens, and a repair a minimal correction set.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sudokulab.core.board import Cells, Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.deduction.oracle import Oracle
from sudokulab.deduction.selectors import without_extras
from sudokulab.rules import Rule

MOST_REPAIRS = 50

T = TypeVar("T")


def minimal(items: Sequence[T], suffice: Callable[[Sequence[T]], bool]) -> list[T]:
    """A minimal subset of `items` for which `suffice` is true.

    `suffice` must be monotone. Long runs of items are dropped first, which saves most calls.
    """
    kept, size = list(items), len(items)
    while size:
        for start in reversed(range(0, len(kept), size)):
            if suffice(fewer := kept[:start] + kept[start + size :]):
                kept = fewer
        size //= 2
    return kept


def conflict(puzzle: Puzzle, oracle: Oracle) -> Cells:
    """A minimal set of givens with no solution. It is empty if the givens are not to blame."""
    givens = puzzle.givens
    # On a classic board any one given has a solution, so two equal digits in a unit are minimal.
    if puzzle.board.is_classic and not puzzle.candidates:
        for unit in puzzle.board.units:
            seen: dict[int, int] = {}
            for cell in unit:
                if givens[cell] and seen.setdefault(givens[cell], cell) != cell:
                    return seen[givens[cell]], cell
    return tuple(
        minimal(puzzle.given_cells, lambda cells: not oracle.solutions(_only(puzzle, cells)))
    )


def conflicting_rules(puzzle: Puzzle, givens: Cells, oracle: Oracle) -> tuple[Rule, ...]:
    """A minimal set of the extra rules under which these givens have no solution.

    Rules are expanded into their parts first. Otherwise dropping a Kropki dot would add a
    constraint, by bringing its two cells under the negative rule.
    """
    board, core = puzzle.board, _only(puzzle, givens)
    extra = [part for rule in board.extra_rules for part in rule.parts_on_board(board)]
    usual = without_extras(board).rules

    def suffice(rules: Sequence[Rule]) -> bool:
        return not oracle.solutions(replace(core, board=replace(board, rules=(*usual, *rules))))

    return tuple(minimal(extra, suffice))


def smallest_repairs(puzzle: Puzzle, first: Cells, oracle: Oracle) -> tuple[Cells, ...]:
    """The smallest sets of givens whose removal leaves a solution, up to MOST_REPAIRS of them.

    A repair must take a given from every conflict (Reiter, A Theory of Diagnosis from First
    Principles, 1987), so conflicts are gathered as they are met and only their members tried.
    """
    conflicts = [first]

    def extend(removed: frozenset[int], spared: frozenset[int], room: int) -> Iterator[Cells]:
        oracle.check_time()
        unmet = [set(cells) - spared for cells in conflicts if removed.isdisjoint(cells)]
        if not unmet:
            rest = puzzle.with_givens(dict.fromkeys(removed, 0))
            if oracle.solutions(rest):
                yield tuple(sorted(removed))
                return
            conflicts.append(conflict(rest, oracle))
            unmet = [set(conflicts[-1]) - spared]
        smallest = min(unmet, key=len)
        for cell in sorted(smallest) if room else ():
            yield from extend(removed | {cell}, spared, room - 1)
            spared |= {cell}

    for size in range(1, len(puzzle.given_cells) + 1 if first else 0):
        repairs = extend(frozenset(), frozenset(), size)
        if found := [repair for _, repair in zip(range(MOST_REPAIRS), repairs, strict=False)]:
            return tuple(sorted(found))
    return ()


def with_digit_forbidden(puzzle: Puzzle, cell: int, digit: int) -> Puzzle:
    """The puzzle in which this cell has no given, and may not hold this digit."""
    marks = list(puzzle.candidates or [frozenset(puzzle.board.digits)] * len(puzzle.givens))
    marks[cell] -= {digit}
    return replace(puzzle.with_givens({cell: 0}), candidates=tuple(marks))


def varying_cells(puzzle: Puzzle, grid: Grid, oracle: Oracle) -> Cells:
    """Every cell in which some solution differs from `grid`."""
    cells = puzzle.board.cells
    varying: set[int] = set()
    for cell in cells:
        if cell in varying or puzzle.givens[cell]:
            continue
        for other in oracle.solutions(with_digit_forbidden(puzzle, cell, grid[cell])):
            varying.update(place for place in cells if other[place] != grid[place])
    return tuple(sorted(varying))


def extra_givens(puzzle: Puzzle, grid: Grid, oracle: Oracle) -> tuple[tuple[int, int], ...]:
    """A minimal set of further givens that leaves `grid` as the only solution."""

    def rivals(cells: Sequence[int]) -> list[Grid]:
        found = oracle.solutions(puzzle.with_givens({cell: grid[cell] for cell in cells}), 2)
        return [other for other in found if other != grid]

    added: list[int] = []
    while others := rivals(added):
        added.append(next(cell for cell, digit in enumerate(grid) if digit != others[0][cell]))
    needed = minimal(added, lambda cells: not rivals(cells))
    return tuple((cell, grid[cell]) for cell in sorted(needed))


def _only(puzzle: Puzzle, cells: Sequence[int]) -> Puzzle:
    return puzzle.with_givens(dict.fromkeys(set(puzzle.given_cells).difference(cells), 0))
