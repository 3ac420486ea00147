"""Verify that a CNF encoding is correct, and find whether unit propagation on it is complete."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, count
from random import Random

from sudokulab.backends import Run, create
from sudokulab.backends.adapters.sat_solvers import Solver
from sudokulab.core.arguments import typed
from sudokulab.core.board import Board
from sudokulab.core.errors import UsageError, require_positive
from sudokulab.core.progress import counted
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.shuffle import Shuffle
from sudokulab.encodings import amo as amos
from sudokulab.encodings import cnf, schemes
from sudokulab.encodings import variables as codes
from sudokulab.encodings.coded import checked_code
from sudokulab.research.propagation import Propagator
from sudokulab.solving.solve import solve


@dataclass(frozen=True)
class Verification:
    """True if the encoding is correct. `counterexample` shows the first property that fails."""

    correct: bool
    propagation_complete: bool
    counterexample: str = ""

    def __bool__(self) -> bool:
        return self.correct


@typed
def verify_amo(amo: str | amos.Encoding, *, up_to: int = 26) -> Verification:
    """Try an at-most-one encoding on each number of literals from 2 to `up_to`.

    The encoding is correct if its models, projected on the literals, are just those with at most
    one true. Propagation is complete if making any one true makes all the others false.
    """
    if up_to < 2:
        raise UsageError("up_to must be at least 2.")
    encoding, gap = amos.registry.resolve(amo), ""
    for size in range(2, up_to + 1):
        # An encoding may assume neither that its literals are positive nor that they are 1 to n.
        for literals in (list(range(1, size + 1)), [(-1) ** n * 2 * n for n in range(size, 0, -1)]):
            fresh = count(first := max(map(abs, literals)) + 1)
            clauses = [list(clause) for clause in encoding(literals[:], fresh.__next__)]
            top = next(fresh) - 1
            own = {*map(abs, literals), *range(first, top + 1)}
            if fault := _stray_variable(clauses, own) or _wrong_model(clauses, literals):
                return Verification(False, False, f"With the literals {literals}, {fault}.")
            with closing(Propagator(clauses, top)) as propagate:
                if missed := _not_excluded(propagate, literals, str):
                    gap = gap or f"With the literals {literals}, {missed}."
    return Verification(True, not gap, gap)


@typed
def verify_scheme(
    scheme: str | schemes.Scheme, amo: str | amos.Encoding = "pairwise"
) -> Verification:
    """Compare a scheme's solutions with the reference's, reduced and not.

    All of the 4x4 is covered, and seeded puzzles of 6x6, either way up, and of 9x9. Propagation
    is complete if it draws every conclusion of each single exactly-one rule: a digit excludes
    the others in its cell and its peers, and naked and hidden singles are found.
    """
    for puzzle in counted("Verifying", _trials(), None):
        expected = set(solve(puzzle, "reference", limit=2000).solutions)
        for reduce in (False, True):
            backend = create("pysat", scheme=scheme, amo=amo, reduce=reduce, warm=False)
            result = solve(puzzle, backend, limit=len(expected) + 1)
            if result.finished and not (lost := expected - set(result.solutions)):
                continue
            fault = (
                f"It lacks the solution {_line(min(lost))}." if result.finished else result.message
            )
            where = f"{_line(puzzle.givens)}{', reduced' if reduce else ''}"
            return Verification(False, False, f"On the {puzzle.board} {where}: {fault}")
    gap = next(filter(None, _gaps(cnf.encode(Puzzle(Board.classic(9)), scheme, amo))), "")
    return Verification(True, not gap, gap)


@typed
def verify_variables(variables: str | codes.Encoding, *, up_to: int = 17) -> Verification:
    """Try a variable encoding on one cell, with each number of digits from 1 to `up_to`.

    The encoding is correct if it has just one model for each digit, and `holds` and `at_most` are
    right about that model. Propagation is complete if ruling out all digits but one gives that one.
    """
    require_positive("up_to", up_to)
    encoding, gap = codes.registry.resolve(variables), ""
    for size in range(1, up_to + 1):
        # An encoding may assume neither that its digits are 1 to n nor that its variables are.
        digits, fresh = tuple(range(2, 2 * size + 1, 2)), count(3)
        try:
            code = checked_code(encoding, digits, fresh.__next__)
        except UsageError as error:
            return Verification(False, False, str(error))
        own = range(3, next(fresh))
        if fault := _wrong_code(code, digits, own):
            return Verification(False, False, f"With the digits {digits}, {fault}.")
        for digit, holds in zip(digits, code.holds, strict=True):
            others = [[-literal for literal in other] for other in code.holds if other is not holds]
            with closing(Propagator([*code.clauses, *others], own.stop)) as propagate:
                if not (propagate([]) or set()).issuperset(holds):
                    gap = (
                        gap
                        or f"With the digits {digits}, ruling out the rest does not give {digit}."
                    )
    return Verification(True, not gap, gap)


def _wrong_code(code: codes.Code, digits: Sequence[int], own: range) -> str:
    unseen = set(digits)
    with closing(Solver("glucose4")) as solver:
        solver.load([*code.clauses, [own.stop]], Run())
        while (found := solver.solve(Run())) is not None:
            model = [literal for literal in found if abs(literal) in own]
            held = [
                digit
                for digit, holds in zip(digits, code.holds, strict=True)
                if set(holds) <= set(model)
            ]
            if len(held) != 1:
                return f"the model {model} stands for {' and '.join(map(str, held)) or 'no digit'}"
            if held[0] not in unseen:
                return f"{held[0]} has two models, so a model counter would count a grid twice"
            for bound, literal in zip(digits, code.at_most or (), strict=False):
                if (literal in model) != (held[0] <= bound):
                    return f"`at_most` is wrong about {held[0]} and {bound}"
            unseen.remove(held[0])
            solver.native.add_clause([-own.stop, *(-literal for literal in model)])
    return f"no model stands for {min(unseen)}" if unseen else ""


def _stray_variable(clauses: list[list[int]], own: set[int]) -> str:
    for clause in clauses:
        if not all(type(literal) is int and abs(literal) in own for literal in clause):
            return f"the clause {clause} has a variable that is neither given nor fresh"
    return ""


def _wrong_model(clauses: list[list[int]], literals: list[int]) -> str:
    """Describe an assignment that the clauses wrongly allow or forbid, if there is one.

    Each pair of literals is tried with the others left free, which covers every assignment.
    """
    run = Run()
    with closing(Solver("glucose4")) as solver:
        solver.load(clauses, run)
        for true in [None, *literals]:
            if (
                solver.solve(
                    run, [literal if literal == true else -literal for literal in literals]
                )
                is None
            ):
                return (
                    f"it forbids {true} alone to be true" if true else "it forbids all to be false"
                )
        for pair in combinations(literals, 2):
            if solver.solve(run, pair) is not None:
                return f"it allows both {pair[0]} and {pair[1]} to be true"
    return ""


def _not_excluded(
    propagate: Propagator, literals: Sequence[int], name: Callable[[int], str]
) -> str:
    for true in literals:
        known = propagate([true]) or set()
        for other in literals:
            if other != true and -other not in known:
                return f"assuming {name(true)} does not propagate that {name(other)} is false"
    return ""


def _gaps(formula: cnf.Cnf) -> Iterator[str]:
    x, board = formula.x, formula.puzzle.board

    def name(variable: int) -> str:
        cell, digit = x.meaning(variable) or (0, 0)
        return f"{board.position(cell)}={digit}"

    groups = [
        *map(x.of_cell, board.cells),
        *(places for unit in board.units for places in x.by_digit(unit)),
    ]
    with closing(Propagator(formula.clauses, formula.variable_count)) as propagate:
        for group in groups:
            if missed := _not_excluded(propagate, group, name):
                yield f"On the 9x9, {missed}."
            for last in group:
                others = [literal for literal in group if literal != last]
                if last not in (propagate(-literal for literal in others) or ()):
                    ruled_out = ", ".join(map(name, others))
                    yield f"On the 9x9, ruling out {ruled_out} does not propagate {name(last)}."


def _trials() -> Generator[Puzzle, None, None]:
    random = Random(0)
    yield Puzzle(Board.classic(4))
    for side, box, givens in [(4, (2, 2), 3), (6, (2, 3), 12), (6, (3, 2), 12), (9, (3, 3), 34)]:
        board = Board.classic(side, box)
        full = Puzzle(board, solve(Puzzle(board), "reference", limit=1).solution)
        for _ in range(3):
            blanks = random.sample(board.cells, side * side - givens)
            yield Shuffle.drawn(board, random).apply(full).with_givens(dict.fromkeys(blanks, 0))


def _line(grid: Sequence[int]) -> str:
    return "".join(str(digit or ".") for digit in grid)
