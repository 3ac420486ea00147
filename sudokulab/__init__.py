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
    from sudokulab.comparison.frame import Comparison, compare, load_comparison
    from sudokulab.core.board import Board
    from sudokulab.core.checker import check
    from sudokulab.core.errors import (
        InputError,
        RefusedError,
        SudokulabError,
        UsageError,
        WrongAnswerError,
    )
    from sudokulab.core.puzzle import Invalid, Puzzle
    from sudokulab.core.result import Result
    from sudokulab.deduction.explain import Explanation, explain
    from sudokulab.deduction.trace import Trace, trace
    from sudokulab.formats.read import parse, read
    from sudokulab.formats.write import write
    from sudokulab.generator.generate import generate
    from sudokulab.research.decode import decode
    from sudokulab.research.implied import Implication, implied
    from sudokulab.research.measure import Measurement, measure
    from sudokulab.research.prove import Proof, prove, verify_proof
    from sudokulab.research.verify import Verification, verify_amo, verify_scheme
    from sudokulab.solving.arrays import ArrayResult, solve_array
    from sudokulab.solving.crosscheck import CrossCheck, crosscheck, crosscheck_many
    from sudokulab.solving.solve import solve, solve_many

_HOMES = {
    "solving.arrays": ["ArrayResult", "solve_array"],
    "core.board": ["Board"],
    "core.checker": ["check"],
    "comparison.frame": ["Comparison", "compare", "load_comparison"],
    "solving.crosscheck": ["CrossCheck", "crosscheck", "crosscheck_many"],
    "core.errors": [
        "InputError",
        "RefusedError",
        "SudokulabError",
        "UsageError",
        "WrongAnswerError",
    ],
    "deduction.explain": ["Explanation", "explain"],
    "formats.read": ["parse", "read"],
    "formats.write": ["write"],
    "generator.generate": ["generate"],
    "core.puzzle": ["Invalid", "Puzzle"],
    "research.decode": ["decode"],
    "research.implied": ["Implication", "implied"],
    "research.measure": ["Measurement", "measure"],
    "research.prove": ["Proof", "prove", "verify_proof"],
    "research.verify": ["Verification", "verify_amo", "verify_scheme"],
    "core.result": ["Result"],
    "solving.solve": ["solve", "solve_many"],
    "deduction.trace": ["Trace", "trace"],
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
