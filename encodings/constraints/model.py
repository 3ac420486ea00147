"""The Model: all that a solver must be told, in no solver's terms."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from sudokulab.core.arguments import typed
from sudokulab.core.board import Cells, Grid
from sudokulab.core.errors import RefusedError, UsageError, describe
from sudokulab.core.masks import digits_of, mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.constraints.admission import Auxiliary, checked, numbered
from sudokulab.encodings.constraints.primitives import Distinct, Primitive

MAX_VARIABLES = 5_000_000


@dataclass(frozen=True, repr=False)
class Model:
    """Variables with their domains, and primitive constraints. Nothing changes it in place.

    The first variables are the cells, and any others are auxiliary. A solution is a grid for which
    the auxiliary variables have some values that keep all the constraints.

    puzzle        the source of the units, and what an answer is checked against
    fixed         each variable's digit if a given or the reduction has settled it, and else 0
    open_masks    the domain of each variable that is not fixed, and else 0
    beyond_units  the primitives of the other rules, and then the implied and the added ones
    """

    puzzle: Puzzle
    fixed: Grid
    open_masks: list[int]
    beyond_units: tuple[Primitive, ...] = ()
    auxiliaries: tuple[Auxiliary, ...] = ()
    reduce: bool | str = False
    implied: bool | str | None = None

    option_names: ClassVar = ("reduce", "implied")

    @property
    def side(self) -> int:
        """The digits of a cell are 1 to `side`."""
        return self.puzzle.board.side

    @property
    def units(self) -> tuple[Cells, ...]:
        """The groups of cells that hold every digit once."""
        return self.puzzle.board.units

    @cached_property
    def domains(self) -> list[tuple[int, ...]]:
        """For each variable, the digits that it may hold, in ascending order. There may be none."""
        variables = zip(self.fixed, self.open_masks, strict=True)
        return [(digit,) if digit else digits_of(mask) for digit, mask in variables]

    @property
    def constraints(self) -> list[Primitive]:
        """A Distinct for each unit, and then the primitives beyond the units."""
        return [*map(Distinct, self.units), *self.beyond_units]

    @typed
    def with_constraints(self, *primitives: Primitive) -> "Model":
        """A model that also has these constraints, on numbers of cells or on new `Auxiliary`s."""
        auxiliaries, added = list(self.auxiliaries), list[Primitive]()
        for primitive in primitives:
            try:
                plain = checked(primitive, range(len(self.fixed)))
            except (TypeError, ValueError) as error:
                cause = describe(error).removesuffix(".")
                raise UsageError(f"One of the primitives is at fault: {cause}.") from error
            added += numbered(plain, self.side, len(self.puzzle.givens), auxiliaries)
        return self.extended(added, auxiliaries[len(self.auxiliaries) :])

    @typed
    def without_constraints(self, *primitives: Primitive) -> "Model":
        """A model that lacks these constraints, which are some of `beyond_units`."""
        if strangers := [each for each in primitives if each not in self.beyond_units]:
            raise UsageError(f"{strangers[0]} is not among the model's `beyond_units`.")
        kept = tuple(each for each in self.beyond_units if each not in primitives)
        return replace(self, beyond_units=kept)

    def extended(self, primitives: list[Primitive], auxiliaries: list[Auxiliary]) -> "Model":
        """A model with more primitives, which are already numbered, and more variables."""
        return replace(
            self,
            fixed=self.fixed + (0,) * len(auxiliaries),
            open_masks=self.open_masks + [(1 << variable.size) - 1 for variable in auxiliaries],
            beyond_units=(*self.beyond_units, *primitives),
            auxiliaries=(*self.auxiliaries, *auxiliaries),
        )

    @property
    def domain_masks(self) -> list[int]:
        """`domains` as bit masks."""
        variables = zip(self.fixed, self.open_masks, strict=True)
        return [1 << digit - 1 if digit else mask for digit, mask in variables]

    @cached_property
    def variable_names(self) -> list[str]:
        """As in r1c3 and aux1."""
        auxiliary = (f"aux{number}" for number, _ in enumerate(self.auxiliaries, 1))
        return [*map(str, self.puzzle.board.positions), *auxiliary]

    @property
    def settings(self) -> dict[str, str]:
        """The options that it was lowered with, as a SPEC writes them."""
        values = {name: getattr(self, name) for name in self.option_names}
        return {name: str(value).lower() for name, value in values.items() if value is not None}

    def require_few_candidates(self, formula: str) -> None:
        """Refuse a formula with an object for each candidate, if there would be too many."""
        if sum(map(int.bit_count, self.open_masks)) > MAX_VARIABLES:
            raise too_many_variables(formula, self.puzzle)

    def __repr__(self) -> str:
        auxiliary = f"{len(self.auxiliaries):,} auxiliary variables, " if self.auxiliaries else ""
        size = f"{len(self.puzzle.givens):,} cells, {self.side} digits"
        return f"<Model: {size}, {auxiliary}{len(self.constraints):,} constraints>"


def too_many_variables(formula: str, puzzle: Puzzle) -> RefusedError:
    """The error for a formula above MAX_VARIABLES."""
    limit = "would pass the limit of 5 million variables"
    return RefusedError(f"The {formula} for this {puzzle.board} {limit}.")


def candidate_masks(puzzle: Puzzle) -> list[int]:
    """For each cell, a mask of its pencil marks, or 0 if it has a given."""
    every = (1 << puzzle.board.side) - 1
    masks = [0 if given else every for given in puzzle.givens]
    for cell, candidates in enumerate(puzzle.candidates or ()):
        masks[cell] &= mask_of(candidates)
    return masks
