"""Write and read the comments that describe our DIMACS, and parse a SAT solver's output.

c sudokulab 1                        the version of the description
c puzzle {"givens": ...}             the puzzle, as `--format json` writes it
c cell r1c1 5                        a cell that a reduced formula has no variable for
c cell r1c3 1=1 2=2 4=3              a cell's digits, each with its variable
c cell r1c3 1=1 2=-1,2 4=-2          in version 2, each with the literals that are then all true
c p show 1 2 3 0                     the variables of the cells, for a model counter

Direct variables need no more than version 1, so they are written in it.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.variables import Code

_VERSIONS = ("1", "2")
_LITERALS = r"(?:-?[1-9][0-9]{0,8}(?:,-?[1-9][0-9]{0,8})*)?"

Claim = Literal["satisfiable", "unsatisfiable", "unknown"]

_CLAIMS: dict[str, Claim] = {
    "SAT": "satisfiable",
    "SATISFIABLE": "satisfiable",
    "UNSAT": "unsatisfiable",
    "UNSATISFIABLE": "unsatisfiable",
    "UNKNOWN": "unknown",
    "INDET": "unknown",
    "INDETERMINATE": "unknown",
}


def description(puzzle: Puzzle, x: CellVariables, remarks: Iterable[str]) -> Iterator[str]:
    """The comment lines that stand before the clauses."""
    yield f"c sudokulab {2 if isinstance(x, CodedVariables) else 1}\n"
    yield from (f"c {' '.join(remark.split())}\n" for remark in remarks)
    yield f"c puzzle {json.dumps(puzzle.as_record())}\n"
    for cell in x.board.cells:
        pairs = (f"{d}={','.join(map(str, x.holds(cell, d)))}" for d in x.digits_in(cell))
        line = f"c cell {x.board.position(cell)} {x.decided[cell] or ' '.join(pairs)}"
        yield f"{line.rstrip()}\n"
    yield " ".join(["c p show", *map(str, range(1, len(x) + 1)), "0\n"])


def read_description(text: Iterable[str], name: str) -> tuple[str, str, list[str]]:
    """The version, the puzzle's JSON, and the comment on each cell."""
    comments: dict[str, list[str]] = {"sudokulab": [], "puzzle": [], "cell": []}
    for line in text:
        words = line.split(maxsplit=2)
        if words and not words[0].startswith("c"):
            break
        if len(words) == 3 and words[1] in comments:
            comments[words[1]].append(words[2].strip())
    if not comments["sudokulab"] or not comments["puzzle"]:
        raise InputError(
            f"{name}: It lacks the description that `sudokulab encode` writes into DIMACS. "
            "No other format is decoded."
        )
    if (version := " and ".join(comments["sudokulab"])) not in _VERSIONS:
        raise InputError(
            f"{name}: This is version {version[:20]} of the format, which needs a later release."
        )
    return version, comments["puzzle"][0], comments["cell"]


def read_variables(version: str, cells: list[str], board: Board, name: str) -> CellVariables:
    """The variables that the `cell` lines describe. They need not be of an encoding known here."""
    damaged = InputError(f"{name}: The lines that describe the cells are damaged.")
    if len(cells) != len(board.cells):
        raise damaged
    decided, codes = [], []
    for cell, text in enumerate(cells):
        digits = rf"(?: ([0-9]{{1,3}})|((?: [1-9][0-9]{{0,2}}={_LITERALS})*))"
        if not (shape := re.fullmatch(f"{board.position(cell)}{digits}", text)):
            raise damaged
        pairs = (pair.split("=") for pair in (shape[2] or "").split())
        decided.append(int(shape[1] or 0))
        codes.append({int(d): [int(n) for n in held.split(",") if n] for d, held in pairs})
    if max(chain(decided, *codes)) > board.side:
        raise damaged
    x = CellVariables(board, list(map(mask_of, codes)), tuple(decided))
    if version != "1":
        return CodedVariables(x, (Code([code[d] for d in sorted(code)]) for code in codes))
    if any(x.holds(cell, d) != code[d] for cell, code in enumerate(codes) for d in code):
        raise damaged
    return x


def read_answer(text: str) -> tuple[Claim, list[int]]:
    """What a solver claims, with its model: from competition output, or from a result file.

    MiniSat's result file starts with the verdict. Glucose's has nothing but the model.
    """
    is_bare_model = re.fullmatch(r"\s*(?:-?[1-9][0-9]*\s+)*+(?:0|-?[1-9][0-9]*|)\s*", text)
    claims: set[Claim] = {"satisfiable"} if is_bare_model and text.strip() else set()
    model: list[int] = []
    for line in text.splitlines():
        words = line.split()
        if len(words) == 1 + (words[:1] == ["s"]) and words[-1] in _CLAIMS:
            claims.add(_CLAIMS[words[-1]])
        elif words[:1] == ["v"] or (claims and re.fullmatch(r"[-0-9\s]*[0-9]\s*", line)):
            if not all(re.fullmatch(r"-?[0-9]{1,12}", word) for word in words[words[0] == "v" :]):
                raise InputError(f"A line of the model is not all literals: {line[:60]!r}.")
            model += map(int, words[words[0] == "v" :])
    if not claims and re.search(r"(?m)^c UNKNOWN\s*$", text):  # This is how CaDiCaL gives up.
        return "unknown", []
    if len(claims) != 1:
        raise InputError(
            "It gives two verdicts." if claims else "It has no verdict, such as `s SATISFIABLE`."
        )
    (claim,) = claims
    if claim == "satisfiable" and model[-1:] != [0]:
        where = "MiniSat and Glucose write it to a second file."
        raise InputError("The model is cut off." if model else f"It has no model. {where}")
    return claim, model[:-1]
