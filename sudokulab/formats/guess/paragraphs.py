"""Group the paragraphs of a text's rows, and read each group as givens, a multigrid or grids.

Blank lines may part the bands of one grid, or one list of givens, as well as two puzzles.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, groupby

from sudokulab.formats.alphabets import are_nearly_a_puzzle
from sudokulab.formats.coordinates import from_coordinates, order_in
from sudokulab.formats.gaps import multigrid_in
from sudokulab.formats.guess import grids
from sudokulab.formats.guess.lines import Line, delimiter_of, fields
from sudokulab.formats.guess.rows import Row, cut, symbols_in, width_of
from sudokulab.formats.reading import Entry, Reading

Group = list[list[Row]]

_LONG = 2000  # rows, from which whole puzzles are taken off the front of an unfinished group
_HEADING = re.compile(r"[0-9]{1,7}|[0-9]{1,3}[.):]|[^\W\dxX]{1,2}\.? ?[0-9]+|[0-9]{1,2} [0-9]{1,2}")
_NO_GIVEN = (",,", ";;", "0 0 0")
_NUMBER = r"([1-9]?[0-9])(?:\.0)?"
_TRIPLE = re.compile(rf'[\s("]*{_NUMBER}[\s,;"]+{_NUMBER}[\s,;"]+{_NUMBER}[\s,;)"]*')


def grouped(lines: list[Line], reading: Reading, is_final: bool) -> tuple[Group, list[Line]]:
    """The rows of each group, and the lines that are kept back because they are not final."""
    groups: list[Group] = []
    for is_blank, run in groupby(_with_rows_of_spaces(lines), lambda line: line.kind == "blank"):
        if not is_blank and _has_cells(paragraph := cut(_without_headings(list(run)))):
            if not (groups and _continues(groups[-1], paragraph, reading)):
                groups.append([])
            groups[-1].append([replace(paragraph[0], after="gap"), *paragraph[1:]])
    found = [list(chain(*group)) for group in groups]
    if is_final:
        return found, []
    last = found[-1] if found else []
    if len(last) > _LONG and not (_givens(last) or grids.is_wrapped(last)):
        side = 1 if grids.are_whole_puzzles(last, reading) else width_of(last) or 1
        found[-1] = last[: len(last) - len(last) % side - side]
    else:
        del found[-2:]  # The last paragraph may yet turn out to continue the group before it.
    done = found[-1][-1].line.number if found else 0
    return found, [line for line in lines if line.number > done]


def puzzles_in(rows: list[Row], reading: Reading) -> Iterable[Entry]:
    """The entries of a group. In a string, such as a prompt, stray numbers belong to the prose."""
    reading = reading.at(rows[0].line.number)
    if givens := _givens(rows):
        if line := next((row.line for row in rows if givens.get(row.line.number) == []), None):
            text = f"{line.text[:20]!r} is not a row, a column and a digit."
            return [reading.invalid(text, line.number)]
        is_prose = reading.is_among_data and len(givens) < 10
        return [] if is_prose else [from_coordinates(list(givens.values()), reading)]
    rows = [row for row in rows if row.line.kind != "title"]
    if multigrid := _multigrid(rows, reading):
        return [multigrid]
    cells = [symbol or "." for symbol in symbols_in(rows)] if reading.is_among_data else []
    if not rows or (reading.is_among_data and not are_nearly_a_puzzle(cells)):
        return []
    starts = [number for number, row in enumerate(rows) if number and row.after == "gap"]
    heights = {end - start for start, end in zip([0, *starts], [*starts, len(rows)], strict=True)}
    if len(heights) > 1 and _LONG > len(rows) > width_of(rows):
        text = "Blank lines cut these rows into uneven bands. Is a row missing, or one too many?"
        return [reading.invalid(text)]
    return grids.puzzles_in(rows, reading)


def _continues(group: Group, paragraph: list[Row], reading: Reading) -> bool:
    """Whether a paragraph gives further cells, or is the next band after no larger a gap."""
    if _givens(paragraph) and _givens(group[0]):
        before, new = (_givens(rows).values() for rows in (list(chain(*group)), paragraph))
        return {tuple(given[:2]) for given in before}.isdisjoint(tuple(given[:2]) for given in new)
    first, trial = group[0], reading.for_trial()
    if not (_is_band(paragraph, trial) and _is_band(first, trial)):
        return False
    has_gap = len(first) == 3 and "   " in first[0].line.text.strip()
    if not has_gap and grids.are_whole_puzzles(first, trial):
        return False
    widths = width_of(first), width_of(group[-1]), width_of(paragraph)
    is_of_multigrid = len(paragraph) == 3 and widths[2] % 3 == 0 and max(widths) >= 15
    first_gap = (group[1] if group[1:] else paragraph)[0].line.number - group[0][-1].line.number
    is_near = paragraph[0].line.number - group[-1][-1].line.number <= first_gap
    return is_near and (widths[1] == widths[2] or is_of_multigrid)


def _is_band(rows: list[Row], reading: Reading) -> bool:
    return len(rows) < width_of(rows) and not (_givens(rows) or _multigrid(rows, reading))


def _multigrid(rows: list[Row], reading: Reading) -> Entry | None:
    texts = [row.line.whole or row.line.text for row in rows]
    written = [fields(text, mark) if (mark := delimiter_of(text)) else text for text in texts]
    return multigrid_in(written, [row.line.number for row in rows], reading)


def _givens(rows: list[Row]) -> dict[int, list[int]]:
    """Each line's row, column and digit, or [] for a damaged one, if nearly all are triples.

    Three numbers with empty fields or uneven spaces between them are the row of a grid instead.
    """
    order, lines = order_in(rows[0].line.text) or [0, 1, 2], (row.line for row in rows)
    kept = [line for line in lines if line.kind != "title" and line.text not in _NO_GIVEN]
    triples = {line.number: found for line in kept if (found := _TRIPLE.fullmatch(line.text))}
    if len(triples) <= 0.75 * len(kept):
        return {}
    givens = {line: [int(found[at + 1]) for at in order] for line, found in triples.items()}
    is_padded = any(row.delimited and "" in row.cells for row in rows)
    is_sheet = is_padded and max(chain(*givens.values())) <= len(rows[0].cells)
    has_spaces = any("  " in line.text.strip() for line in kept)
    is_spaced = has_spaces and len({found.regs for found in triples.values()}) > 1
    are_pairs = len(kept) == 6 and all(re.fullmatch(r"(\s*\d\d){3}\s*", line.text) for line in kept)
    return {} if is_sheet or is_spaced or are_pairs else {line.number: [] for line in kept} | givens


def _with_rows_of_spaces(lines: list[Line]) -> Iterable[Line]:
    """A blank line is an empty row if it is all tabs, or as long as a row with spaces above it."""
    above = ""
    for line in lines:
        is_as_long = len(line.text) == len(above) > 3 and not re.search(r"[0._*|+-]", above)
        if line.kind == "blank" and (is_as_long or line.text.count("\t") >= 3):
            line = replace(line, kind="row")
        above = "" if line.kind == "blank" else line.text
        yield line


def _without_headings(lines: list[Line]) -> list[Line]:
    """The paragraph without short lines above it that are a count, a name or a size."""
    for _ in lines[:3]:
        text = lines[0].text.strip(",;\t ")
        if not _HEADING.fullmatch(text) or (delimiter_of(lines[0].text) and text[0].isdigit()):
            break
        below = (line.text.strip() for line in lines[1:5] if line.kind != "border")
        longest = max(map(len, below), default=0)
        if 0 < longest <= (3 if len(text) < 3 else len(text) + 2):
            break
        lines = lines[1:]
    return lines


def _has_cells(rows: list[Row]) -> bool:
    """Whether the rows are more than a few lines without cells, such as bare delimiters."""
    cells = r"[0-9._*?xX-]|[^\W_](?:\W+[^\W_]){3}|\w{14}"
    return len(rows) > 3 or any(re.search(cells, row.line.text) for row in rows)
