"""The model in MiniZinc: an integer for each cell, and a global constraint for each primitive."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sudokulab.core.arguments import typed
from sudokulab.core.clock import in_time
from sudokulab.core.errors import unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.formula import Formula, comment
from sudokulab.encodings.model import (
    Automaton,
    Distinct,
    Linear,
    Model,
    OneOfSets,
    Primitive,
    Table,
    model_of,
)
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

__all__ = ["MiniZincModel", "encode"]

# Gecode 6.2 knows `value_propagation` only as `val`, and would use bounds in its place.
ANNOTATIONS = {"value": "value_propagation :: val", "bounds": "bounds", "domain": "domain"}
_LARGEST = 2**31 - 2  # Many solvers have no larger integers, so such a sum becomes an automaton.


@dataclass(repr=False)
class MiniZincModel(Formula):
    """MiniZinc's `items`, which the caller may add to. A cell's variable is named as in r1c3."""

    items: list[str]
    consistency: str

    option_names = ("consistency", "reduce", "implied")
    solved_by = "minizinc"

    def to_mzn(self) -> str:
        """A whole model. Its output is the array `grid`, row by row."""
        return self.heading("%") + "".join(f"{item}\n" for item in self.items)

    @property
    def size(self) -> dict[str, int]:
        kinds = Counter(item.partition(" ")[0] for item in self.items)
        return {"variables": kinds["var"], "constraints": kinds["constraint"]}


@typed
def encode(
    puzzle: Puzzle | Model,
    consistency: str = "domain",
    reduce: bool | str = True,
    *,
    implied: bool | str | None = None,
) -> MiniZincModel:
    """The model, with `value`, `bounds` or `domain` consistency asked of each AllDifferent."""
    if consistency not in ANNOTATIONS:
        raise unknown("consistency", consistency, ANNOTATIONS)
    model = model_of(puzzle, reduce, implied, default_reduce=True)
    model, names = decomposed(model, partial(_takes, model.side)), model.variable_names
    items = ['include "alldifferent.mzn";', *["annotation val;"] * (consistency == "value")]
    if model.beyond_units:
        items += ['include "regular.mzn";', 'include "table.mzn";']
    items += map("var {}: {};".format, map(_set, model.domains), names)
    grid = _array(names[: len(model.puzzle.givens)])
    items.append(f"array[int] of var int: grid :: add_to_output = {grid};")
    for primitive in in_time(model.constraints):
        if primitive.rule:
            items.append(comment("%", str(primitive.rule)))
        items += map("constraint {};".format, _constraints(primitive, model, consistency))
    settings = {"consistency": consistency, **model.settings}
    return MiniZincModel(model.puzzle, settings, [*items, "solve satisfy;"], consistency)


def _takes(side: int, primitive: Primitive) -> bool:
    if isinstance(primitive, Linear):
        return primitive.magnitude(side) + abs(primitive.total) < _LARGEST
    return not is_wide_table(primitive)


def _constraints(primitive: Primitive, model: Model, consistency: str) -> Iterator[str]:
    cells = [model.variable_names[cell] for cell in primitive.cells]
    if isinstance(primitive, Distinct | OneOfSets):
        yield f"alldifferent({_array(cells)}) :: {ANNOTATIONS[consistency]}"
    match primitive:
        case Table():
            pairs = primitive.allowed_pairs(model.side)
            yield f"table({_array(cells)}, {_matrix(pairs)})" if pairs else "false"
        case OneOfSets(_, sets):
            within = f"forall(cell in {_array(cells)})(cell in digits)"
            yield f"exists(digits in {_array(map(_set, sets))})({within})" if sets else "false"
            if (total := primitive.shared_total) is not None:
                yield f"sum({_array(cells)}) = {total}"
        case Linear(_, weights, total, relation):
            terms = (c if w == 1 else f"{w} * {c}" for w, c in zip(weights, cells, strict=True))
            yield f"{' + '.join(terms).replace('+ -', '- ')} {relation.replace('==', '=')} {total}"
        case Automaton():
            yield _regular(primitive, cells, model)


def _regular(automaton: Automaton, cells: list[str], model: Model) -> str:
    """The states of all layers are numbered from 1, and a move to 0 rejects."""
    layers = automaton.unrolled([model.domains[cell] for cell in automaton.cells])
    if not layers[0]:
        return "false"
    numbers, moves = {(0, 0): 1}, {}
    for layer, edges in enumerate(layers):
        for state, digit, to in edges:
            moves[layer, state, digit] = numbers.setdefault((layer + 1, to), len(numbers) + 1)
    last, highest = len(numbers), max(automaton.highest_digits(model.side))
    table = [[moves.get((*state, d), 0) for d in range(1, highest + 1)] for state in numbers]
    return f"regular({_array(cells)}, {last}, {highest}, {_matrix(table)}, 1, {{{last}}})"


def _set(digits: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, sorted(digits))) + "}"


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _matrix(rows: Iterable[Sequence[int]]) -> str:
    return f"[| {' | '.join(', '.join(map(str, row)) for row in rows)} |]"
