"""Narrow the domains by what the givens and the rules decide, so that a formula can leave it out.

Kwon and Jain, Optimized CNF Encoding for Sudoku Puzzles (2006): a given settles its own cell
and removes its digit from its peers. The higher levels go on from there.
"""

from dataclasses import replace

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import UsageError
from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.constraints.model import Model, candidate_masks
from sudokulab.encodings.constraints.primitives import Automaton, Distinct, OneOfSets, Primitive
from sudokulab.encodings.propagation.alldifferent import hidden_singles
from sudokulab.encodings.propagation.filters import all_different
from sudokulab.encodings.propagation.network import Network


@typed
def reduced(model: Model, level: bool | str = True) -> Model:
    """The model with narrower domains.

    With True, each fixed digit leaves the domains in its units. With "singles", naked and hidden
    singles are then fixed too. With "propagate", every other primitive narrows the domains as well.
    """
    if isinstance(level, str) and level not in ("singles", "propagate"):
        levels = 'True, False, "singles" or "propagate", and for `lower` also "rules"'
        raise UsageError(f"reduce is {levels}, not {level!r}.")
    if not level:
        return model
    board, fixed = model.puzzle.board, model.fixed
    masks = _without_peers(board, list(model.open_masks), fixed)
    if isinstance(level, str):
        masks, fixed = after_singles(board, masks, fixed)
    label = "rules" if model.reduce == "rules" else level  # That label also picks the translation.
    model = replace(model, open_masks=masks, fixed=fixed, reduce=label)
    return _propagated(model) if level == "propagate" and model.beyond_units else model


def open_digits(puzzle: Puzzle) -> list[int]:
    """For each cell, a mask of the digits that no given in its units, or its own, rules out."""
    return _without_peers(puzzle.board, candidate_masks(puzzle), puzzle.givens)


def _without_peers(board: Board, masks: list[int], fixed: Grid) -> list[int]:
    bits = [0, *(1 << index for index in range(board.side))]
    for unit in board.units:
        free = ~sum(bits[digit] for digit in {fixed[cell] for cell in unit})
        for cell in unit:
            masks[cell] &= free
    return masks


def after_singles(board: Board, masks: list[int], fixed: Grid) -> tuple[list[int], Grid]:
    """The open masks and the fixed digits, once naked and hidden singles have run out.

    A contradiction is not looked for. It stays in the domains, for the solver to find.
    """
    decided = list(fixed)
    units = [[cell for cell in unit if masks[cell]] for unit in board.units]
    waiting = set(range(len(units)))
    while waiting:
        unit = units[waiting.pop()]
        once = twice = 0
        for cell in unit:
            twice |= once & masks[cell]
            once |= masks[cell]
        for cell in unit:
            bit = masks[cell] & ~twice or masks[cell]
            if bit.bit_count() != 1:
                continue
            decided[cell], masks[cell] = bit.bit_length(), 0
            for index in board.units_of[cell]:
                waiting.add(index)
                for peer in [peer for peer in units[index] if masks[peer] & bit]:
                    masks[peer] ^= bit
                    waiting.update(board.units_of[peer])
    return masks, tuple(decided)


def _propagated(model: Model) -> Model:
    """Filter to a fixed point, and drop the primitives whose cells are then all fixed.

    After a contradiction the open cells have no digits.
    """
    primitives, start = model.beyond_units, model.domain_masks
    domains: list[int] | None = start
    network = Network(map(Distinct, model.units), model.side, start, hidden_singles)
    # An automaton is costly, so it is unrolled on the domains that the other primitives leave.
    for are_automata in (False, True):
        stage = [each for each in primitives if isinstance(each, Automaton) == are_automata]
        if domains and stage:
            network.add(stage, domains)
            domains = network.propagated(domains)
    if not domains:
        return replace(model, open_masks=[0] * len(start))
    masks = [mask if mask & mask - 1 else 0 for mask in domains]
    fixed = tuple(0 if mask & mask - 1 else mask.bit_length() for mask in domains)
    undecided = tuple(
        _with_possible_sets(primitive, domains)
        for primitive in primitives
        if any(masks[cell] for cell in primitive.cells)
    )
    return replace(model, open_masks=masks, fixed=fixed, beyond_units=undecided)


def _with_possible_sets(primitive: Primitive, domains: list[int]) -> Primitive:
    if not isinstance(primitive, OneOfSets):
        return primitive
    own = [domains[cell] for cell in primitive.cells]
    masks = zip(primitive.sets, map(mask_of, primitive.sets), strict=True)
    sets = [digits for digits, mask in masks if all_different(tuple([mask & d for d in own]))]
    return OneOfSets(primitive.cells, sets, rule=primitive.rule)
