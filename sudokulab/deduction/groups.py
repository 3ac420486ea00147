"""The groups of cells that must differ: units, cages, a knight's moves and the like."""

from collections import defaultdict
from collections.abc import Iterable

from sudokulab.core.board import Board, Cells
from sudokulab.deduction.elimination import Named
from sudokulab.encodings.model import Distinct, OneOfSets, Primitive


def differing(primitives: Iterable[Primitive]) -> list[Cells]:
    """The variables of each primitive that allows no repeat."""
    return [each.cells for each in primitives if isinstance(each, Distinct | OneOfSets)]


class Groups:
    """A board's units, and the groups that its rules add, each with a name."""

    def __init__(self, board: Board, rules: Named) -> None:
        self._groups = list(zip(board.unit_names, board.units, strict=True))
        for name, primitives in rules:
            for variables in differing(primitives):
                cells = tuple(variable for variable in variables if variable < len(board.cells))
                self._groups.append((name, cells))
        self._numbers: dict[int, list[int]] = defaultdict(list)  # of the groups on each cell
        for number, (_, cells) in enumerate(self._groups):
            for cell in cells:
                self._numbers[cell].append(number)

    def among(self, cells: Cells) -> dict[Cells, str]:
        """The largest parts of these cells that lie in one group, each with that group's name."""
        shared = defaultdict(list)
        for cell in sorted(cells):
            for number in self._numbers[cell]:
                shared[number].append(cell)
        names: dict[Cells, str] = {}
        for number, members in sorted(shared.items()):
            if len(members) > 1:
                names.setdefault(tuple(members), self._groups[number][0])
        parts = {part: set(part) for part in names}
        return {
            part: name
            for part, name in names.items()
            if not any(parts[part] < other for other in parts.values())
        }

    def onlookers(self, cells: Cells) -> dict[Cells, Cells]:
        """The other cells that see several of these, by the cells that they see, most first."""
        seen, onlookers = defaultdict(list), defaultdict(list)
        for cell in cells:
            peers = {peer for number in self._numbers[cell] for peer in self._groups[number][1]}
            for peer in peers.difference(cells):
                seen[peer].append(cell)
        for peer, part in sorted(seen.items(), key=lambda item: (-len(item[1]), item[0])):
            if len(part) > 1:
                onlookers[tuple(part)].append(peer)
        return {part: tuple(peers) for part, peers in onlookers.items()}
