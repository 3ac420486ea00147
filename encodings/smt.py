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
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.constraints.primitives import RELATIONS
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
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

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

    assertions: list[Term]
    cells: Sequence[Term]
    model: str

    option_names = ("model", "reduce", "implied")
    solved_by = "smt"

    @typed
    def decode(self, model: Any) -> Grid:
        """The grid of a Z3 model."""
        return tuple(model.eval(cell, True).as_long() for cell in self.cells)

    def to_smt2(self) -> str:
        """In SMT-LIB 2. The `distinct` model is standard, and `cardinality` is for Z3 alone."""
        logic = "QF_LIA" if self.model == "distinct" else "ALL"
        return f"{self.heading(';')}(set-logic {logic})\n{self._body()}(check-sat)\n"

    def in_context(self, context: Any) -> "SmtModel":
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
    def size(self) -> dict[str, int]:
        return {"variables": len(self.cells), "constraints": len(self.assertions)}

    def __getstate__(self) -> dict[str, Any]:
        """Z3's terms cannot be pickled, so they travel as text."""
        return vars(self) | {"assertions": self._body(), "cells": list(map(str, self.cells))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        z3 = load_z3()
        vars(self).update(state, cells=list(map(z3.Int, state["cells"])))
        self.assertions = list(z3.parse_smt2_string(state["assertions"]))


@typed
def encode(
    puzzle: Puzzle | Model,
    model: str = "distinct",
    reduce: bool | str = True,
    *,
    implied: bool | str | None = None,
) -> SmtModel:
    """The formula. A puzzle is first lowered with `reduce` and `implied`.

    In the `distinct` model the cells of a unit are distinct, and each digit is in one of them. The
    `cardinality` model says "exactly one" of each digit, by Z3's pseudo-Boolean constraints.
    """
    if model not in MODELS:
        raise unknown("model", model, MODELS)
    lowered = model_of(puzzle, reduce, implied, default_reduce=True)
    lowered.require_few_candidates("SMT formula")
    lowered = decomposed(lowered, lambda primitive: not is_wide_table(primitive))
    terms = _Terms(lowered, model == "cardinality")
    assertions = list(in_time(terms.cells_and_units()))
    for number, primitive in enumerate(lowered.beyond_units, 1):
        assertions += in_time(terms.of(primitive, f"rule{number}"))
    cells = terms.cells[: len(lowered.puzzle.givens)]
    return SmtModel(lowered.puzzle, {"model": model, **lowered.settings}, assertions, cells, model)


class _Terms:
    """Translates a model. `holds[cell][digit]` is the equation, for each digit of the domain."""

    def __init__(self, model: Model, counts: bool) -> None:
        self.z3, self.model, self.counts = load_z3(), model, counts
        self.cells = list(map(self.z3.Int, model.variable_names))
        self.digits = range(1, model.side + 1)
        numerals = {digit: self.z3.IntVal(digit) for digit in set().union(*model.domains)}
        pairs = in_time(zip(self.cells, model.domains, strict=True))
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
            case Table():  # A digit needs one that fits it in the other cell.
                sides = zip(cells, cells[::-1], primitive.supports(self.model.side), strict=True)
                for own, other, fitting in sides:
                    for digit, holds in self.holds[own].items():
                        yield z3.Implies(holds, self.among(other, digits_of(fitting[digit])))
            case OneOfSets(_, sets):
                yield from self.distinct(cells)
                has = {digit: self.any(self.places(cells, digit)) for digit in self.digits}
                ways = ([has[d] if d in held else z3.Not(has[d]) for d in has] for held in sets)
                yield self.any([z3.And(way) for way in ways])
            case Linear(_, weights, total, relation):
                pairs = zip(weights, map(self.cells.__getitem__, cells), strict=True)
                weighted = z3.Sum([cell if w == 1 else w * cell for w, cell in pairs])
                yield RELATIONS[relation](weighted, total)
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
                yield from (z3.Implies(states[n], self.any(ways)) for n, ways in incident.items())
            yield self.any(list(there.values()))
            here = there

    def distinct(self, cells: Sequence[int]) -> Iterator[Term]:
        if self.counts:
            places = (self.places(cells, digit) for digit in self.digits)
            yield from (self.z3.AtMost(*terms, 1) for terms in places if len(terms) > 1)
        elif len(cells) > 1:
            yield self.z3.Distinct([self.cells[cell] for cell in cells])

    def places(self, cells: Iterable[int], digit: int) -> list[Term]:
        return [self.holds[cell][digit] for cell in cells if digit in self.holds[cell]]

    def among(self, cell: int, digits: Iterable[int]) -> Term:
        return self.any([self.holds[cell][digit] for digit in digits if digit in self.holds[cell]])

    def one_of(self, terms: list[Term]) -> Term:
        """Exactly one of some terms that exclude one another, so "at least one" will do."""
        if self.counts and len(terms) > 1:
            return self.z3.PbEq([(term, 1) for term in terms], 1)
        return self.any(terms)

    def any(self, terms: list[Term]) -> Term:
        """In the standard, `or` takes two arguments or more."""
        if len(terms) > 1:
            return self.z3.Or(terms)
        return terms[0] if terms else self.z3.BoolVal(False)
