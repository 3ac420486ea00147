"""Solve a model or a formula that the caller has made, and perhaps added to.

It goes the way of a puzzle, with the limits, the checker and the counting. Only the steps that the
caller has already taken are skipped.
"""

from contextlib import closing
from dataclasses import replace

from sudokulab.backends import Adapter, Backend, create
from sudokulab.backends.interface import BackendLike
from sudokulab.backends.spec import format_spec
from sudokulab.core.board import Board
from sudokulab.core.errors import UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.model import Model, lower
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor


def solve_formula(given: Model | Formula, spec: BackendLike, limits: Limits) -> Result:
    """The result for the grids that a model or a formula allows. Solving does not change it."""
    usual = given.solved_by if isinstance(given, Formula) else "pysat"
    is_native = bool(getattr(given, "at_most", None))
    if spec == "auto":
        spec = "pysat:solver=minicard" if is_native else usual
    adapter = create(spec)
    if not (isinstance(adapter, Adapter) and _takes(adapter, given)):
        raise UsageError(f"{adapter.name} cannot solve a {type(given).__name__}. {usual} can.")
    if is_native:
        adapter.require_cardinality()
    if isinstance(given, Formula):
        given = given.copy_to_solve()
    shown = _spec_of(adapter, given, limits)
    with closing(Supervisor(adapter, limits)) as supervisor:
        return replace(supervisor(given), backend=shown)


def _takes(adapter: Adapter, given: Model | Formula) -> bool:
    """An adapter takes any model, and formulas of the kind that it makes itself."""
    if isinstance(given, Model):
        return True
    return isinstance(given, type(adapter.encode(lower(Puzzle(Board.classic(1))))))


def _spec_of(adapter: Backend, given: Model | Formula, limits: Limits) -> str:
    """The SPEC with the options that `given` was made with. Asking for others is an error."""
    shown = create(adapter, **adapter.forced_settings(limits.solutions)).shown_settings()
    shown.pop("warm", None)  # No solver is kept for a next puzzle.
    for key in (key for key in given.option_names if key in adapter.options):
        option, is_told = adapter.options[key], key in adapter.made_with[1]
        asked = option.show(adapter.settings[key]) if is_told else "auto"
        if asked not in ("auto", given.settings.get(key, option.show(option.default))):
            done = (
                "model is already lowered"
                if isinstance(given, Model)
                else "formula is already encoded"
            )
            raise UsageError(f"The {done}, so {key} cannot be chosen.")
        shown.pop(key, None)
    own = {key: value for key, value in given.settings.items() if key in adapter.options}
    return format_spec(adapter.name, shown | own)
