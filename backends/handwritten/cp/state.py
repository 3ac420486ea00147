"""The solver's state: the domains, the trail of removals, and the explanation of a conflict.

Compiled code gets the state as one pointer to a C structure, which is much cheaper to pass between
functions than a tuple of arrays. `State` lists its fields.
"""

from typing import Any, NewType

import numpy as np
from numba import types
from numba.extending import intrinsic, models, register_model

from sudokulab.backends.handwritten.vectors import inlined

Integers = NewType("Integers", list[int])  # a pointer to int64
Reals = NewType("Reals", list[float])  # a pointer to float64

# The reason of a removal is the number of a constraint, or one of these.
DECISION = -1  # also a refuted decision, and a fact that needs no reason
PEER = -2  # The detail is a cell that holds the digit.
CLAUSE = -3  # The detail is the clause's place in `clauses`.

# The fields of an entry of the trail, which records one removal of values from one variable.
VARIABLE, REMOVED, REASON, DETAIL, LEVEL, PREVIOUS = range(6)
ENTRY = 6

# A constraint in `data` is its kind, whether it is idempotent, the number of its variables, those,
# and then its arguments. An idempotent constraint need not run again for its own removals.
KIND, IS_IDEMPOTENT, LENGTH, VARIABLES = range(4)
# The kinds are in the order in which they run. Those from OVERLAP on are not essential.
UNIT, TABLE, SETS, LINEAR, AUTOMATON, OVERLAP, PLACING = range(7)


class State:
    """The variables are the cells, the model's auxiliaries, and the hidden ones of `sets.py`."""

    # The problem
    cell_count: int
    model_count: int  # the cells and the model's auxiliary variables
    variable_count: int
    widest: int  # the most values that a variable has
    data: Integers
    constraint_count: int
    unit_count: int  # The units are the first constraints.
    essential_count: int  # The constraints after these only speed up a hard search.
    starts: Integers  # where each constraint is in `data`
    cell_words: int
    peers: Integers  # for each cell, a bit for each cell that must differ from it
    constraint_words: int
    watchers: Integers  # for each variable, a bit for each constraint on it

    # Propagation
    domains: Integers
    root_domains: Integers  # the domains before any decision
    pending: Integers  # a bit for each constraint that has to run
    trail: Integers
    trail_end: int
    propagated: int  # the end of the entries whose consequences are known
    latest: Integers  # each variable's last entry, or -1
    scratch: Integers
    stamp: int  # higher than any mark that an automaton has left in `marks`
    marks: Integers

    # Search
    level: int
    level_starts: Integers  # the entry of each level's decision
    floor: int  # Restarts and backjumps keep this many decisions. Only a refutation undoes one.
    weights: Reals  # for each variable and value, its part in recent conflicts
    paired: Integers  # for each cell, the digits that have only one other place in some unit
    increment: float  # what a conflict adds to a weight
    next_restart: int
    next_split: int  # the number of conflicts at which the floor is raised
    thorough_from: int  # the number of conflicts at which all costly reasoning resumes
    is_weighted: int
    is_learning: int

    # Learning
    cited: Integers  # for each variable, the removed values that the conflict rests on
    citations: Integers  # a variable and its values, for each citation that added to `cited`
    citations_end: int
    recent: Integers  # for each variable, the values that were removed on the current level
    open_count: int  # of the variables with a value that is both cited and recent
    clauses: Integers
    clauses_end: int
    clause_count: int
    clause_starts: Integers
    first_rows: Integers  # where each variable's rows start in `allowing`, and where the last end
    allowing: Integers  # for each value of each variable, a row of the clauses that allow it
    truths: Integers  # for each variable, the rows of its literals that may be and must be true
    evaluated: Integers  # the domains for which `truths` holds

    # Results
    grids: Integers
    grid_capacity: int  # Further solutions overwrite the last of the `grids`.
    found: int  # solutions since the search was last called
    nodes: int
    conflicts: int
    propagations: int
    restarts: int


_FIELDS = State.__annotations__
_TYPES: dict[object, Any] = {
    int: types.int64,
    float: types.float64,
    Integers: types.CPointer(types.int64),
    Reals: types.CPointer(types.float64),
}

LAYOUT = np.dtype([(name, "f8" if kind is float else "i8") for name, kind in _FIELDS.items()])


class _StateType(types.Record):  # type: ignore[misc]
    """Numba's record, with pointers among its fields. NumPy sees each as an address."""

    dtype = LAYOUT
    mangling_args = "State", ()


register_model(_StateType)(models.RecordModel)
_RECORD = _StateType(
    [(name, {"type": _TYPES[_FIELDS[name]], "offset": 8 * n}) for n, name in enumerate(_FIELDS)],
    LAYOUT.itemsize,
    aligned=True,
)


@intrinsic  # type: ignore[untyped-decorator]
def state_at(_: Any, address: Any) -> Any:
    """The State in an array of the dtype LAYOUT, which has an address for each pointer."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(_RECORD))

    return _RECORD(types.int64), emit


@inlined
def narrow(state: State, variable: int, kept: int, reason: int, detail: int) -> bool:
    """Keep only these values, record why, and wake the constraints. False if none is left."""
    domain = state.domains[variable]
    if domain & ~kept:
        trail, entry = state.trail, state.trail_end
        trail[entry + VARIABLE], trail[entry + REMOVED] = variable, domain & ~kept
        trail[entry + REASON], trail[entry + DETAIL] = reason, detail
        trail[entry + LEVEL], trail[entry + PREVIOUS] = state.level, state.latest[variable]
        state.latest[variable], state.trail_end = entry, entry + ENTRY
        state.domains[variable] = domain & kept
        for word in range(state.constraint_words):
            state.pending[word] |= state.watchers[variable * state.constraint_words + word]
    return domain & kept != 0


@inlined
def undo_entry(state: State) -> None:
    """Take back the last removal."""
    state.trail_end = entry = state.trail_end - ENTRY
    variable = state.trail[entry + VARIABLE]
    state.domains[variable] |= state.trail[entry + REMOVED]
    state.latest[variable] = state.trail[entry + PREVIOUS]


@inlined
def cite(state: State, variable: int, values: int) -> None:
    """In an explanation: the removal of these values is part of the cause.

    It has no branch, since the processor could not predict one here.
    """
    cited, recent = state.cited[variable], state.recent[variable]
    new = values & state.root_domains[variable] & ~cited
    state.open_count += (recent & new != 0) & (recent & cited == 0)
    state.cited[variable] = cited | new
    end = state.citations_end
    state.citations[end], state.citations[end + 1] = variable, values
    state.citations_end = end + 2 * (new != 0)
