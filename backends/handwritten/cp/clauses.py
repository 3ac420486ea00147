"""Learned clauses. A literal says that a variable has one of some values.

These are the signed clauses of Veksler and Strichman, Learning General Constraints in CSP (2016).
They are long, which makes watched literals slow. So a fixed number of them are kept, and all are
evaluated at once, as the bits of a row: each value of each variable has a row of the clauses whose
literal allows it.

A clause in `state.clauses` is its size, its glue, and then a variable and a mask for each literal.
The glue starts as its number of decision levels. It falls with each use, and rises with age.
"""

from llvmlite import ir
from numba import int64

from sudokulab.backends.handwritten.cp.bits import lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.state import CLAUSE, State, cite, narrow
from sudokulab.backends.handwritten.vectors import VectorType

ROW = 32  # words
CAPACITY = 64 * ROW  # clauses

SIZE, GLUE, LITERALS = range(3)
_MOST_GLUE = 62

_ROW_TYPE = VectorType(ir.IntType(64), ROW)
_ROW_TYPE.define_operators(and_="and_", or_="or_")
_load, _store = _ROW_TYPE.accessors()
_filled = _ROW_TYPE.splat(int64)


@part
def add(state: State, clause: int) -> None:
    """Give the next bit of every row to the clause at this place in `clauses`."""
    clauses, word, bit = state.clauses, state.clause_count >> 6, 1 << (state.clause_count & 63)
    state.clause_starts[state.clause_count] = clause
    state.clause_count, state.clauses_end = state.clause_count + 1, clause + clauses[clause + SIZE]
    for literal in range(clause + LITERALS, state.clauses_end, 2):
        variable, values = clauses[literal], clauses[literal + 1]
        state.evaluated[variable] = 0
        while values:
            row, values = state.first_rows[variable] + lowest(values), without_lowest(values)
            state.allowing[ROW * row + word] |= bit


@part
def propagate(state: State) -> bool:
    """Enforce each clause that has at most one literal which can still be true."""
    once = twice = _filled(0)
    for variable in range(state.variable_count):
        if state.evaluated[variable] != state.domains[variable]:
            _evaluate(state, variable)
        possible, certain = _load(state.truths, 2 * variable), _load(state.truths, 2 * variable + 1)
        once, twice = once | possible, twice | (once & possible) | certain
    _store(state.scratch, 0, twice)
    for word in range((state.clause_count + 63) >> 6):
        forced = ~state.scratch[word]
        while forced:
            number, forced = 64 * word + lowest(forced), without_lowest(forced)
            if number >= state.clause_count:
                break
            if not _enforce(state, state.clause_starts[number]):
                return False
    return True


@part
def _evaluate(state: State, variable: int) -> None:
    """Store the rows of the clauses whose literal on this variable may be true, and must be."""
    values = state.evaluated[variable] = state.domains[variable]
    possible, certain = _filled(0), _filled(-1)
    while values:
        row = _load(state.allowing, state.first_rows[variable] + lowest(values))
        possible, certain, values = possible | row, certain & row, without_lowest(values)
    _store(state.truths, 2 * variable, possible)
    _store(state.truths, 2 * variable + 1, certain)


@part
def _enforce(state: State, clause: int) -> bool:
    """Make the one literal true that is not false. If all are false, trying the last one fails."""
    clauses, literal = state.clauses, clause + LITERALS
    last = clause + clauses[clause + SIZE] - 2
    while literal < last and not state.domains[clauses[literal]] & clauses[literal + 1]:
        literal += 2
    return narrow(state, clauses[literal], clauses[literal + 1], CLAUSE, clause)


@part
def explain(state: State, clause: int, variable: int) -> None:
    """Every other literal was false. A clause that takes part in a conflict is kept for longer."""
    clauses = state.clauses
    for literal in range(clause + LITERALS, clause + clauses[clause + SIZE], 2):
        if clauses[literal] != variable:
            cite(state, clauses[literal], clauses[literal + 1])
    if clauses[clause + GLUE] > 0:
        clauses[clause + GLUE] -= 1


@part
def reduce(state: State) -> None:
    """Keep the half of the clauses with the least glue. None may be a reason above the floor."""
    clauses, counts, count = state.clauses, state.scratch, state.clause_count
    for glue in range(_MOST_GLUE + 1):
        counts[glue] = 0
    for number in range(count):
        counts[min(clauses[state.clause_starts[number] + GLUE], _MOST_GLUE)] += 1
    cutoff, excess = _MOST_GLUE, count // 2
    while excess > counts[cutoff]:
        cutoff, excess = cutoff - 1, excess - counts[cutoff]
    for row in range(state.first_rows[state.variable_count]):
        _store(state.allowing, row, _filled(0))
    for variable in range(state.variable_count):
        state.evaluated[variable] = 0
    state.clauses_end = state.clause_count = 0
    for number in range(count):
        clause, kept = state.clause_starts[number], state.clauses_end
        glue = min(clauses[clause + GLUE], _MOST_GLUE)
        if glue == cutoff and excess > 0:  # Of equal glue, the oldest go.
            excess -= 1
        elif glue <= cutoff:
            for field in range(clauses[clause + SIZE]):
                clauses[kept + field] = clauses[clause + field]
            clauses[kept + GLUE] += 1
            add(state, kept)
