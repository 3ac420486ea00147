"""A puzzle as a model: all that a solver must be told, in no solver's terms.

A model is a domain for each cell and a list of primitive constraints. It knows how many digits and
cells there are, but no rows or columns. Units, givens, reduction and implied sums are worked out
here once, and each encoding only translates the result.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells, Grid
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError, UsageError, describe
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle, require_digits_from_one, require_puzzle
from sudokulab.core.rule import LOWERINGS, Rule, is_ours
from sudokulab.encodings import lowering
from sudokulab.encodings.implied import implied_sums
from sudokulab.encodings.listing import listed
from sudokulab.encodings.long_sums import shortened, tight_parts
from sudokulab.encodings.lowering_check import require_agreement
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table
from sudokulab.encodings.reduction import after_rules, narrowed

__all__ = [
    "Automaton",
    "Distinct",
    "Linear",
    "Model",
    "OneOfSets",
    "Primitive",
    "Table",
    "lower",
    "register",
]

MAX_VARIABLES = 5_000_000

F = TypeVar("F", bound=Callable[[Any, Cells, int], Iterable[Primitive]])


@dataclass(frozen=True, repr=False)
class Model:
    """Its solutions are the ways to pick a digit from each domain that keep all the constraints.

    side          the digits are 1 to `side`
    fixed         each cell's digit if a given or the reduction has settled it, and else 0
    units         the groups of cells that hold every digit once
    beyond_units  the primitives of the other rules, and then those that are only implied
    """

    side: int
    fixed: Grid
    units: tuple[Cells, ...]
    beyond_units: tuple[Primitive, ...]
    _open: list[int]  # a mask for each cell that is not fixed, and else 0

    @cached_property
    def domains(self) -> list[tuple[int, ...]]:
        """For each cell, the digits that it may hold, in ascending order. There may be none."""
        cells = zip(self.fixed, self._open, strict=True)
        return [(digit,) if digit else digits_of(mask) for digit, mask in cells]

    @cached_property
    def constraints(self) -> list[Primitive]:
        """A Distinct for each unit, and then the primitives beyond the units."""
        return [*map(Distinct, self.units), *self.beyond_units]

    def __repr__(self) -> str:
        size = f"{len(self.fixed):,} cells, {self.side} digits"
        return f"<Model: {size}, {len(self.constraints):,} constraints>"


@typed
def lower(puzzle: Puzzle, reduce: bool | str = False) -> Model:
    """The model of a puzzle. Its domains are the givens and the pencil marks.

    With `reduce`, a given also leaves the domains of its units. With `reduce="singles"`, naked
    and hidden singles are then fixed too. With `reduce="rules"`, each other rule narrows the
    domains as well, and what is then certain to hold is left out.
    """
    require_puzzle(puzzle)
    require_digits_from_one(puzzle)
    board, (masks, fixed) = puzzle.board, narrowed(puzzle, reduce)
    others = _beyond_units(board, is_lean := reduce == "rules")
    if is_lean:
        masks, fixed, others = after_rules(board, masks, fixed, others)
    return Model(board.side, fixed, board.units, tuple(others), masks)


def require_few_candidates(model: Model, subject: str) -> None:
    """Refuse a formula that would need an object for each of too many digits in cells."""
    if sum(map(int.bit_count, model._open)) > MAX_VARIABLES:
        raise RefusedError(f"{subject} would pass the limit of 5 million variables.")


def _beyond_units(board: Board, is_lean: bool) -> list[Primitive]:
    """A lean list has a long sum only in its shorter form, and none of the longer innies."""
    stated = list(_of_rules(board))
    shorter = shortened(stated, board)
    longest = board.side // 2 if is_lean else board.side - 1
    implied = [*implied_sums(board, longest), *tight_parts(stated, board)]
    if is_lean:
        return [*shorter, *implied]
    return [*stated, *implied, *(b for a, b in zip(stated, shorter, strict=True) if a is not b)]


@typed
def register(kind: type[Rule]) -> Callable[[F], F]:
    """A decorator that gives your own class of rules a lowering.

    The function takes the rule, the numbers of its cells and the number of digits. It yields
    primitives on those cells that together say just what `holds` says. Subclasses inherit it,
    unless they redefine `holds`.
    """
    if not (isinstance(kind, type) and issubclass(kind, Rule)):
        raise UsageError(f"register takes a class of rules, as in @register(MyRule), not {kind!r}.")
    if is_ours(kind):
        raise UsageError(f"The rule {kind.__name__} is built in. Register a subclass of it.")
    return lowering.register(kind)


def _of_rules(board: Board) -> Iterator[Primitive]:
    """Built-in rules that differ only in their cells are lowered once, onto cells 0, 1, 2, ..."""
    templates: dict[Hashable, list[Primitive]] = {}
    for rule, cells in in_time(board.scopes):
        if not rule.is_built_in:
            yield from _of_users_rule(rule.unshuffled, cells, board)
        elif not board.is_unit(rule):
            arguments = (it for name, it in vars(rule).items() if name not in ("cells", "name"))
            if (key := (type(rule), len(cells), *arguments)) not in templates:
                templates[key] = list(_primitives(rule, tuple(range(len(cells))), board.side))
            yield from (it._on(tuple([cells[n] for n in it.cells]), rule) for it in templates[key])


def _of_users_rule(rule: Rule, cells: Cells, board: Board) -> list[Primitive]:
    """Its primitives, once whatever the user wrote beside `holds` is seen to agree with that."""
    kind, primitives = rule.lowered_as(), list(_primitives(rule, cells, board.side))
    if cells and (not is_ours(kind) if kind else type(rule).allows is not Rule.allows):
        require_agreement(rule, cells, board, kind and LOWERINGS[kind], primitives)
    return primitives


def _primitives(rule: Rule, cells: Cells, side: int) -> Iterator[Primitive]:
    kind = rule.lowered_as()
    if kind is None or is_ours(kind):
        made = LOWERINGS[kind](rule, cells, side) if kind else [listed(rule, cells)]
    else:
        try:
            made = LOWERINGS[kind](rule, cells, side)
            made = [_checked(it, cells) for it in (made if isinstance(made, Iterable) else [made])]
        except Exception as error:
            cause = describe(error).removesuffix(".")
            raise UsageError(f"The lowering of {rule} is at fault: {cause}.") from error
    return (primitive._on(primitive.cells, rule) for primitive in made)


def _checked(primitive: object, own: Cells) -> Primitive:
    """A user's primitive with plain values in it, if the encodings would all read it alike."""
    if not isinstance(primitive, Distinct | OneOfSets | Linear | Table | Automaton):
        raise UsageError(f"it gave {primitive!r}, which is no primitive")
    name, cells = type(primitive).__name__, tuple(primitive.cells)
    if not cells or not set(own).issuperset(cells):
        raise UsageError(f"its {name} must be on some of the numbers in `cells`, not on {cells}")
    if isinstance(primitive, Distinct | OneOfSets) and len(set(cells)) < len(cells):
        raise UsageError(f"its {name} has a cell twice")
    return _checked_arguments(replace(primitive, cells=_plain(cells)))


def _checked_arguments(primitive: Primitive) -> Primitive:
    cells = primitive.cells
    match primitive:
        case Table() if len(cells) != 2:
            raise UsageError(f"a Table is on two cells, not {len(cells)}; an Automaton takes more")
        case Table(_, fits) if not callable(fits):
            raise UsageError("a Table takes a function of two digits, as in lambda a, b: a < b")
        case Automaton(_, start, step, accepts):
            if not (callable(step) and callable(accepts)):
                raise UsageError("`step` and `accepts` of its Automaton must be functions")
            hash((start, step(start, 0, 1)))  # States are keys, so a list would fail much later.
        case Linear(_, weights, total):
            if len(weights := _plain(weights)) != len(cells):
                raise UsageError(f"its Linear has {len(weights)} weights for {len(cells)} cells")
            return Linear(primitive.cells, weights, operator.index(total))
        case OneOfSets(_, sets):
            sets = list(dict.fromkeys(frozenset(_plain(digits)) for digits in sets))
            if any(len(digits) != len(cells) for digits in sets):
                raise UsageError(f"each set of its OneOfSets needs {len(cells)} different digits")
            return OneOfSets(primitive.cells, [it for it in sets if min(it) > 0])
    return primitive


def _plain(numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(operator.index, numbers))
