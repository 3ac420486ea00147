"""What all adapters do: lower the puzzle, encode the model, and hand the formula to a solver."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.backends.spec import IMPLIED, REDUCE, Option, argument
from sudokulab.core.board import Board
from sudokulab.core.errors import UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.model import Model, lower

Problem = Puzzle | Model | Formula


class Adapter(Backend):
    """A backend that hands the model to a solver. A subclass has a `name`, `encode` and `grids`.

    Every adapter has the options `reduce` and `implied`, and `solve` may give it a model or a
    formula in place of a puzzle.
    """

    options: ClassVar[Mapping[str, Option]] = {"reduce": REDUCE, "implied": IMPLIED}
    # In a comparison every model starts from the domains that the handwritten solvers start from.
    when_compared: ClassVar[Mapping[str, Any]] = {"reduce": "true"}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.options = {**cls.options, **Adapter.options, **cls.options}

    @abstractmethod
    def encode(self, model: Model) -> Any:
        """The formula for this model, such as `cnf.encode(model)`."""

    @abstractmethod
    def grids(self, formula: Any, run: Run) -> Solutions:
        """Yield each grid that the formula allows, once. It may add to the formula."""

    def solutions(self, puzzle: Problem, run: Run) -> Solutions:
        return self.grids(self.formula_of(puzzle, run), run)

    def formula_of(self, problem: Problem, run: Run) -> Any:
        """Take the steps from a puzzle to a formula that the caller has not taken."""
        run.begin("encode")
        model = self._lowered(problem) if isinstance(problem, Puzzle) else problem
        formula = self.encode(model) if isinstance(model, Model) else model
        if isinstance(formula, Formula):
            run.size = formula.size
        run.begin("solve")
        return formula

    def automatic_reduce(self, board: Board) -> bool | str:
        """What `reduce=auto` stands for."""
        return True

    def require_cardinality(self) -> None:
        """Raise UsageError unless the solver takes the native constraints of `Cnf.at_most`."""
        raise UsageError(f"{self.name} takes no native constraint, as of amo=native or at_most.")

    def _lowered(self, puzzle: Puzzle) -> Model:
        reduce, implied = argument(self.settings["reduce"]), argument(self.settings["implied"])
        return lower(
            puzzle, self.automatic_reduce(puzzle.board) if reduce is None else reduce, implied
        )
