"""DIMACS that describes itself, and what solvers say about it.

c sudokulab 1                        the version of the description
c puzzle {"givens": ...}             the puzzle, as `--format json` writes it
c cell r1c1 5                        a cell that a reduced formula has no variable for
c cell r1c3 1=1 2=2 4=3              a cell's digits, each with its variable
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.masks import digits_of
from sudokulab.encodings.variables import CellVariables

if TYPE_CHECKING:
    from sudokulab.encodings.cnf import Cnf

VERSION = 1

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


def lines(formula: Cnf, remark: str = "") -> Iterator[str]:
    """The description, and then the clauses."""
    x, board = formula.x, formula.puzzle.board
    how = f"scheme={formula.scheme} amo={formula.amo} reduce={str(formula.reduce).lower()}"
    yield f"c sudokulab {VERSION}\n"
    yield from (f"c {' '.join(text.split())}\n" for text in (f"encoding {how}", remark) if text)
    yield f"c puzzle {json.dumps(formula.puzzle._record())}\n"
    for cell in board.cells:
        pairs = " ".join(f"{digit}={x[cell, digit]}" for digit in digits_of(x._open[cell]))
        yield f"c cell {board.position(cell)} {x._decided[cell] or pairs}".rstrip() + "\n"
    yield from body(formula)


def body(formula: Cnf) -> Iterator[str]:
    """The problem line and the clauses."""
    yield f"p cnf {formula._declared_variables()} {len(formula.clauses)}\n"
    yield from (" ".join([*map(str, clause), "0\n"]) for clause in formula.clauses)


def normalised(text: str) -> str:
    """The clauses of any DIMACS text, under a true header and with no comment.

    Proof checkers misread odd comments, headers and literals, each in its own way.
    """
    body = re.sub(r"(?m)^[ \t]*(?:c|p cnf ).*", "", re.split(r"(?m)^%", text)[0])
    if not re.fullmatch(r"\s*+(?:(?:-?[1-9][0-9]{0,8}\s++)*+0(?:\s++|\Z))*+", body, re.ASCII):
        raise InputError("It is not a list of clauses, each ending in 0.")
    literals = body.split()
    variables = max(map(abs, map(int, set(literals))), default=0)
    clauses = "".join(f"{it} " if it != "0" else "0\n" for it in literals)
    return f"p cnf {variables} {literals.count('0')}\n{clauses}"


def read_description(text: Iterable[str], name: str) -> tuple[str, list[str]]:
    """The puzzle's JSON, and the comment on each cell."""
    comments: dict[str, list[str]] = {"sudokulab": [], "puzzle": [], "cell": []}
    for line in text:
        words = line.split(maxsplit=2)
        if words and not words[0].startswith("c"):
            break
        if len(words) == 3 and words[1] in comments:
            comments[words[1]].append(words[2].strip())
    if not comments["sudokulab"] or not comments["puzzle"]:
        raise InputError(f"{name}: It lacks the description that `sudokulab encode` writes.")
    if comments["sudokulab"] != [str(VERSION)]:
        version = comments["sudokulab"][0][:20]
        raise InputError(
            f"{name}: This is version {version} of the format, which needs a later release."
        )
    return comments["puzzle"][0], comments["cell"]


def read_variables(cells: list[str], board: Board, name: str) -> CellVariables:
    """The variables that the `cell` lines describe."""
    damaged = InputError(f"{name}: The lines that describe the cells are damaged.")
    if len(cells) != len(board.cells):
        raise damaged
    masks, decided, numbers = [], [], []
    for cell, text in enumerate(cells):
        shape = re.fullmatch(
            rf"{board.position(cell)}(?: ([0-9]{{1,3}})|((?: [0-9]{{1,3}}=[0-9]{{1,9}})*))", text
        )
        if not shape:
            raise damaged
        pairs = [(int(d), int(v)) for d, v in re.findall(r"([0-9]+)=([0-9]+)", shape[2] or "")]
        decided.append(int(shape[1] or 0))
        masks.append(sum(1 << digit - 1 for digit, _ in set(pairs) if digit))
        numbers += [(variable, (cell, digit)) for digit, variable in pairs]
    x = CellVariables(board, masks, tuple(decided))
    if any(x.meaning(variable) != meaning for variable, meaning in numbers):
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
