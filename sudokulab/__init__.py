"""Solve Sudoku with SAT and constraint programming, and find out which algorithm to use.

The public names are those in the `__all__` of this package and of its modules whose names have
no leading underscore. Each is imported when it is first used.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if os.path.isfile(os.path.join(__path__[0], "backends")):
    # Git checked the links out as text files, as it does on Windows.
    __path__.append(os.path.dirname(__path__[0]))

if TYPE_CHECKING:
    from sudokulab import backends, events, rules
    from sudokulab._batch.arrays import ArrayResult, solve_array
    from sudokulab._board import Board
    from sudokulab._checker import check
    from sudokulab._compare.frame import Comparison, compare, load_comparison
    from sudokulab._crosscheck import CrossCheck, crosscheck, crosscheck_many
    from sudokulab._errors import (
        InputError,
        RefusedError,
        SudokulabError,
        UsageError,
        WrongAnswerError,
    )
    from sudokulab._explain import Explanation, explain
    from sudokulab._formats import parse, read
    from sudokulab._formats.write import write
    from sudokulab._generate import generate
    from sudokulab._puzzle import Invalid, Puzzle
    from sudokulab._research.decode import decode
    from sudokulab._research.implied import Implication, implied
    from sudokulab._research.measure import Measurement, measure
    from sudokulab._research.prove import Proof, prove, verify_proof
    from sudokulab._research.verify import Verification, verify_amo, verify_scheme
    from sudokulab._result import Result
    from sudokulab._solve import solve, solve_many
    from sudokulab._trace import Trace, trace

_HOMES = {
    "_batch.arrays": ["ArrayResult", "solve_array"],
    "_board": ["Board"],
    "_checker": ["check"],
    "_compare.frame": ["Comparison", "compare", "load_comparison"],
    "_crosscheck": ["CrossCheck", "crosscheck", "crosscheck_many"],
    "_errors": ["InputError", "RefusedError", "SudokulabError", "UsageError", "WrongAnswerError"],
    "_explain": ["Explanation", "explain"],
    "_formats": ["parse", "read"],
    "_formats.write": ["write"],
    "_generate": ["generate"],
    "_puzzle": ["Invalid", "Puzzle"],
    "_research.decode": ["decode"],
    "_research.implied": ["Implication", "implied"],
    "_research.measure": ["Measurement", "measure"],
    "_research.prove": ["Proof", "prove", "verify_proof"],
    "_research.verify": ["Verification", "verify_amo", "verify_scheme"],
    "_result": ["Result"],
    "_solve": ["solve", "solve_many"],
    "_trace": ["Trace", "trace"],
}

__all__ = [
    "ArrayResult",
    "Board",
    "Comparison",
    "CrossCheck",
    "Explanation",
    "Implication",
    "InputError",
    "Invalid",
    "Measurement",
    "Proof",
    "Puzzle",
    "RefusedError",
    "Result",
    "SudokulabError",
    "Trace",
    "UsageError",
    "Verification",
    "WrongAnswerError",
    "backends",
    "check",
    "compare",
    "crosscheck",
    "crosscheck_many",
    "decode",
    "events",
    "explain",
    "generate",
    "implied",
    "load_comparison",
    "measure",
    "parse",
    "prove",
    "read",
    "rules",
    "solve",
    "solve_array",
    "solve_many",
    "trace",
    "verify_amo",
    "verify_proof",
    "verify_scheme",
    "write",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(import_module(f"sudokulab.{module}"), name)
            return value
    if name in __all__:
        return import_module(f"sudokulab.{name}")
    raise AttributeError(f"module 'sudokulab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
