"""Turn a SAT solver's output for one of our DIMACS files back into a checked grid."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace

from sudokulab.core.arguments import typed
from sudokulab.core.checker import check
from sudokulab.core.errors import InputError
from sudokulab.core.result import Result
from sudokulab.encodings.cnf import dimacs
from sudokulab.formats import source
from sudokulab.formats.read import parse


@typed
def decode(cnf_file: str | os.PathLike[str], solver_output: str | os.PathLike[str]) -> Result:
    """The result that a solver's output amounts to. Either file may be `-`, for standard input.

    A model is checked. A claim that there is none cannot be, and the message says so.
    """
    name, output = os.fspath(cnf_file), os.fspath(solver_output)
    version, record, cells = dimacs.read_description(_lines(name), name)
    try:
        puzzle = parse(record)
    except InputError as error:
        raise InputError(f"{name}: The puzzle in its description is damaged: {error}") from None
    x = dimacs.read_variables(version, cells, puzzle.board, name)
    try:
        claim, model = dimacs.read_answer("\n".join(_lines(output)))
    except InputError as error:
        raise InputError(f"{output}: {error}") from None
    result = Result(
        puzzle, "external", "timeout", message="The solver gave no answer.", source=output
    )
    if claim == "unknown":
        return result
    if claim == "unsatisfiable":
        message = "The solver says there is no model. That is unchecked: see `sudokulab prove`."
        return replace(result, stop="exhausted", message=message)
    try:
        if not (fault := check(puzzle, grid := x.decode(model))):
            return replace(result, stop="limit", solutions=(grid,), message="")
    except InputError as error:
        fault = str(error).rstrip(".")
    return replace(
        result, stop="rejected", message=f"The solver's answer failed the checker: {fault}."
    )


def _lines(name: str) -> Iterator[str]:
    if name == "-" and sys.stdin is None:
        raise InputError("Standard input is closed.")
    with open(0 if name == "-" else name, "rb", closefd=name != "-") as stream:
        for text in source.whole_lines(
            map(source.clean, source.decode(source.byte_chunks(stream)))
        ):
            if text is None:
                raise InputError("A line is above the limit of 16 MB.")
            yield from text.splitlines()
