"""The model in MiniZinc: an integer for each cell, and a global constraint for each primitive."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sudokulab.core.arguments import typed
from sudokulab.core.clock import in_time
from sudokulab.core.errors import unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.formula import Formula, comment
from sudokulab.encodings.model import Model, lower
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table

__all__ = ["MiniZincModel", "encode"]

# Gecode 6.2 knows `value_propagation` only as `val`, and would use bounds in its place.
ANNOTATIONS = {"value": "value_propagation :: val", "bounds": "bounds", "domain": "domain"}
_LARGEST = 2**31 - 2  # Many solvers have no larger integers, so such a sum becomes an automaton.


@dataclass(repr=False)
class MiniZincModel(Formula):
    """MiniZinc's `items`, which the caller may add to. A cell's variable is named as in r1c3."""

    puzzle: Puzzle
    items: list[str]
    consistency: str
    reduce: bool | str

    _solved_by = "minizinc"
    _encoding_options = ("consistency", "reduce")

    def to_mzn(self) -> str:
        """A whole model. Its output is the array `grid`, row by row."""
        return self._heading("%") + "".join(f"{item}\n" for item in self.items)

    @property
    def _size(self) -> dict[str, int]:
        constraints = sum(item.startswith("constraint") for item in self.items)
        return {"variables": len(self.puzzle.givens), "constraints": constraints}


@typed
def encode(puzzle: Puzzle, consistency: str = "domain", reduce: bool | str = True) -> MiniZincModel:
    """The model, with `value`, `bounds` or `domain` consistency asked of each AllDifferent."""
    if consistency not in ANNOTATIONS:
        raise unknown("consistency", consistency, ANNOTATIONS)
    model, board, strength = lower(puzzle, reduce), puzzle.board, ANNOTATIONS[consistency]
    names = [str(board.position(cell)) for cell in board.cells]
    items = ['include "alldifferent.mzn";', *["annotation val;"] * (consistency == "value")]
    if model.beyond_units:
        items += ['include "regular.mzn";', 'include "table.mzn";']
    items += (f"var {_set(it)}: {name};" for it, name in zip(model.domains, names, strict=True))
    items.append(f"array[int] of var int: grid :: add_to_output = {_array(names)};")
    for primitive in in_time(model.constraints):
        if primitive.rule:
            items.append(comment("%", str(primitive.rule)))
        cells = [names[cell] for cell in primitive.cells]
        items += (f"constraint {it};" for it in _constraints(primitive, cells, model, strength))
    return MiniZincModel(puzzle, [*items, "solve satisfy;"], consistency, reduce)


def _constraints(
    primitive: Primitive, cells: list[str], model: Model, strength: str
) -> Iterator[str]:
    if isinstance(primitive, Distinct | OneOfSets):
        yield f"alldifferent({_array(cells)}) :: {strength}"
    match primitive:
        case Table():
            pairs = primitive._pairs(model.side)
            yield f"table({_array(cells)}, {_matrix(pairs)})" if pairs else "false"
        case OneOfSets(_, sets):
            within = f"forall(cell in {_array(cells)})(cell in digits)"
            yield f"exists(digits in {_array(map(_set, sets))})({within})" if sets else "false"
            if (total := primitive._total) is not None:
                yield f"sum({_array(cells)}) = {total}"
        case Linear(_, weights, total) if (
            sum(map(abs, weights)) * model.side + abs(total) < _LARGEST
        ):
            terms = (it if w == 1 else f"{w} * {it}" for w, it in zip(weights, cells, strict=True))
            yield f"{' + '.join(terms).replace('+ -', '- ')} = {total}"
        case Linear():
            yield _regular(primitive._automaton(model.side), cells, model)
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
    table = [[moves.get((*it, digit), 0) for digit in range(1, model.side + 1)] for it in numbers]
    last = len(numbers)
    return f"regular({_array(cells)}, {last}, {model.side}, {_matrix(table)}, 1, {{{last}}})"


def _set(digits: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, sorted(digits))) + "}"


def _array(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _matrix(rows: Iterable[Sequence[int]]) -> str:
    return f"[| {' | '.join(', '.join(map(str, row)) for row in rows)} |]"
