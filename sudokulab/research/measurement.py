"""Measure one encoding, or one level of consistency, on the puzzles of one board.

A `Measurer` propagates each puzzle that it is given and adds the outcome to its `Measurement`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace

from sudokulab.core.board import Board, Grid
from sudokulab.core.checker import check
from sudokulab.core.errors import InputError, WrongAnswerError
from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import cnf, model
from sudokulab.encodings.propagation.network import LEVELS, Network
from sudokulab.research.propagation import Propagator


@dataclass
class Measurement:
    """One CNF encoding, or one level of `consistency`, on one board.

    Sizes are those of the empty board: a given adds unit clauses. With `reduce` they are the means
    over the puzzles, rounded. A level of consistency has a variable for each cell, and no clauses.

    A puzzle counts as solved if every cell gets its digit, and as `refuted` if propagation
    reaches a conflict.
    """

    scheme: str
    amo: str
    board: Board
    variables: int
    clauses: int
    distinct_clauses: int
    clauses_by_length: dict[int, int] = field(repr=False)
    puzzles: int = 0
    solved: int = 0
    refuted: int = 0
    solved_with_failed_literals: int | None = None
    variable_encoding: str = "direct"
    reduce: bool | str = False
    consistency: str = ""
    solved_with_shaving: int | None = None

    @property
    def share(self) -> float:
        """The share of the puzzles that propagation alone solves."""
        return self.solved / self.puzzles


class Measurer(ABC):
    """Builds up one `Measurement`, a puzzle at a time.

    What a measurer loads for its first puzzle is kept until `close`, and loaded again if need be.
    """

    measurement: Measurement

    @abstractmethod
    def add(self, puzzle: Puzzle) -> None:
        """Count one more puzzle of this board."""

    @abstractmethod
    def close(self) -> None:
        """Free what was loaded."""

    def _is_solved(self, puzzle: Puzzle, grid: Grid | None) -> bool:
        if grid and (fault := check(puzzle, grid)):
            measurement = self.measurement
            where = f"{puzzle.source}: " if puzzle.source else ""
            name = measurement.consistency or measurement.scheme or measurement.variable_encoding
            raise WrongAnswerError(f"{where}{name} propagates to a wrong grid: {fault}.")
        return bool(grid)


class UnitPropagation(Measurer):
    """Measures unit propagation on a CNF encoding.

    Unless the encoding is reduced, the empty board is loaded once and the givens are assumed.
    """

    def __init__(
        self, encode: Callable[[Puzzle], cnf.Cnf], is_reduced: bool, failed_literals: bool
    ) -> None:
        self._encode, self._is_reduced, self._probes = encode, is_reduced, failed_literals
        self._loaded: tuple[cnf.Cnf, Propagator] | None = None
        self._totals, self._lengths, self._sized = Counter[str](), Counter[int](), 0

    def add(self, puzzle: Puzzle) -> None:
        if not self._is_reduced:
            if not self._loaded:
                empty = self._encode(Puzzle(puzzle.board))
                self._loaded = empty, Propagator(empty.clauses, empty.variable_count)
            if not self._sized:
                self._add_size(self._loaded[0])
            if (facts := self._loaded[0].assumptions_for(puzzle)) is not None:
                self._count(puzzle, *self._loaded, facts)
                return
        formula = self._encode(puzzle)
        if self._is_reduced:
            self._add_size(formula)
        with closing(Propagator(formula.clauses, formula.variable_count)) as propagate:
            self._count(puzzle, formula, propagate, [])

    def close(self) -> None:
        if self._loaded:
            self._loaded[1].close()
            self._loaded = None

    def _add_size(self, formula: cnf.Cnf) -> None:
        """Update the mean sizes with one more formula."""
        if not self._sized:
            board = replace(formula.puzzle.board)  # The copy drops the board's cached tables.
            measurement = self.measurement = Measurement(
                formula.scheme, formula.amo, board, 0, 0, 0, {}
            )
            measurement.variable_encoding, measurement.reduce = formula.variables, formula.reduce
            measurement.solved_with_failed_literals = 0 if self._probes else None
        self._sized += 1
        clauses = formula.clauses
        distinct = len(set(map(frozenset, clauses)))
        self._totals.update(
            variables=formula.variable_count, clauses=len(clauses), distinct_clauses=distinct
        )
        self._lengths.update(map(len, clauses))
        means = {key: round(total / self._sized) for key, total in self._totals.items()}
        lengths = {n: round(total / self._sized) for n, total in sorted(self._lengths.items())}
        vars(self.measurement).update(means, clauses_by_length=lengths)

    def _count(
        self, puzzle: Puzzle, formula: cnf.Cnf, propagate: Propagator, facts: list[int]
    ) -> None:
        counts, known = self.measurement, propagate(facts)
        solved = self._is_solved(puzzle, _grid(formula, known))
        counts.puzzles += 1
        counts.solved += solved
        counts.refuted += known is None
        if counts.solved_with_failed_literals is not None:
            if not solved:
                known = propagate.with_failed_literals(facts)
                solved = self._is_solved(puzzle, _grid(formula, known))
            counts.solved_with_failed_literals += solved


class Consistency(Measurer):
    """Measures propagation at one level of consistency on the AllDifferent model."""

    def __init__(self, level: str, shaving: bool, board: Board) -> None:
        measurement = self.measurement = Measurement(
            "", "", replace(board), len(board.cells), 0, 0, {}
        )
        measurement.variable_encoding, measurement.consistency = "", level
        measurement.solved_with_shaving = 0 if shaving else None
        self._network: Network | None = None

    def add(self, puzzle: Puzzle) -> None:
        counts, lowered = self.measurement, model.lower(puzzle)
        cells = len(puzzle.givens)
        every = [mask_of(puzzle.board.digits)] * cells + lowered.open_masks[cells:]
        network = self._network = self._network or Network(
            lowered.constraints, lowered.side, every, LEVELS[counts.consistency]
        )
        domains = network.propagated(lowered.domain_masks)
        solved = self._is_solved(puzzle, _singletons(domains, cells))
        counts.puzzles += 1
        counts.solved += solved
        counts.refuted += domains is None
        if counts.solved_with_shaving is not None:
            if domains and not solved:
                solved = self._is_solved(puzzle, _singletons(shaved(network, domains), cells))
            counts.solved_with_shaving += solved

    def close(self) -> None:
        self._network = None


def _grid(formula: cnf.Cnf, known: set[int] | None) -> Grid | None:
    """The grid that these literals spell, if they give each cell just one digit."""
    if known is None:
        return None
    try:  # A weak scheme may not see a conflict in two digits for one cell.
        grid = formula.decode(known)
    except InputError:
        return None
    holds = (literal for cell, digit in enumerate(grid) for literal in formula.x.holds(cell, digit))
    return grid if all(literal in known for literal in holds if literal < 0) else None


def _singletons(domains: list[int] | None, cells: int) -> Grid | None:
    if domains is None or any(mask & mask - 1 for mask in domains[:cells]):
        return None
    return tuple(mask.bit_length() for mask in domains[:cells])


def shaved(network: Network, domains: list[int]) -> list[int] | None:
    """From a fixed point, take out each digit that propagation refutes, until none is left.

    The result is singleton consistent: the counterpart of probing for failed literals.
    """
    before: list[int] = []
    while domains != before:
        before = domains
        viable = [0] * len(domains)  # What follows from a digit that does not fail cannot fail.
        for _, cell in sorted((mask.bit_count(), cell) for cell, mask in enumerate(domains)):
            while untried := domains[cell] & ~viable[cell]:
                digit = untried & -untried
                if trial := network.narrowed(domains, cell, digit):
                    for other, mask in enumerate(trial):
                        viable[other] |= 0 if mask & mask - 1 else mask
                elif narrower := network.narrowed(domains, cell, domains[cell] ^ digit):
                    domains = narrower
                else:
                    return None
    return domains
