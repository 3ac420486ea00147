"""Declare and parse the arguments that several commands share, and read their INPUTs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from sudokulab.cli.terminal import say
from sudokulab.core.errors import InputError, UsageError, unknown
from sudokulab.core.wording import printable

if TYPE_CHECKING:
    from sudokulab.core.puzzle import Invalid, Puzzle
    from sudokulab.formats.reading import Block

_INPUT = "A file, a folder, - for standard input, or the puzzle itself."

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help=_INPUT, show_default=False)]
Input = Annotated[str, typer.Argument(metavar="INPUT", help=_INPUT, show_default=False)]
Backend = Annotated[
    str, typer.Option("--backend", "-b", metavar="SPEC", help="NAME or NAME:key=value,...")
]
Limit = Annotated[
    int, typer.Option(metavar="N", help="How many solutions to look for. Two tell if it is unique.")
]
Timeout = Annotated[
    float | None, typer.Option(metavar="S", help="Seconds for each puzzle and backend.")
]
Jobs = Annotated[int, typer.Option(metavar="N", help="How many puzzles to work on at once.")]
TextOrJson = Annotated[
    str, typer.Option("--format", "-f", metavar="text|json", help="How to print.")
]
BoxShape = Annotated[
    str | None,
    typer.Option(
        "--box",
        metavar="HxW|none",
        help="A box's height and width, as in 2x3, or none for a Latin square.",
    ),
]
Column = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column or key that holds the puzzles.")
]
Alphabet = Annotated[
    str | None,
    typer.Option(metavar="RANGE", help="The symbols of the digits, as in 1-G, 0-F or A-P."),
]
Variables = Annotated[
    str, typer.Option(metavar="direct|order|log", help="How a cell becomes Boolean variables.")
]
REDUCE = typer.Option(
    metavar="[true|singles|propagate|rules|false]",
    help="Leave out what the givens decide, and what follows by singles or by propagation.",
    show_default=False,
)

_REDUCTIONS: dict[str, bool | str] = {
    "false": False,
    "true": True,
    "singles": "singles",
    "propagate": "propagate",
    "rules": "rules",
}


class Group(TyperGroup):
    """The group of commands, with control characters escaped in Typer's error messages.

    Those messages quote arguments, which may be file names.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args:  # The message is then the help.
            return super().parse_args(ctx, args)
        with _printable_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _printable_errors():
            return super().invoke(ctx)


@contextmanager
def _printable_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(message := vars(error).get("message"), str):
            vars(error)["message"] = printable(message)
        raise


class Command(TyperCommand):
    """A command that notices an option given twice, where Click would keep the last in silence.

    Two names read as a request for both, so they are refused. A later number overrides an earlier
    one, as scripts and aliases expect, with a notice.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if any("--reduce" in param.opts for param in self.params):
            args = list(_with_reduce_spelled_out(args))
        single = [
            param for param in self.params if isinstance(param, TyperOption) and not param.multiple
        ]
        lenient = copy(self)
        lenient.params = [_repeatable(param) if param in single else param for param in self.params]
        given = lenient.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            if len(values := list(dict.fromkeys(given.get(str(option.name)) or ()))) > 1:
                both = (
                    f"{option.opts[0]} takes one value, but was given {values[0]} and {values[1]}."
                )
                if option.type.name not in ("int", "integer", "float"):
                    raise UsageError(both)
                say(f"{both} The last counts.")
        return super().parse_args(ctx, args)


def _with_reduce_spelled_out(args: list[str]) -> Iterator[str]:
    """The value of --reduce is optional, and Click would take an INPUT after it for one."""
    for word, following in zip(args, [*args[1:], ""], strict=False):
        is_a_word = following.isalpha() and len(following) < 16 and not os.path.exists(following)
        is_bare = word == "--reduce" and not (following in _REDUCTIONS or is_a_word)
        yield "--reduce=true" if is_bare else word


def reduction(choice: str) -> bool | str:
    """The value of --reduce, as `model.lower` takes it."""
    return _REDUCTIONS[chosen("value of --reduce", choice.lower(), list(_REDUCTIONS))]


def _repeatable(option: Any) -> Any:
    option = copy(option)
    option.multiple = True
    return option


def chosen(kind: str, choice: str, choices: Sequence[str]) -> str:
    """`choice`, if it is one of the choices."""
    if choice not in choices:
        raise unknown(kind, choice, choices)
    return choice


def read_inputs(
    inputs: Sequence[str], box: str | None, alphabet: str | None, column: str | None
) -> Iterator[Puzzle | Invalid]:
    """Every entry of every INPUT, lazily. Conventions that were applied go to standard error."""
    from sudokulab.formats.reading import singly

    return singly(read_blocks(inputs, box, alphabet, column))


def read_blocks(
    inputs: Sequence[str], box: str | None, alphabet: str | None, column: str | None
) -> Iterator[Puzzle | Invalid | Block]:
    """Like `read_inputs`, but each run of plain lines stays together as one Block."""
    from sudokulab.formats.read import read_input, start_reading

    options = start_reading("", box, alphabet, column)
    readings = (
        replace(options, name=f"<argument {number}>", on_notice=say, has_flags=True, noticed=set())
        for number in range(1, len(inputs) + 1)
    )
    return (entry for pair in zip(inputs, readings, strict=True) for entry in read_input(*pair))


def read_one(text: str, box: str | None, alphabet: str | None, column: str | None) -> Puzzle:
    """The only puzzle of an INPUT."""
    from sudokulab.core.puzzle import Invalid

    entries = read_inputs([text], box, alphabet, column)
    first, second = next(entries), next(entries, None)
    if isinstance(first, Invalid):
        raise InputError(str(first))
    if isinstance(second, Invalid):
        raise InputError(str(second))
    if second:
        raise InputError(f"{second.source}: This is a second puzzle, and the command takes one.")
    return first
