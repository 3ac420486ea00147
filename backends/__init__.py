"""The solvers, and what it takes to add one."""

from sudokulab.backends.interface import Backend, BatchRun, Run
from sudokulab.backends.registry import create, names, register
from sudokulab.backends.spec import Option
from sudokulab.core.clock import OutOfTimeError

__all__ = ["Backend", "BatchRun", "Option", "OutOfTimeError", "Run", "create", "names", "register"]
