"""The built-in rules of Sudoku variants, with a file for each family. docs/variants.md lists them.

A class that is defined in one of these files is a built-in rule. It is exported from here, and it
is read, written and drawn as its `rule_notation` says.
"""

from typing import TYPE_CHECKING

from sudokulab.core.rule import BUILT_IN as BUILT_IN
from sudokulab.core.rule import AllDifferent as AllDifferent
from sudokulab.core.rule import Position as Position
from sudokulab.core.rule import Rule as Rule
from sudokulab.core.rule import at as at
from sudokulab.rules.boardwide import *
from sudokulab.rules.general import *
from sudokulab.rules.groups import *
from sudokulab.rules.lines import *
from sudokulab.rules.logic import *
from sudokulab.rules.pairs import *
from sudokulab.rules.sums import *

if not TYPE_CHECKING:  # A type checker follows the imports, but cannot read this list.
    __all__ = sorted([*BUILT_IN, "Position", "Rule", "at"])
