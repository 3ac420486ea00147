"""Make one attempt at a puzzle: draw a full grid, add any cages, and remove givens.

An attempt depends on the request and its own number alone, so any process can make it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from sudokulab import backends
from sudokulab.core.board import Board, Cells, Grid
from sudokulab.core.checker import check
from sudokulab.core.errors import RefusedError, UsageError, WrongAnswerError
from sudokulab.core.puzzle import Puzzle
from sudokulab.generator.cages import caged
from sudokulab.generator.levels import has_level, is_settled, singles_first
from sudokulab.generator.near_miss import near_misses
from sudokulab.generator.prover import Prover
from sudokulab.generator.randomness import Numbers, Randomness
from sudokulab.generator.request import Request
from sudokulab.generator.thinning import Thinned, thin, thin_in_lanes, without
from sudokulab.generator.work import PER_CELL, OutOfBudgetError, Work
from sudokulab.solving.checked_search import Search
from sudokulab.solving.limits import Limits

# The first few attempts are trials: they go on removing givens after the target is missed, to see
# how far off the target is.
TRIALS = 3


class Made(NamedTuple):
    """A puzzle, the full grid that it was cut from, and whether it is proved to be minimal."""

    puzzle: Puzzle
    grid: Grid
    is_minimal: bool


class Attempt(NamedTuple):
    """The outcome of one attempt: its steps, and its puzzle or else the reason for `failure`.

    `is_far_off` is true for a trial that left more givens than the request's `reach`.
    """

    steps: int
    made: Made | None
    failure: str = ""
    is_far_off: bool = False


class _UnmetError(Exception):
    """The attempt does not meet the request. The message is shown if most attempts fail so."""


@dataclass
class _Draft:
    """The state of an attempt in progress."""

    randomness: Randomness
    work: Work
    board: Board
    grid: Grid
    order: Numbers  # the order in which to remove the request's orbits
    is_trial: bool
    thinned: Thinned | None = None
    is_far_off: bool = False


def attempts(request: Request, numbers: range) -> Iterator[Attempt]:
    """The outcomes of the attempts with these numbers, in order."""
    drafts = [_begin(request, number) for number in numbers]
    if request.in_lanes:
        grids, orders = [draft.grid for draft in drafts], [draft.order for draft in drafts]
        together = thin_in_lanes(grids, request.orbits, orders)
        for draft, thinned in zip(drafts, together, strict=True):
            draft.thinned = thinned
    for draft in drafts:
        try:
            made, failure = _finish(request, draft), ""
        except _UnmetError as error:
            made, failure = None, str(error)
        except OutOfBudgetError:
            made, failure = None, "most ran out of steps"
        yield Attempt(draft.work.spent, made, failure, draft.is_far_off)


def _begin(request: Request, number: int) -> _Draft:
    randomness, work = Randomness(request.seed, number), Work(request.budget)
    work.count(PER_CELL * max(len(request.board.cells), 81))
    if request.balanced:
        order = randomness.balanced_order(request.board.side)
    else:
        order = randomness.order(len(request.orbits))
    grid = _first_grid(request, randomness)
    return _Draft(randomness, work, request.board, grid, order, is_trial=number < TRIALS)


def _first_grid(request: Request, randomness: Randomness) -> Grid:
    """In a multigrid each grid is drawn by itself, and the search mends where they overlap."""
    board, side = request.board, request.board.side

    def drawn() -> Grid:
        return randomness.latin_square(side) if request.latin else randomness.grid(board.box)

    if not (board.is_multigrid or board.extra_cells):
        return drawn()
    digits = {
        (row + cell // side, column + cell % side): digit
        for row, column in board.grids
        for cell, digit in enumerate(drawn())
    }
    return tuple(digits.get(at, 1) for at in board.positions)


def _finish(request: Request, draft: _Draft) -> Made:
    if draft.thinned is None:
        _fill_board(request, draft)
    board, grid, work = draft.board, draft.grid, draft.work
    if not request.unique:
        removed = _down_to(request.target or 0, _in_order(request, draft), board)
        return Made(Puzzle(board, without(grid, removed)), grid, False)
    thinned = draft.thinned or _thin(request, draft)
    removed = _to_remove(request, draft, thinned)
    puzzle = Puzzle(board, without(grid, removed))
    is_minimal = thinned.is_minimal and len(removed) == len(thinned.removed)
    if request.minimal and not is_minimal:
        raise _UnmetError(
            "most were not minimal" if thinned.is_minimal else "most ran out of steps"
        )
    if not has_level(puzzle, request.level, work):
        raise _UnmetError("most had another level")
    if not request.in_lanes:
        _confirm(puzzle, [grid])
    if not request.unsolvable:
        return Made(puzzle, grid, is_minimal)
    for missed in near_misses(puzzle, grid, request, draft.randomness, work):
        if has_level(missed, request.level, work):
            return Made(missed, grid, False)
    raise _UnmetError("most had no wrong digit that hides so well")


def _fill_board(request: Request, draft: _Draft) -> None:
    """Turn the draft's classic grid into one that keeps the board's rules, and add any cages."""
    empty = Puzzle(draft.board)
    if not draft.board.is_classic:
        grid = Prover(empty, draft.grid, draft.work).any_solution(draft.randomness)
        if grid is None:
            _confirm(empty, [])
            raise UsageError("No grid keeps all the rules of this board.")
        draft.grid = grid
        draft.work.next_stage()
    elif fault := check(empty, draft.grid):
        raise WrongAnswerError(f"The generator's grid failed the checker: {fault}.")
    if request.killer:
        draft.board = caged(request, draft.grid, draft.randomness, draft.work)
        draft.work.next_stage()


def _in_order(request: Request, draft: _Draft) -> list[Cells]:
    return [request.orbits[place] for place in draft.order.tolist()]


def _thin(request: Request, draft: _Draft) -> Thinned:
    board, grid, orbits, work = draft.board, draft.grid, _in_order(request, draft), draft.work
    if request.minimal and request.level == "singles":
        orbits = singles_first(board, grid, orbits, work)
        work.next_stage()
    reach = request.reach if draft.is_trial else None
    thinned = thin(board, grid, orbits, work, request.minimal, reach or request.target)
    # For a minimal puzzle one hard question may take the whole budget, which shows nothing.
    if reach and not (request.minimal and work.left <= 0):
        draft.is_far_off = len(board.cells) - sum(map(len, thinned.removed)) > reach
    work.next_stage()
    return thinned


def _to_remove(request: Request, draft: _Draft, thinned: Thinned) -> list[Cells]:
    """The removable orbits to remove, so that the wanted number of givens or level is met."""
    removed, level = thinned.removed, request.level
    if request.target is not None:
        return _down_to(request.target, removed, draft.board)
    if request.minimal or level is None:
        return removed

    def is_too_hard(count: int) -> bool:
        puzzle = Puzzle(draft.board, without(draft.grid, removed[: count + 1]))
        draft.work.next_stage()
        return not is_settled(puzzle, level, draft.work)

    return removed[: bisect_left(range(len(removed)), True, key=is_too_hard)]


def _down_to(target: int, orbits: list[Cells], board: Board) -> list[Cells]:
    """The earliest orbits whose removal leaves exactly `target` cells, parity allowing."""
    surplus, lone = len(board.cells) - target, sum(len(orbit) == 1 for orbit in orbits)
    chosen = []
    for orbit in orbits:
        lone -= len(orbit) == 1
        if len(orbit) <= surplus and (lone or (surplus - len(orbit)) % 2 == 0):
            chosen.append(orbit)
            surplus -= len(orbit)
    if surplus:
        raise _UnmetError("most needed more givens")
    return chosen


def _confirm(puzzle: Puzzle, solutions: list[Grid]) -> None:
    """Raise an error unless PySAT agrees that these are all the solutions."""
    with closing(backends.create("pysat:warm=false,reduce=singles")) as backend:
        result = Search(backend, "pysat").run(puzzle, Limits())
    if result.stop in ("refused", "memory"):
        raise RefusedError(f"The puzzle cannot be confirmed. {result.message}")
    if not result.exhausted or list(result.solutions) != solutions:
        raise WrongAnswerError(f"pysat contradicts the generator: {result}. {result.message}")
