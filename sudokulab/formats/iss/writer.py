"""Write a Puzzle as an ISS string.

A rule that ISS has is written by its name. Any other is lowered, and its primitives are written as
sums, tables of pairs and automata.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board, Cells
from sudokulab.core.errors import RefusedError
from sudokulab.core.layouts import rows_of
from sudokulab.core.puzzle import Puzzle, require_ordered_digits
from sudokulab.core.rule import Position, Rule
from sudokulab.encodings.constraints.primitives import Automaton, Distinct, Linear, Primitive, Table
from sudokulab.encodings.lowering.stated import Lowerer
from sudokulab.encodings.passes.decompose import parts_of
from sudokulab.formats.iss.automata import BASE_64
from sudokulab.formats.iss.reader import MAX_CELLS, MAX_SIDE
from sudokulab.rules.logic import Combination
from sudokulab.rules.recipes import adjacent_pairs

_BASE_17 = "0123456789abcdefg"
_NEVER = ".Or.End"  # a choice among nothing
_HEAVIEST, _MOST_STATES = 100, 1 << 12  # ISS's limits on a weight and on an automaton

# The rules that ISS has on any line of three or more different cells, and those without cells.
_SAME: dict[type[Rule], str] = {
    rules.Thermometer: "Thermo",
    rules.Renban: "Renban",
    rules.Palindrome: "Palindrome",
    rules.Between: "Between",
    rules.Zipper: "Zipper",
    rules.DoubleArrow: "DoubleArrow",
    rules.Modular: "Modular~3",
    rules.AntiKnight: "AntiKnight",
    rules.AntiKing: "AntiKing",
    rules.Diagonal: "Diagonal~-1",
    rules.AntiDiagonal: "Diagonal~1",
}
_DOTS: dict[tuple[type[Rule], Any], str] = {
    (rules.Difference, 1): "WhiteDot",
    (rules.Ratio, 2): "BlackDot",
    (rules.XV, 10): "X",
    (rules.XV, 5): "V",
}


def as_iss(puzzle: Puzzle) -> str:
    """The string. Raises RefusedError for a board or a rule that ISS cannot hold."""
    require_ordered_digits(puzzle)
    board = puzzle.board
    lowest = 0 if puzzle.alphabet and puzzle.symbol(1) == "0" else board.lowest
    if (
        board.is_multigrid
        or board.side > MAX_SIDE
        or len(board.cells) > MAX_CELLS
        or lowest not in (0, 1)
    ):
        limits = f"one grid of up to {MAX_SIDE} digits from 0 or 1, and {MAX_CELLS} cells"
        raise RefusedError(f"ISS has no way to say this {board}: it holds {limits}.")
    return "".join(_Writer(board, lowest).constraints(puzzle))


class _Writer:
    def __init__(self, board: Board, lowest: int) -> None:
        self.board, self.lowest, self.lowerer = board, lowest, Lowerer(board)
        extra = [f"VX{number}" for number, _ in enumerate(board.extra_cells, 1)]
        grid = (f"R{_BASE_17[row]}C{_BASE_17[column]}" for row, column in board.plain.positions)
        self.names = [*grid, *(["VX"] if len(extra) == 1 else extra)]
        rows = rows_of(Position(1, 1), board.side)
        self.lines = {
            line: f"{axis}{n}"
            for axis, each in [("R", rows), ("C", zip(*rows, strict=True))]
            for n, line in enumerate(each, 1)
        }

    def constraints(self, puzzle: Puzzle) -> Iterator[str]:
        board, side = self.board, self.board.side
        lines = {rule for rule, role in board.roles if role == "line"}
        is_raw = len(lines) < 2 * side
        digits = f"~{self.lowest}-{self.lowest + side - 1}" if self.lowest != 1 or is_raw else ""
        yield f".Shape~{side}x{side}{digits}{'~Raw' * is_raw}"
        yield f".Var~X~~{len(board.extra_cells)}" if board.extra_cells else ""
        has_boxes = board.regions == Board.classic(side).regions
        yield "" if is_raw or has_boxes else ".NoBoxes"
        for rule, role in board.roles:
            if is_raw:
                yield from self._by_parts(rule)
            elif role == "extra" or (role == "region" and not has_boxes):
                yield from self._rule(rule)
        allowed = {cell: list(puzzle.allowed(cell)) for cell in board.cells}
        yield self._givens({cell: digits for cell, digits in allowed.items() if len(digits) < side})

    def _givens(self, allowed: dict[int, list[int]]) -> str:
        if not all(allowed.values()):
            return _NEVER
        values = (
            (self.names[cell], *(digit + self.lowest - 1 for digit in allowed[cell]))
            for cell in allowed
        )
        return "~".join([".", *("_".join(map(str, given)) for given in values)]) if allowed else ""

    def _rule(self, rule: Rule) -> Iterator[str]:
        if named := rule.is_built_in and self._named(rule):
            yield named
        else:
            yield from self._by_parts(rule)

    def _named(self, rule: Any) -> str:
        """The rule as one of ISS's own, or "" unless ISS has it with just this meaning."""
        kind, cells = type(rule), self._on(self._numbers(rule))
        if kind is rules.Sandwich and self.lowest == 1 and rule.cells in self.lines:
            line = self.lines[rule.cells]
            return f".Sandwich~{rule.value}~{line}" if self._is_alone(rule) else ""
        if len(set(rule.cells)) < len(rule.cells) or not all(
            self.board.plain.has_cell(*at) for at in rule.cells
        ):
            return ""
        if kind in _SAME and len(rule.cells) not in (1, 2):
            return f".{_SAME[kind]}{cells}"
        if (dot := _DOTS.get((kind, getattr(rule, "value", None)))) and adjacent_pairs(rule.cells):
            return f".{dot}{cells}"
        if kind in (rules.Cage, rules.Sum, rules.Whispers) and len(rule.cells) > 1:
            return f".{kind.__name__.removesuffix('s')}~{rule.value or 0}{cells}"
        return f".Arrow{cells}" if kind is rules.Arrow and rule.circle == 1 else ""

    def _is_alone(self, rule: Rule) -> bool:
        """ISS keeps only one clue of a kind on a line."""
        return [each.cells for each in self.board.rules if type(each) is type(rule)].count(
            rule.cells
        ) == 1

    def _by_parts(self, rule: Rule) -> Iterator[str]:
        for part in self.board.parts_of(rule):
            yield from self._part(part)

    def _part(self, part: Rule) -> Iterator[str]:
        if isinstance(part, Combination) and (
            part.is_exactly(rules.AnyOf) or part.is_exactly(rules.AllOf)
        ):
            blocks = "".join(f".And{''.join(self._part(inner))}.End" for inner in part.rules)
            yield f".Or{blocks}.End" if isinstance(part, rules.AnyOf) else blocks
            return
        primitives = self.lowerer.primitives(part, self._numbers(part))
        if self.lowerer.auxiliaries:
            raise RefusedError(f"ISS has no way to say {part}: it has auxiliary variables.")
        for primitive in primitives:
            yield from map(self._primitive, parts_of(primitive, self.board.side, _is_native))

    def _primitive(self, primitive: Primitive) -> str:
        digits, cells = self.board.digits, self._on(primitive.cells)
        if len(set(primitive.cells)) == 1:
            fitting = (digit for digit in digits if primitive.holds([digit] * len(primitive.cells)))
            return self._givens({primitive.cells[0]: list(fitting)})
        if isinstance(primitive, Distinct):
            return f".AllDifferent{cells}"
        if isinstance(primitive, Linear):
            total = primitive.total + (self.lowest - 1) * sum(primitive.weights)
            return f".Sum~{total}_=_{'_'.join(map(str, primitive.weights))}{cells}"
        if isinstance(primitive, Table):
            bits = "".join(str(int(primitive.holds(pair))) for pair in product(digits, digits))
            key = "".join(BASE_64[int(bits[at : at + 6][::-1], 2)] for at in range(0, len(bits), 6))
            return f".Pair~{key}~_{cells}"
        assert isinstance(primitive, Automaton)
        return self._automaton(primitive)

    def _automaton(self, automaton: Automaton) -> str:
        """The layered graph, packed with a mask of symbols for each state. State 1 accepts."""
        side = self.board.side
        layers = automaton.unrolled([self.board.digits] * len(automaton.cells))
        if not layers[0]:
            return _NEVER
        numbers, moves = {(0, 0): 0, (len(layers), 0): 1}, dict[tuple[int, int], int]()
        for place, edges in enumerate(layers):
            for state, digit, to in edges:
                moves[numbers[place, state], digit] = numbers.setdefault(
                    (place + 1, to), len(numbers)
                )
        if len(numbers) > _MOST_STATES:
            raise RefusedError(f"ISS has no way to say {automaton.rule}: it has too many states.")
        width = len(numbers).bit_length()
        bits = f"01{width - 1:04b}{side - 1:04b}{1:0{width}b}{1:0{width}b}0"
        for state in range(len(numbers)):
            digits = [digit for digit in self.board.digits if (state, digit) in moves]
            bits += f"{sum(1 << digit - 1 for digit in digits):0{side}b}"
            bits += "".join(f"{moves[state, digit]:0{width}b}" for digit in digits)
        bits += "0" * (-len(bits) % 24)
        packed = "".join(BASE_64[int(bits[at : at + 6], 2)] for at in range(0, len(bits), 6))
        return f".NFA~{packed}~_{self._on(automaton.cells)}"

    def _numbers(self, rule: Rule) -> Cells:
        return tuple(self.board.cell(*position) for position in rule.cells)

    def _on(self, cells: Cells) -> str:
        return "".join(f"~{self.names[cell]}" for cell in cells)


def _is_native(primitive: Primitive) -> bool:
    if isinstance(primitive, Linear):
        are_light = all(0 < abs(weight) <= _HEAVIEST for weight in primitive.weights)
        return (
            are_light
            and primitive.relation == "=="
            and len(set(primitive.cells)) == len(primitive.cells)
        )
    return isinstance(primitive, Table) and len(primitive.cells) == 2
