"""Givens as a row, a column and a digit each: `1 6 8`, a fact `initial(1,6,8).`, or `168 0`.

The last is a unit clause of the formula that SAT courses use. For a 16x16 its number is in base 17.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any

from sudokulab.core.board import MAX_SIDE, a_board, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.formats.brackets import is_literal
from sudokulab.formats.draft import COMMON_SIDES, Draft, Entry, Reading, boxes_fit
from sudokulab.formats.source import TOO_LONG, whole_lines
from sudokulab.formats.statements import Statements

Given = Sequence[int]  # a row, a column and a digit, or else the one number of a clause

_THREE = r"([0-9]{1,3})[ \t,;]++([0-9]{1,3})[ \t,;]++([0-9]{1,3})"
_PLAIN = re.compile(rf"\(?{_THREE}\)?[,;]?|([1-9][0-9]{{0,3}}) +0")
_FACT = re.compile(rf"(?:^|(?<=\.)) *+[a-z]\w*+\( *{_THREE} *\)(?=\.)")
_COMMENT = re.compile(r"(?:^c\b|^p cnf|[#%]|//).*")
_NUMERIC = re.compile(r"\(?-?[0-9.]")
_SIZE = re.compile(r"[0-9]+(?:[ ,x]+[0-9]+)?")  # of the board or of the list, above the givens


def are_coordinates(head: str) -> bool:
    """Whether a text has facts, or nearly all its lines of numbers are givens."""
    lines = [_bare(it) for it in head[:8192].split("\n", 200)[:200]]
    numeric = list(filter(_NUMERIC.match, lines))
    givens = [given for line in lines for given in _givens(line)]
    if len(givens) < 3 or any(map(_FACT.match, lines)):
        return len(givens) >= 3
    if is_literal(head):
        return False
    if len(numeric) <= 9 and any("  " in it for it in numeric):
        return False  # a grid with spaces for blanks
    if not all(it[-1] for it in givens) and not _are_in_order(givens):
        return False  # a grid with three cells on a line
    return len(givens) >= 0.8 * (len(numeric) - bool(_SIZE.fullmatch(numeric[0])))


def givens_in(items: Any) -> list[Given]:
    """The triples of a list, nested or flat, or none if it holds something else."""
    if not isinstance(items, list) or len(items) < 4:
        return []
    is_flat = type(items[0]) is int
    if is_flat and (len(items) % 3 or len(items) < 15):
        return []
    triples = [items[at : at + 3] for at in range(0, len(items), 3)] if is_flat else items
    for it in triples:
        if not (
            isinstance(it, list) and len(it) == 3 and all(type(n) is int and n >= 0 for n in it)
        ):
            return []
    return (
        triples if _are_in_order(triples) or (not is_flat and all(it[2] for it in triples)) else []
    )


def read_coordinates(
    chunks: Iterable[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry]:
    """After a blank line or a title, givens that repeat a cell begin the next puzzle."""
    givens: list[Given] = []
    start, above, fault = line, stated, None
    lines = (it for run in whole_lines(chunks) for it in (run or "0 ?").splitlines())
    for are_numbers, run in groupby(enumerate(lines, line), lambda it: _is_of_numbers(it[1])):
        if not are_numbers:
            for _, text in run:
                stated = stated.after_remark(text.lstrip("#%/").removeprefix("c "))
            continue
        found = [(number, _bare(text)) for number, text in islice(run, MAX_SIDE**2 + 2)]
        found = found[not _givens(found[0][1]) and bool(_SIZE.fullmatch(found[0][1])) :]
        more = [given for _, text in found for given in _givens(text)]
        if len(more) > MAX_SIDE**2:
            raise InputError(TOO_LONG)
        if more and _repeat_a_cell(givens, more):
            yield fault or from_coordinates(givens, start, above, reading)
            givens, fault = [], None
        if more and not givens:
            start, above = found[0][0], stated
        givens += more
        for number in [number for number, text in found if not _givens(text)][:1]:
            fault = fault or reading.invalid(number, "This is not a row, a column and a digit.")
    if givens:
        yield fault or from_coordinates(givens, start, above, reading)


def from_coordinates(
    givens: Sequence[Given], line: int, stated: Statements, reading: Reading
) -> Entry:
    """The puzzle with these givens, on the smallest usual board that holds them."""
    triples, are_clauses = _triples(givens), len(givens[0]) == 1
    if are_clauses and not all(map(all, triples)):
        return reading.invalid(line, "These DIMACS clauses are not a row, a column and a digit.")
    first = min(1, *(n for it in triples for n in it[:2]))
    top = max(max(row + 1 - first, column + 1 - first, digit) for row, column, digit in triples)
    sides = (4, 9, 16) if are_clauses else (*COMMON_SIDES, *(n * n for n in range(7, 21)))
    side = (
        reading.box[0] * reading.box[1]
        if reading.box
        else next((it for it in sides if it >= top), top)
    )
    if not top <= side <= MAX_SIDE:
        return reading.invalid(line, f"{top} is too large for {a_board(min(side, MAX_SIDE))}.")
    tokens, order = _tokens(triples, side, first), "row, column and digit"
    if all(map(all, triples)) and not (are_clauses or _is_sound(tokens, side)):
        turned = _tokens([(row, column, digit) for digit, row, column in triples], side, 1)
        if _is_sound(turned, side):
            tokens, order = turned, "digit, row and column, since the givens clash the other way"
    if not tokens:
        return reading.invalid(line, "One cell is given two digits.")
    if not are_clauses:
        reading.notice(line, f"These are read as {order}. The first row is row {first}.")
    if not reading.box and (top < side or len(triples) < side):
        reading.notice(line, f"The board is taken to be {a_board(side)}. --box settles it.")
    return Draft(tokens, [line], stated).finish(reading)


def _tokens(triples: Sequence[Given], side: int, first: int) -> list[str]:
    """The cells, or none if one is given two digits."""
    held = {((row - first) * side + column - first): digit for row, column, digit in triples}
    is_twice = len(held) < len(set(map(tuple, triples)))
    return [] if is_twice else [str(held.get(cell) or "") for cell in range(side**2)]


def _is_sound(tokens: list[str], side: int) -> bool:
    """Only the boxes can tell the order of the three, as rows and columns allow any."""
    return bool(tokens) and boxes_fit(tuple(int(it or 0) for it in tokens), *squarest_box(side))


def _are_in_order(givens: Sequence[Given]) -> bool:
    """Whether each is in a later cell than the last, as the cells of a grid would never be."""
    return all(tuple(a[:2]) < tuple(b[:2]) for a, b in pairwise(givens))


def _bare(line: str) -> str:
    return _COMMENT.sub("", line).strip()


def _is_of_numbers(line: str) -> bool:
    return bool(
        _NUMERIC.match(text := _bare(line))
        or _FACT.search(text)
        or re.search(rf"{_THREE}[,;]?$", text)
    )


def _givens(line: str) -> list[Given]:
    found = [plain.groups()] if (plain := _PLAIN.fullmatch(line)) else _FACT.findall(line)
    return [[int(it) for it in numbers if it] for numbers in found]


def _triples(givens: Sequence[Given]) -> list[Given]:
    base = 17 if any(it[0] > 999 for it in givens) else 10
    return [it if it[1:] else (it[0] // base**2, *divmod(it[0] % base**2, base)) for it in givens]


def _repeat_a_cell(earlier: list[Given], later: list[Given]) -> bool:
    cells = [tuple(it[:2]) for it in _triples(earlier + later)]
    return not set(cells[: len(earlier)]).isdisjoint(cells[len(earlier) :])
