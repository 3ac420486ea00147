"""The model as a formula of integer arithmetic, in the terms of Z3.

A cell is a bounded integer, and "the cell holds this digit" is an equation.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError, unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.model import Model, lower, require_few_candidates
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table

__all__ = ["SmtModel", "encode"]

MODELS = ("distinct", "cardinality")

Term = Any  # of Z3, which is optional and so is imported late


def load_z3() -> Any:
    """The module, or RefusedError with what to install."""
    try:
        import z3
    except ImportError:
        advice = "install sudokulab with the extra [smt], or `pip install z3-solver`"
        raise RefusedError(f"SMT needs Z3: {advice}.") from None
    return z3


@dataclass(repr=False)
class SmtModel(Formula):
    """Z3 terms: the `assertions`, which the caller may add to, and an integer for each cell."""

    puzzle: Puzzle
    assertions: list[Term]
    cells: Sequence[Term]
    model: str
    reduce: bool | str
    _is_extended: bool = False  # by the caller, perhaps, and so of any logic

    _solved_by = "smt"
    _encoding_options = ("model", "reduce")

    @typed
    def decode(self, model: Any) -> Grid:
        """The grid of a Z3 model."""
        return tuple(model.eval(cell, True).as_long() for cell in self.cells)

    def to_smt2(self) -> str:
        """In SMT-LIB 2. The `distinct` model is standard, and `cardinality` is for Z3 alone."""
        logic = "QF_LIA" if self.model == "distinct" else "ALL"
        return f"{self._heading(';')}(set-logic {logic})\n{self._body()}(check-sat)\n"

    def _in_context(self, context: Any) -> "SmtModel":
        """A copy whose terms belong to another context of Z3."""
        terms = load_z3().AstVector()
        for term in [*self.cells, *self.assertions]:
            terms.push(term)
        moved, count = list(terms.translate(context)), len(self.cells)
        return replace(self, cells=moved[:count], assertions=moved[count:])

    def _body(self) -> str:
        solver = load_z3().SimpleSolver()
        solver.add(self.assertions)
        return str(solver.sexpr())

    @property
    def _size(self) -> dict[str, int]:
        return {"variables": len(self.cells), "constraints": len(self.assertions)}

    def __reduce__(self) -> tuple[Any, ...]:
        return _parsed, (self.puzzle, self._body(), self.model, self.reduce, self._is_extended)


@typed
def encode(puzzle: Puzzle, model: str = "distinct", reduce: bool | str = True) -> SmtModel:
    """The formula, with `reduce` as in `model.lower`.

    In the `distinct` model the cells of a unit are distinct, and each digit is in one of them. The
    `cardinality` model says "exactly one" of each digit, by Z3's pseudo-Boolean constraints.
    """
    if model not in MODELS:
        raise unknown("model", model, MODELS)
    require_few_candidates(
        lowered := lower(puzzle, reduce), f"The SMT formula for this {puzzle.board}"
    )
    cells = _integers(puzzle)
    terms = _Terms(lowered, cells, model == "cardinality")
    assertions = list(in_time(terms.cells_and_units()))
    for number, primitive in enumerate(lowered.beyond_units, 1):
        assertions += in_time(terms.of(primitive, f"rule{number}"))
    return SmtModel(puzzle, assertions, cells, model, reduce)


class _Terms:
    """Translates a model. `holds[cell][digit]` is the equation, for each digit of the domain."""

    def __init__(self, model: Model, cells: Sequence[Term], counts: bool) -> None:
        self.z3, self.model, self.cells, self.counts = load_z3(), model, cells, counts
        self.digits = range(1, model.side + 1)
        numerals = {digit: self.z3.IntVal(digit) for digit in self.digits}
        pairs = in_time(zip(cells, model.domains, strict=True))
        # With `==`, Python would put the numeral first, since its class is the narrower one.
        self.holds = [{d: cell.__eq__(numerals[d]) for d in domain} for cell, domain in pairs]

    def cells_and_units(self) -> Iterator[Term]:
        for cell, holds in zip(self.cells, self.holds, strict=True):
            yield self.one_of(list(holds.values()))
            yield from (cell >= min(holds, default=1), cell <= max(holds, default=1))
        for unit in self.model.units:
            if not self.counts:
                yield self.z3.Distinct([self.cells[cell] for cell in unit])
            yield from (self.one_of(self.places(unit, digit)) for digit in self.digits)

    def of(self, primitive: Primitive, name: str) -> Iterator[Term]:
        z3, cells = self.z3, primitive.cells
        match primitive:
            case Distinct():
                yield from self.distinct(cells)
            case Table((first, second), fits):  # A digit needs one that fits it in the other cell.
                for d, holds in self.holds[first].items():
                    yield z3.Implies(
                        holds, self.among(second, (e for e in self.digits if fits(d, e)))
                    )
                for e, holds in self.holds[second].items():
                    yield z3.Implies(
                        holds, self.among(first, (d for d in self.digits if fits(d, e)))
                    )
            case OneOfSets(_, sets):
                yield from self.distinct(cells)
                has = {digit: self.any(self.places(cells, digit)) for digit in self.digits}
                ways = (
                    [it if d in digits else z3.Not(it) for d, it in has.items()] for digits in sets
                )
                yield self.any([z3.And(way) for way in ways])
            case Linear(_, weights, total):
                pairs = zip(weights, map(self.cells.__getitem__, cells), strict=True)
                yield z3.Sum([cell if w == 1 else w * cell for w, cell in pairs]) == total
            case Automaton():
                yield from self.path(primitive, name)

    def path(self, automaton: Automaton, name: str) -> Iterator[Term]:
        """A Boolean for each state. One that is true needs a true edge out of it, and into it."""
        z3, cells = self.z3, automaton.cells
        layers = automaton.unrolled([self.model.domains[cell] for cell in cells])
        here = {0: z3.Bool(f"{name}_start")}
        yield here[0] if layers[0] else z3.BoolVal(False)
        for layer, (cell, edges) in enumerate(zip(cells, layers, strict=True), 1):
            reading, out, into = defaultdict(list), defaultdict(list), defaultdict(list)
            for state, digit, to in edges:
                reading[state, to].append(digit)
            there = {to: z3.Bool(f"{name}_step{layer}_state{to}") for _, to in reading}
            for (state, to), digits in in_time(reading.items()):
                edge = z3.And(here[state], self.among(cell, digits), there[to])
                out[state].append(edge)
                into[to].append(edge)
            for states, incident in [(here, out), (there, into)]:
                yield from (z3.Implies(states[it], self.any(ways)) for it, ways in incident.items())
            yield self.any(list(there.values()))
            here = there

    def distinct(self, cells: Sequence[int]) -> Iterator[Term]:
        if self.counts:
            places = (self.places(cells, digit) for digit in self.digits)
            yield from (self.z3.AtMost(*it, 1) for it in places if len(it) > 1)
        elif len(cells) > 1:
            yield self.z3.Distinct([self.cells[cell] for cell in cells])

    def places(self, cells: Iterable[int], digit: int) -> list[Term]:
        return [self.holds[cell][digit] for cell in cells if digit in self.holds[cell]]

    def among(self, cell: int, digits: Iterable[int]) -> Term:
        return self.any([self.holds[cell][it] for it in digits if it in self.holds[cell]])

    def one_of(self, terms: list[Term]) -> Term:
        """Some are true, of terms that exclude one another anyway."""
        if self.counts and len(terms) > 1:
            return self.z3.PbEq([(it, 1) for it in terms], 1)
        return self.any(terms)

    def any(self, terms: list[Term]) -> Term:
        """In the standard, `or` takes two arguments or more."""
        return (
            self.z3.Or(terms) if len(terms) > 1 else terms[0] if terms else self.z3.BoolVal(False)
        )


def _integers(puzzle: Puzzle) -> list[Term]:
    return [load_z3().Int(str(puzzle.board.position(cell))) for cell in puzzle.board.cells]


def _parsed(puzzle: Puzzle, text: str, *rest: Any) -> SmtModel:
    assertions = list(load_z3().parse_smt2_string(text))
    return SmtModel(puzzle, assertions, _integers(puzzle), *rest)
