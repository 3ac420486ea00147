"""The model as a 0-1 integer program: the assignment model, with no objective.

Bartlett, Chartier, Langville and Rankin, An Integer Programming Model for the Sudoku Problem
(2008). A variable says that a cell holds a digit. A sum is a row, and an automaton is a flow.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any, Literal, NamedTuple

from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.clock import check_time, in_time
from sudokulab.core.errors import InputError
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.constraints.model import MAX_VARIABLES, too_many_variables
from sudokulab.encodings.formula import Formula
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
from sudokulab.encodings.ortools_loading import load_ortools
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

__all__ = ["MipModel", "encode"]

# Solvers take a value within 1e-6 of 0 or 1 for whole. Times a larger coefficient, that could
# hide a difference of 1 in a sum, so such a sum becomes a flow, whose coefficients are 1 and -1.
_LARGEST_COEFFICIENT = 10_000

# CPLEX reads lines of up to 510 characters. A row may go on in the next line, before any term.
_LONG_LINE = re.compile(r"(?=.{256})(.{1,250})(?= [+-])")


class Row(NamedTuple):
    """The variables, by number, each times its coefficient, stand in this relation to `bound`."""

    terms: Mapping[int, int]
    relation: Literal["=", ">="]
    bound: int
    name: str


@dataclass(repr=False)
class MipModel(Formula):
    """`x[cell, digit]` is the number of a variable, for each digit of the cell's domain.

    `names` has the name of each variable, such as `r1c3_4` for a 4 in r1c3.
    """

    x: dict[tuple[int, int], int] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    _rows: list[Row] = field(default_factory=list)

    solved_by = "mip"

    @typed
    def decode(self, values: Sequence[float]) -> Grid:
        """The grid that the variables' values round to. `sudokulab.check` says if it is right."""
        cells = self.puzzle.board.cells
        placed = [
            (c, d) for (c, d), number in self.x.items() if values[number] > 0.5 and c in cells
        ]
        if [cell for cell, _ in placed] != list(cells):
            raise InputError("The values do not round to one digit for each cell.")
        return tuple(digit for _, digit in placed)

    def to_mathopt(self) -> Any:
        """As a model of OR-Tools' MathOpt, in which a variable's id is its number."""
        return load_ortools("math_opt.python.mathopt").Model.from_model_proto(self._proto())

    def to_mps(self) -> str:
        """In free MPS."""
        return self.heading("*") + str(self._in_model_builder().export_to_mps_string())

    def to_lp(self) -> str:
        """In CPLEX's LP format. The objective is 0 times a variable, since GLPK needs a term."""
        text = str(self._in_model_builder().export_to_lp_string())
        text = text.replace(" Obj: \n", f" Obj: 0 {self.names[0]}\n", 1)
        return self.heading("\\") + _LONG_LINE.sub("\\1\n", text)

    def to_opb(self) -> str:
        """For the pseudo-Boolean competition, whose variables are x1 and up. Comments name them."""
        rows = self._rows
        equations = sum(row.relation == "=" for row in rows)
        largest = max(abs(row.bound) + sum(map(abs, row.terms.values())) for row in rows)
        sizes = f"#constraint= {len(rows)} #equal= {equations} intsize= {largest.bit_length()}"
        lines = [f"* #variable= {len(self.names)} {sizes}\n"]
        lines.append(self.heading("*"))
        lines += (f"* x{number} {name}\n" for number, name in enumerate(self.names, 1))
        for row in self._rows:
            terms = " ".join(f"{weight:+} x{number + 1}" for number, weight in row.terms.items())
            lines.append(f"{terms} {row.relation} {row.bound} ;\n")
        return "".join(lines)

    def restricted(self, fixed: Mapping[int, int], known: Grid | None) -> "MipModel":
        """A copy in which these variables have these values, and the known grid is ruled out."""
        rows = [Row({number: 1}, "=", value, f"fix{number}") for number, value in fixed.items()]
        if known:
            terms = {self.x[pair]: -1 for pair in enumerate(known)}
            rows.append(Row(terms, ">=", 1 - len(known), "differs"))
        return replace(self, _rows=self._rows + rows)

    def _proto(self) -> Any:
        from ortools.math_opt.model_pb2 import ModelProto

        size, rows, proto = len(self.names), self._rows, ModelProto(name="sudoku")
        variables, constraints = proto.variables, proto.linear_constraints
        variables.ids.extend(range(size))
        variables.names.extend(self.names)
        variables.lower_bounds.extend([0] * size)
        variables.upper_bounds.extend([1] * size)
        variables.integers.extend([True] * size)
        constraints.ids.extend(range(len(rows)))
        constraints.names.extend(row.name for row in rows)
        constraints.lower_bounds.extend(row.bound for row in rows)
        constraints.upper_bounds.extend(row.bound if row.relation == "=" else inf for row in rows)
        matrix = proto.linear_constraint_matrix
        for number, row in enumerate(in_time(rows)):
            matrix.row_ids.extend([number] * len(row.terms))
            matrix.column_ids.extend(row.terms)
            matrix.coefficients.extend(row.terms.values())
        return proto

    def _in_model_builder(self) -> Any:
        """Of OR-Tools' interfaces, this one writes both formats."""
        built = load_ortools("linear_solver.python.model_builder_helper").ModelBuilderHelper()
        converter = load_ortools("math_opt.io.python.mps_converter")
        built.import_from_mps_string(converter.model_proto_to_mps(self._proto()))
        return built

    def _new(self, name: str) -> int:
        if len(self.names) >= MAX_VARIABLES:
            raise too_many_variables("integer program", self.puzzle)
        self.names.append(name)
        return len(self.names) - 1

    def _add(self, terms: Iterable[tuple[int, int]], relation: Any, bound: int, name: str) -> None:
        """A row, with each variable once and in order. No format has a row without any."""
        check_time()
        merged: Counter[int] = Counter()
        for number, weight in terms:
            merged[number] += weight
        if kept := {number: merged[number] for number in sorted(merged) if merged[number]}:
            self._rows.append(Row(kept, relation, bound, name))
        elif bound > 0 or (bound and relation == "="):
            self._rows.append(Row({self._new(f"never_{name}"): 1}, ">=", 2, name))

    @property
    def size(self) -> dict[str, int]:
        return {"variables": len(self.names), "constraints": len(self._rows)}


@typed
def encode(
    puzzle: Puzzle | Model, reduce: bool | str = True, *, implied: bool | str | None = None
) -> MipModel:
    """The program whose 0-1 points are the solutions. A puzzle is first lowered."""
    model = model_of(puzzle, reduce, implied, default_reduce=True)
    model.require_few_candidates("integer program")
    model = decomposed(model, partial(_takes, model.side))
    built = MipModel(model.puzzle, model.settings)
    for cell, (digits, name) in enumerate(zip(model.domains, model.variable_names, strict=True)):
        built.x.update({(cell, digit): built._new(f"{name}_{digit}") for digit in digits})
        built._add(((built.x[cell, digit], 1) for digit in digits), "=", 1, f"cell_{name}")
    for number, unit in enumerate(model.units, 1):
        for digit in range(1, model.side + 1):
            built._add(_holding(built, unit, digit), "=", 1, f"unit{number}_has_{digit}")
    for number, primitive in enumerate(model.beyond_units, 1):
        for count, row in enumerate(_rows(primitive, built, model, f"rule{number}"), 1):
            built._add(*row, f"rule{number}_row{count}")
    return built


Terms = list[tuple[int, int]]
Rows = Iterator[tuple[Terms, str, int]]


def _rows(primitive: Primitive, built: MipModel, model: Model, name: str) -> Rows:
    cells, x, digits = primitive.cells, built.x, range(1, model.side + 1)
    match primitive:
        case Distinct():
            yield from ((_holding(built, cells, digit, -1), ">=", -1) for digit in digits)
        case Table():  # A digit needs one that fits it in the other cell.
            sides = zip(cells, cells[::-1], primitive.supports(model.side), strict=True)
            for own, other, fitting in sides:
                for d in model.domains[own]:
                    support = [(x[other, e], 1) for e in digits_of(fitting[d]) if (other, e) in x]
                    yield [*support, (x[own, d], -1)], ">=", 0
        case OneOfSets(_, sets):  # The cells hold a digit as often as the chosen set does.
            chosen = {built._new(f"{name}_set{n}"): held for n, held in enumerate(sets, 1)}
            yield [(number, 1) for number in chosen], "=", 1
            for digit in digits:
                using = [(number, -1) for number, held in chosen.items() if digit in held]
                yield [*_holding(built, cells, digit), *using], "=", 0
        case Linear(_, weights, total, relation):
            sign, pairs = -1 if relation == "<=" else 1, zip(cells, weights, strict=True)
            terms = [(x[cell, d], sign * w * d) for cell, w in pairs for d in model.domains[cell]]
            yield terms, "=" if relation == "==" else ">=", sign * total
        case Automaton():
            yield from _flow(primitive, built, model, name)


def _flow(automaton: Automaton, built: MipModel, model: Model, name: str) -> Rows:
    """One unit flows through the layers. The edges that read a digit carry its variable."""
    layers = automaton.unrolled([model.domains[cell] for cell in automaton.cells])
    balance: dict[tuple[int, int], Terms] = defaultdict(list)  # of each layer's states
    for layer, (cell, edges) in enumerate(zip(automaton.cells, layers, strict=True)):
        reading = {digit: [(built.x[cell, digit], -1)] for digit in model.domains[cell]}
        for state, digit, to in edges:
            edge = built._new(f"{name}_step{layer + 1}_from{state}_by{digit}")
            reading[digit].append((edge, 1))
            balance[layer, state].append((edge, -1))
            balance[layer + 1, to].append((edge, 1))
        yield from ((terms, "=", 0) for terms in reading.values())
    yield from ((terms, "=", 0) for (layer, _), terms in balance.items() if 0 < layer < len(layers))


def _holding(built: MipModel, cells: Iterable[int], digit: int, weight: int = 1) -> Terms:
    return [(built.x[cell, digit], weight) for cell in cells if (cell, digit) in built.x]


def _takes(side: int, primitive: Primitive) -> bool:
    if not isinstance(primitive, Linear):
        return not is_wide_table(primitive)
    largest: Counter[int] = Counter()  # coefficient of each cell, which may occur twice
    terms = zip(primitive.cells, primitive.weights, primitive.highest_digits(side), strict=True)
    for cell, weight, highest in terms:
        largest[cell] += abs(weight) * highest
    return max(largest.values()) <= _LARGEST_COEFFICIENT and abs(primitive.total) <= largest.total()
