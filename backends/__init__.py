"""The solvers, and what it takes to add one."""

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Backend, BatchRun, Run
from sudokulab.backends.registry import create, names, register
from sudokulab.backends.spec import Option
from sudokulab.core.clock import OutOfTimeError

__all__ = [
    "Adapter",
    "Backend",
    "BatchRun",
    "Option",
    "OutOfTimeError",
    "Run",
    "create",
    "names",
    "register",
]
