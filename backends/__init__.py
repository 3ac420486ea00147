"""The solvers, and what it takes to add one."""

from sudokulab._clock import OutOfTimeError
from sudokulab.backends._backend import Backend, Run
from sudokulab.backends._catalogue import create, names, register
from sudokulab.backends._spec import Option

__all__ = ["Backend", "Option", "OutOfTimeError", "Run", "create", "names", "register"]
