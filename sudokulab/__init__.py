"""Solve Sudoku with SAT and constraint programming, and find out which algorithm to use.

`__init__.pyi` lists the public names of this package. docs/architecture.md is the map of the code.
"""

import os

import lazy_loader

__version__ = "0.3.0"

if os.path.isfile(os.path.join(__path__[0], "backends")):
    # Git checked the links out as text files, as it does on Windows.
    __path__.append(os.path.dirname(__path__[0]))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _plug_in_display() -> None:
    from sudokulab import display
    from sudokulab.core import shown

    shown.display = display


_plug_in_display()
