"""What the givens and the rules decide, so that a model can leave it out.

Kwon and Jain, Optimized CNF Encoding for Sudoku Puzzles (2006): a given settles its own cell
and removes its digit from its peers.
"""

from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import UsageError
from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.primitives import Automaton, Distinct, OneOfSets, Primitive
from sudokulab.encodings.propagation.alldifferent import hidden_singles
from sudokulab.encodings.propagation.filters import all_different
from sudokulab.encodings.propagation.network import Network


def narrowed(puzzle: Puzzle, reduce: bool | str) -> tuple[list[int], Grid]:
    """The mask of each cell that is still open, and the digit of each that is fixed."""
    if reduce in ("singles", "rules"):
        return after_singles(puzzle)
    if isinstance(reduce, str):
        raise UsageError(f'reduce is True, False, "singles" or "rules", not {reduce!r}.')
    return (open_digits if reduce else _candidates)(puzzle), puzzle.givens


def open_digits(puzzle: Puzzle) -> list[int]:
    """For each cell, a mask of the digits that no given in its units, or its own, rules out."""
    board, givens = puzzle.board, puzzle.givens
    bits = [0, *(1 << index for index in range(board.side))]
    masks = _candidates(puzzle)
    for unit in board.units:
        free = ~sum(bits[digit] for digit in {givens[cell] for cell in unit})
        for cell in unit:
            masks[cell] &= free
    return masks


def after_singles(puzzle: Puzzle) -> tuple[list[int], Grid]:
    """The open digits and the decided ones, once naked and hidden singles have run out.

    A contradiction is not looked for. It stays in what is returned, for the solver to find.
    """
    board, masks, decided = puzzle.board, open_digits(puzzle), list(puzzle.givens)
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


def after_rules(
    board: Board, masks: list[int], fixed: Grid, primitives: list[Primitive]
) -> tuple[list[int], Grid, list[Primitive]]:
    """The open digits, the decided ones and the primitives left, once no filter removes a digit.

    After a contradiction the open cells have no digits.
    """
    if not primitives:
        return masks, fixed, primitives
    start = [1 << digit - 1 if digit else mask for mask, digit in zip(masks, fixed, strict=True)]
    domains: list[int] | None = start
    network = Network(map(Distinct, board.units), board.side, start, hidden_singles)
    # An automaton is costly, so it is unrolled on what the others leave.
    for is_late in (False, True):
        stage = [it for it in primitives if isinstance(it, Automaton) == is_late]
        if domains and stage:
            network.add(stage, domains)
            domains = network.propagated(domains)
    if not domains:
        return [0] * len(masks), fixed, primitives
    masks = [mask if mask & mask - 1 else 0 for mask in domains]
    fixed = tuple(0 if mask & mask - 1 else mask.bit_length() for mask in domains)
    undecided = (it for it in primitives if any(masks[cell] for cell in it.cells))
    return masks, fixed, [_with_possible_sets(it, domains) for it in undecided]


def _with_possible_sets(primitive: Primitive, domains: list[int]) -> Primitive:
    if not isinstance(primitive, OneOfSets):
        return primitive
    own = [domains[cell] for cell in primitive.cells]
    masks = zip(primitive.sets, map(mask_of, primitive.sets), strict=True)
    sets = [digits for digits, mask in masks if all_different(tuple([it & mask for it in own]))]
    return OneOfSets(primitive.cells, sets, rule=primitive.rule)


def _candidates(puzzle: Puzzle) -> list[int]:
    every = (1 << puzzle.board.side) - 1
    masks = [0 if given else every for given in puzzle.givens]
    for cell, candidates in enumerate(puzzle.candidates or ()):
        masks[cell] &= mask_of(candidates)
    return masks
