"""The beliefs kernel: make a decision in up to eight states, place singles, and update beliefs.

A state is a row of `messages`, a row of `grids`, and a row of `counts`, which says how many options
each constraint has left.
"""

from typing import Any

from sudokulab.backends.handwritten.beliefs.floats import LANES
from sudokulab.backends.handwritten.beliefs.graph import Graph
from sudokulab.backends.handwritten.beliefs.messages import believe
from sudokulab.backends.handwritten.jit import compiled_with_folder
from sudokulab.backends.handwritten.vectors import Array, inlined

MET = -1  # the count of a constraint that is satisfied
START, PLACE, REMOVE = 0, 1, 2  # the kinds of decision. START only looks for singles.
FAILED = -2  # returned at a dead end, in place of a number of cells or a stack height


@compiled_with_folder
def step(
    graph: Graph,
    messages: Array,
    counts: Array,
    grids: Array,
    decisions: Array,
    filled: Array,
    scratch: tuple[Array, Array, Array, Array],
    sweeps: int,
) -> None:
    """Apply each row of `decisions`, a kind and an option. `filled` counts the cells filled."""
    inward, outward, summary, stack = scratch
    for lane in range(len(decisions)):
        # If all of a state's weights underflow, it has no likeliest option. Any open one will do.
        kind, option = decisions[lane, 0], max(decisions[lane, 1], 0)
        while kind != START and not messages[lane, option]:
            option = (option + 1) % len(graph.cells)
        state = messages[lane], counts[lane], grids[lane]
        filled[lane] = _decide(graph, state, kind, option, stack)
    for node in range(messages.shape[1]):
        for lane in range(LANES):
            inward[node, lane] = messages[lane, node]
    believe(graph, inward, outward, summary, sweeps)
    for node in range(messages.shape[1]):
        for lane in range(LANES):
            messages[lane, node] = inward[node, lane]


@inlined
def _decide(graph: Graph, state: Any, kind: int, option: int, stack: Array) -> int:
    """Make a decision and place the singles that follow. Returns the number of cells filled."""
    messages, counts = state[0], state[1]
    top = 0  # The stack holds the constraints that were left with one option.
    filled = 1 if kind == PLACE else 0
    if kind == START:
        for constraint in range(len(counts)):
            stack[top] = constraint
            top += counts[constraint] == 1
    elif kind == PLACE:
        top = _place(graph, state, option, stack, top)
    else:
        top = _remove(graph, state, option, stack, top)
    while top > 0:
        top -= 1
        constraint = stack[top]
        if counts[constraint] == 1:
            place = graph.member_starts[constraint]
            while not messages[graph.members[place]]:
                place += 1
            top = _place(graph, state, graph.members[place], stack, top)
            filled += 1
    return FAILED if top == FAILED else filled


@inlined
def _place(graph: Graph, state: Any, option: int, stack: Array, top: int) -> int:
    messages, counts, grid = state
    grid[graph.cells[option]] = graph.digits[option]
    for constraint in graph.constraints[option]:
        if constraint >= 0:
            counts[constraint] = MET
    for constraint in graph.constraints[option]:
        if constraint >= 0:
            start, end = graph.member_starts[constraint], graph.member_starts[constraint + 1]
            for place in range(start, end):
                if messages[graph.members[place]] and top != FAILED:
                    top = _remove(graph, state, graph.members[place], stack, top)
    return top


@inlined
def _remove(graph: Graph, state: Any, option: int, stack: Array, top: int) -> int:
    messages, counts = state[0], state[1]
    messages[option] = 0
    for constraint in graph.constraints[option]:
        if constraint >= 0 and counts[constraint] != MET:
            counts[constraint] -= 1
            if counts[constraint] == 0:
                return FAILED
            stack[top] = constraint
            top += counts[constraint] == 1
    return top
