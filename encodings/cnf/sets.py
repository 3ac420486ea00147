"""OneOfSets, such as the digit combinations of a killer cage, in CNF."""

from collections.abc import Iterator

from sudokulab.encodings.cardinality import AllOf, AtLeastOne, Constraint, ExactlyOne
from sudokulab.encodings.cnf import distinct, linear
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.constraints.primitives import Distinct, Linear, OneOfSets
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables

Split = tuple[list[int], list[int]]  # the variables of the sets that have a digit, and of the rest


def support(primitive: OneOfSets, x: CellVariables) -> Iterator[Constraint]:
    """The cells have a digit, once, exactly if the chosen set has it."""
    some_set, splits = _set_variables(primitive, x)
    yield some_set
    for places, (using, lacking) in zip(x.by_digit(primitive.cells), splits, strict=True):
        has = x.fresh() if using and lacking else TRUE if using else FALSE
        yield ExactlyOne([-has, *places])
        yield AllOf([[-chosen, has] for chosen in using])
        yield AllOf([*([-chosen, -has] for chosen in lacking), [-has, *using], [has, *lacking]])


def compact(primitive: OneOfSets, x: CellVariables) -> Iterator[Constraint]:
    """As `support`, and a digit is either in the cells or in the rest of a unit that they share."""
    cells, board = primitive.cells, x.board
    shared = sorted(set.intersection(*(set(board.units_of[cell]) for cell in cells)))
    rests = [x.by_digit(cell for cell in board.units[unit] if cell not in cells) for unit in shared]
    some_set, splits = _set_variables(primitive, x)
    yield some_set
    for (using, lacking), places, *elsewhere in zip(splits, x.by_digit(cells), *rests, strict=True):
        if not using:
            yield AllOf([[-place] for place in places])
            continue
        has = TRUE if not lacking else using[0] if len(using) == 1 else x.fresh()
        clauses = [[-chosen, -has] for chosen in lacking]
        if has not in using:
            clauses += [*([-chosen, has] for chosen in using), [-has, *using], [has, *lacking]]
        yield AllOf(clauses)
        yield ExactlyOne([-has, *places])
        yield from (ExactlyOne([has, *rest]) for rest in elsewhere)


def conflict(primitive: OneOfSets, x: CodedVariables) -> Iterator[Constraint]:
    """The cells differ, and have only digits of the chosen set. Order literals add the sum."""
    cells = primitive.cells
    yield from distinct.conflict(Distinct(cells), x)
    some_set, splits = _set_variables(primitive, x)
    yield some_set
    for digit, (using, lacking) in enumerate(splits, 1):
        has = x.fresh() if using and lacking else TRUE if using else FALSE
        yield AllOf([[*x.lacks(cell, digit), has] for cell in cells])
        yield AllOf([*([-chosen, -has] for chosen in lacking), [-has, *using]])
    if (total := primitive.shared_total) is not None and x.are_ordered(cells):
        yield from linear.order(Linear(cells, [1] * len(cells), total), x)


def _set_variables(primitive: OneOfSets, x: CellVariables) -> tuple[Constraint, list[Split]]:
    """The clause that some set is chosen, and for each digit the sets with and without it."""
    sets = primitive.sets
    variables = [TRUE] if len(sets) == 1 else [x.fresh() for _ in sets]
    splits: list[Split] = [([], []) for _ in x.board.digits]
    for digit, (using, lacking) in enumerate(splits, 1):
        for variable, digits in zip(variables, sets, strict=True):
            (using if digit in digits else lacking).append(variable)
    return AtLeastOne(variables), splits
