"""The Boolean variables of all cells in the order encoding, the log encoding or a user's."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from operator import index
from typing import NoReturn, Self

from sudokulab.core.board import Grid
from sudokulab.core.clock import in_time
from sudokulab.core.errors import UsageError, describe
from sudokulab.core.masks import digits_of
from sudokulab.encodings.amo import Fresh
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables
from sudokulab.encodings.variables import Code, Encoding


class CodedVariables(CellVariables):
    """The domains of `x`, with a code for each cell. Its variables run from 1 to `len`, by cell."""

    def __init__(self, x: CellVariables, codes: Iterable[Code]) -> None:
        super().__init__(x.board, x.open_masks, x.decided)
        self.codes: list[dict[int, Sequence[int]]] = []  # each cell's digits, with their literals
        self.exactly_one_digit: list[Sequence[int]] = []  # the clauses of all codes
        offsets, self._used = [0], set[int]()
        for cell, code in enumerate(codes):
            holds = [[]] if self.decided[cell] else code.holds
            self.codes.append(dict(zip(self.digits_in(cell), holds, strict=True)))
            if code.at_most is not None:
                self.order_literals[cell] = code.at_most
            self.exactly_one_digit += code.clauses
            self._used |= (own := _variables(code))
            offsets.append(max({offsets[-1], *own}))
        self.number_from(offsets)

    @classmethod
    def encoded(cls, x: CellVariables, encoding: Encoding) -> Self:
        """Each open cell of `x` in this encoding."""
        fresh = count(1).__next__

        def code(cell: int) -> Code:
            if digits := digits_of(x.open_masks[cell]):
                return checked_code(encoding, digits, fresh)
            return Code([], [] if x.decided[cell] else [[]], [])

        return cls(x, map(code, in_time(range(len(x.decided)))))

    def holds(self, cell: int, digit: int) -> list[int]:
        self.require_digit(cell, digit)
        return list(self.codes[cell].get(digit, [FALSE]))

    def meaning(self, variable: int) -> None:
        return None

    def _no_literal(self, _: object) -> NoReturn:
        raise UsageError(
            "Only direct variables have one literal for a digit in a cell. "
            "Use x.holds(cell, digit) or x.lacks(cell, digit)."
        )

    __getitem__ = of_cell = by_digit = _no_literal  # type: ignore[assignment]

    def placements(self, model: Iterable[int]) -> Iterator[tuple[int, int]]:
        true = set(model)
        true.update([-variable for variable in self._used - true])
        for cell, code in zip(self.board.cells, self.codes, strict=False):
            yield from ((cell, digit) for digit, holds in code.items() if true.issuperset(holds))

    def runs(self, cell: int, digits: Iterable[int]) -> list[tuple[int, ...]]:
        """These digits in groups that one clause rules out. Order literals allow ranges."""
        if cell not in self.order_literals:
            return [(digit,) for digit in digits]
        groups = groupby(self.digits_in(cell), set(digits).__contains__)
        return [tuple(run) for is_among, run in groups if is_among]

    def outside(self, cell: int, run: Sequence[int]) -> list[int]:
        """The clause that rules out one of the groups that `runs` gives."""
        if cell not in self.order_literals:
            return self.lacks(cell, run[0])
        bounds, digits = [FALSE, *self.order_literals[cell], TRUE], self.digits_in(cell)
        return [bounds[digits.index(run[0])], -bounds[digits.index(run[-1]) + 1]]

    def none_of(self, cell: int, digits: Iterable[int]) -> list[list[int]]:
        return [self.outside(cell, run) for run in self.runs(cell, digits)]

    def blocking_clause(self, givens: Grid, grid: Grid) -> list[int]:
        lacking = (self.lacks(cell, digit) for cell, digit in enumerate(grid) if not givens[cell])
        return list(chain.from_iterable(lacking))


def checked_code(encoding: Encoding, digits: Sequence[int], fresh: Fresh) -> Code:
    """One cell's code in plain lists, if the encoding gave something of that shape."""
    taken: list[int] = []

    def take() -> int:
        taken.append(fresh())
        return taken[-1]

    try:
        holds, clauses, at_most = encoding(digits, take)
        holds, clauses = ([list(map(index, row)) for row in rows] for rows in (holds, clauses))
        code = Code(holds, clauses, None if at_most is None else list(map(index, at_most)))
        if _variables(code) != set(taken):
            raise UsageError("it must use the variables that `fresh` gave it, and no others")
        if len(code.holds) != len(digits) or (
            at_most is not None and len(at_most) != len(digits) - 1
        ):
            raise UsageError("`holds` has an item for each digit, and `at_most` has one fewer")
    except Exception as error:
        cause = describe(error).removesuffix(".")
        raise UsageError(f"The variable encoding gave no Code for {digits}: {cause}.") from error
    return code


def _variables(code: Code) -> set[int]:
    return set(map(abs, chain(*code.holds, *code.clauses, code.at_most or ())))
