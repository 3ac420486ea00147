"""Read the DIMACS files of SAT courses, in which the unit clause `168 0` puts an 8 in r1c6.

For a 16x16, a clause's number is in base 17. A cell that is given again begins the next puzzle, if
a blank line or a comment lies between.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from sudokulab.formats.coordinates import from_coordinates
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.source import Text, whole_lines

_CLAUSE = re.compile(r"\s*([1-9][0-9]{0,3})\s+0\s*")
_COMMENT = re.compile(r"\s*(?:[cp]\b|[#%]|$|[^\W\d]{3}\D*\d{0,4}$)")  # or a title


def read_dimacs(text: Text, reading: Reading) -> Iterator[Entry] | None:
    """The puzzles, or None unless nearly all of the first lines are unit clauses or comments."""
    top = [line for line in text.head[:4096].splitlines() if not _COMMENT.match(line)]
    if len(top) < 3 or 4 * sum(bool(_CLAUSE.fullmatch(line)) for line in top) <= 3 * len(top):
        return None
    lines = (line for run in whole_lines(text) for line in (run or "?").splitlines())
    return _puzzles(lines, reading)


def _puzzles(lines: Iterator[str], reading: Reading) -> Iterator[Entry]:
    clauses: dict[int, int] = {}  # the number on each line, or 0 if it is no unit clause
    before = reading
    for is_comment, run in groupby(enumerate(lines, 1), lambda pair: bool(_COMMENT.match(pair[1]))):
        if is_comment:
            title = " ".join(re.sub(r"^(?:c\b|p cnf.*)", "", text) for _, text in run)
            reading = reading.stating(reading.stated.after_title(title))
            continue
        more = {line: int(text.split()[0]) if _CLAUSE.fullmatch(text) else 0 for line, text in run}
        if {_triple(n)[:2] for n in clauses.values()} & {_triple(n)[:2] for n in more.values()}:
            yield _puzzle(clauses, before)
            clauses = {}
        clauses, before = clauses | more, reading
    yield _puzzle(clauses, before)


def _triple(number: int, base: int = 0) -> tuple[int, ...]:
    base = base or (17 if number > 999 else 10)
    return number // base**2, *divmod(number % base**2, base)


def _puzzle(clauses: dict[int, int], reading: Reading) -> Entry:
    base = 17 if max(clauses.values()) > 999 else 10
    triples = {line: _triple(number, base) for line, number in clauses.items()}
    if line := next((line for line, triple in triples.items() if not all(triple)), 0):
        return reading.invalid("These DIMACS clauses are not a row, a column and a digit.", line)
    return from_coordinates(list(triples.values()), reading.at(min(clauses)), are_clauses=True)
