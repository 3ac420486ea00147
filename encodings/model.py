"""The model's public interface: `lower` turns a puzzle into a Model; `register` adds a lowering.

`lower` states each rule in primitives, and then runs two passes: one adds implied constraints, and
one narrows the domains. An encoder translates the result, and knows no rule.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from sudokulab.core.arguments import typed
from sudokulab.core.board import Cells
from sudokulab.core.errors import UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import Rule, is_ours
from sudokulab.encodings.constraints.admission import Auxiliary
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.lowering import built_in
from sudokulab.encodings.lowering.stated import stated_model
from sudokulab.encodings.passes import reduced, with_implied

__all__ = [
    "Automaton",
    "Auxiliary",
    "Distinct",
    "Linear",
    "Model",
    "OneOfSets",
    "Primitive",
    "Table",
    "lower",
    "register",
]

F = TypeVar("F", bound=Callable[[Any, Cells, int], Iterable[Primitive]])


def expansion(reduce: bool | str) -> dict[str, bool | str]:
    """What a value of `reduce` stands for, where the other two options are not given."""
    if reduce == "rules":
        return {"reduce": "propagate", "implied": "short", "translation": "compact"}
    return {"reduce": reduce, "implied": True, "translation": "support"}


@typed
def lower(puzzle: Puzzle, reduce: bool | str = False, implied: bool | str | None = None) -> Model:
    """The model of a puzzle, after `passes.with_implied` and `passes.reduced`.

    With `reduce=False, implied=False` it holds just what the puzzle states. `implied` is True
    unless given, but `reduce="rules"` is short for `reduce="propagate", implied="short"`.
    """
    reduce = reduce if isinstance(reduce, str) else bool(reduce)
    usual = expansion(reduce)
    model = with_implied(stated_model(puzzle), usual["implied"] if implied is None else implied)
    return replace(reduced(model, usual["reduce"]), reduce=reduce, implied=implied)


def model_of(
    source: Puzzle | Model, reduce: bool | str, implied: bool | str | None, default_reduce: bool
) -> Model:
    """For an encoder: a puzzle is lowered with these options, and a model is taken as it is."""
    if isinstance(source, Puzzle):
        return lower(source, reduce, implied)
    own = expansion(source.reduce)["implied"] if source.implied is None else source.implied
    if reduce not in (default_reduce, source.reduce) or implied not in (None, own):
        raise UsageError("A model is encoded as it is. Give reduce and implied to model.lower.")
    return source


@typed
def register(kind: type[Rule]) -> Callable[[F], F]:
    """A decorator that gives your own class of rules a lowering.

    The function takes the rule, the numbers of its cells and the number of digits. It yields
    primitives, on those cells and on any `Auxiliary`, that together say just what `holds` says.
    Subclasses inherit it, unless they redefine `holds`.
    """
    if is_ours(kind):
        raise UsageError(f"The rule {kind.__name__} is built in. Register a subclass of it.")
    return built_in.register(kind)
