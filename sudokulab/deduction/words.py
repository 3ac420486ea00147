"""Put the steps of a deduction into English, with digits in the puzzle's own alphabet."""

from collections.abc import Callable, Iterable, Iterator

from sudokulab.backends.handwritten.techniques import Step
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed, printable, printable_lines
from sudokulab.deduction.combinations import COMBINATIONS, CONFINED, NEEDED, SPARED, TWO_RULES
from sudokulab.deduction.contradiction import NO_DIGIT, NO_PLACE, Contradiction
from sudokulab.deduction.elimination import IMPLIED, RULE

# The parts of a report: sentences, lists and pictures.
Findings = Iterator[str | list[str] | Picture]


def as_lines(parts: Findings, drawn: Callable[[Picture], str]) -> Iterator[str]:
    """Findings as plain text, with lists indented."""
    for part in parts:
        if isinstance(part, list):
            yield from (f"  {printable(item)}" for item in part)
        else:
            yield printable(part) if isinstance(part, str) else printable_lines(drawn(part))


def sentence(step: Step, puzzle: Puzzle) -> str:
    """A step in words, as in "naked pair 2,7 in r4c1 and r4c3 removes 7 from r4c8"."""
    digits, cells = _digits(puzzle, step.digits), cell_names(puzzle, step.cells)
    if step.technique == "guess":
        right = _digits(puzzle, [step.placements[0][1]])
        return (
            f"the techniques run out, so guess: {cells} is one of {digits}; a search shows {right}"
        )
    if step.technique == "naked single":
        return f"naked single: {cells} can only be {digits}"
    if step.technique == "hidden single":
        return f"hidden single: the only place for {digits} in {step.units[0]} is {cells}"
    if isinstance(step, Contradiction):
        chain = "; ".join(_link(link, puzzle) for link in step.chain)
        return f"contradiction: if {cells} were {digits}, then {chain}. So {cells} is not {digits}"
    lost = _removals(puzzle, step.eliminations)
    them = "them" if step.eliminations[1:] else "it"
    if step.technique in (RULE, IMPLIED, COMBINATIONS):
        rule, *groups = step.units
        return f"{rule} removes {lost}, as no way to fill its cells has {them}{_repeat(groups)}"
    if step.technique == TWO_RULES:
        first, second, *groups = step.units
        both = f"two parts of {first}" if first == second else f"{first} and {second}"
        reason = f"no way to fill the cells of both has {them}{_repeat(groups)}"
        return f"two rules: {both} together remove {lost}, as {reason}"
    if step.technique.startswith("hidden"):
        return f"{step.technique} {digits} in {cells} of {step.units[0]} removes {lost}"
    if step.technique.startswith("naked"):
        return f"{step.technique} {digits} in {cells} removes {lost}"
    return f"{step.technique}: {_reason(step, puzzle)}, which removes {lost}"


def _reason(step: Step, puzzle: Puzzle) -> str:
    """What a needed, confined or spared digit, or locked candidates, say about the digits."""
    digits, cells = _digits(puzzle, step.digits), cell_names(puzzle, step.cells)
    if step.technique == NEEDED:
        each = "each of " if step.digits[1:] else ""
        places = listed([str(puzzle.board.position(cell)) for cell in step.cells], "or")
        return f"every way to fill {step.units[0]} has {each}{digits} in {places}"
    if step.technique == CONFINED:
        rule, unit = step.units
        return f"{digits} in {unit} lies in {cells}, so {rule} must have it there"
    if step.technique == SPARED:
        return f"{step.units[0]} must leave one of {digits} for {cells}"
    return f"{digits} in {step.units[0]} lies in {step.units[1]}"


def _link(step: Step, puzzle: Puzzle) -> str:
    """A step of a contradiction, in few words."""
    digits, cells = _digits(puzzle, step.digits), cell_names(puzzle, step.cells)
    if step.technique == NO_DIGIT:
        return f"{cells} has no candidate left"
    if step.technique == NO_PLACE:
        return f"{digits} has no place left in {step.units[0]}"
    if step.placements:
        return (
            f"{cells} is the only place for {digits} in {step.units[0]}"
            if step.units
            else f"{cells} can only be {digits}"
        )
    lost = _removals(puzzle, step.eliminations, " and ")
    if step.technique == "locked candidates":
        return f"{_reason(step, puzzle)}, which removes {lost}"
    if step.technique == "naked pair":
        return f"the pair {digits} in {cells} removes {lost}"
    rule, *groups = step.units
    if not step.eliminations:
        return f"{rule} cannot be kept{_repeat(groups)}"
    return f"{rule},{_repeat(groups)}, removes {lost}" if groups else f"{rule} removes {lost}"


def _repeat(groups: list[str]) -> str:
    return f" without a repeat in {listed(groups, 'or')}" if groups else ""


def _removals(puzzle: Puzzle, eliminations: Iterable[tuple[int, int]], gap: str = "; ") -> str:
    by_cell: dict[int, tuple[int, ...]] = {}
    for cell, digit in eliminations:
        by_cell[cell] = (*by_cell.get(cell, ()), digit)
    by_digits: dict[tuple[int, ...], list[int]] = {}
    for cell, digits in by_cell.items():
        by_digits.setdefault(digits, []).append(cell)
    return gap.join(
        f"{_digits(puzzle, digits)} from {cell_names(puzzle, cells)}"
        for digits, cells in by_digits.items()
    )


def _digits(puzzle: Puzzle, digits: Iterable[int]) -> str:
    return ",".join(map(puzzle.symbol, digits))


def cell_names(puzzle: Puzzle, cells: Iterable[int]) -> str:
    """The cells in words, as in "r1c1, r1c2 and r1c3"."""
    return listed([str(puzzle.board.position(cell)) for cell in cells])
