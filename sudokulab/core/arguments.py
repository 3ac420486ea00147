"""Check the arguments of a public function against its annotations.

The check before a call is lenient, and refuses only what cannot work: any iterable passes for a
sequence, any number for an int, and a number, a path or None for text. If the call then raises an
error that is not a SudokulabError, a strict check that includes items names the argument at fault.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sized
from functools import cache, wraps
from types import NoneType, UnionType
from typing import IO, Any, TypeVar, Union, cast, get_args, get_origin

from sudokulab.core.errors import SudokulabError, WrongTypeError

F = TypeVar("F", bound=Callable[..., Any])

_WORDS: dict[object, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    IO: "an open file",
    Callable: "a function",
    type: "a class",
}
_ITEMS = {int: " of whole numbers", float: " of numbers", str: " of strings"}
_ADVICE = {"Puzzle": " sl.parse makes one from text, and sl.Puzzle(board) from a board."}


def typed(function: F) -> F:
    """Make a function raise WrongTypeError, at the call, for an argument of the wrong type."""
    passed: set[tuple[object, ...]] = set()  # Most calls repeat the types of an earlier one.

    @wraps(function)
    def checking(*args: Any, **kwargs: Any) -> Any:
        types: tuple[object, ...] = tuple(map(type, args))
        if kwargs:
            types += (*kwargs, *map(type, kwargs.values()))
        if types not in passed:
            _check(function, args, kwargs, strictly=False)
            if not any(isinstance(value, type) for value in (*args, *kwargs.values())):
                passed.add(types)  # The type of a class does not say what it is a subclass of.
        try:
            return function(*args, **kwargs)
        except (TypeError, ValueError, AttributeError, LookupError) as error:
            if not isinstance(error, SudokulabError):
                _check(function, args, kwargs, strictly=True)
            raise

    return cast(F, checking)


def blame(function: Callable[..., Any], *args: object) -> None:
    """Run `typed`'s strict check after a failure, in a function that is too hot to be wrapped."""
    _check(function, args, {}, strictly=True)


def _check(
    function: Callable[..., Any], args: tuple[object, ...], kwargs: dict[str, Any], strictly: bool
) -> None:
    signature = _signature(function)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError:
        return  # Python itself names a missing or unknown argument.
    for name, argument in given.items():
        parameter = signature.parameters[name]
        for value in argument if parameter.kind is parameter.VAR_POSITIONAL else [argument]:
            if not _fits(value, parameter.annotation, strictly):
                wanted, found = _in_words(parameter.annotation), reprlib.repr(value)
                advice = _ADVICE.get(wanted.removeprefix("a ").removesuffix(" or a Model"), "")
                raise WrongTypeError(f"{name} must be {wanted}, not {found}.{advice}")


@cache
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    """The signature with its annotations evaluated. A name imported only for mypy becomes Any."""

    def evaluated(parameter: inspect.Parameter) -> inspect.Parameter:
        hint = Any if parameter.annotation is parameter.empty else parameter.annotation
        try:
            hint = eval(hint, function.__globals__) if isinstance(hint, str) else hint
        except NameError:
            hint = Any
        return parameter.replace(annotation=hint)

    return inspect.Signature(list(map(evaluated, inspect.signature(function).parameters.values())))


def _fits(value: Any, hint: Any, strictly: bool) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, part, strictly) for part in parts)
    if isinstance(hint, TypeVar):
        return _fits(value, hint.__bound__ or Any, strictly)
    if kind is Any or not isinstance(kind, type) or getattr(kind, "_is_protocol", False):
        return True
    if kind is type:
        return isinstance(value, type) and issubclass(value, parts or object)
    if kind in (bool, int, float, str):
        return _fits_scalar(value, kind, strictly)
    if kind is IO:
        return hasattr(value, "read")
    if _is_collection(kind):
        return _fits_collection(value, kind, parts, strictly)
    return isinstance(value, (kind, bytes) if kind is os.PathLike and not strictly else kind)


def _fits_scalar(value: object, kind: type, strictly: bool) -> bool:
    is_number = hasattr(type(value), "__index__") or (
        hasattr(type(value), "__float__") and not isinstance(value, str | bytes)
    )
    if kind is str:
        is_label = is_number or isinstance(value, os.PathLike | NoneType)
        return isinstance(value, str) or (is_label and not strictly)
    if kind is int and strictly:
        return hasattr(type(value), "__index__")
    return is_number or (kind is bool and value is None)


def _is_collection(kind: type) -> bool:
    return issubclass(kind, Iterable) and kind.__module__ in ("builtins", "collections.abc")


def _fits_collection(value: Any, kind: type, parts: tuple[Any, ...], strictly: bool) -> bool:
    if issubclass(kind, Mapping):
        return hasattr(value, "get")
    if not (isinstance(value, Iterable) or hasattr(type(value), "__getitem__")):
        return False
    if not strictly or not parts:
        return not (isinstance(value, str) and parts[:1] in ((int,), (float,)))
    if not isinstance(value, Sized):  # The failed call may have consumed an iterator's items.
        return kind is Iterable
    if kind is tuple and parts[-1] is not ... and len(value) != len(parts):
        return False
    return all(_fits(item, parts[0], strictly) for item in cast(Iterable[object], value))


def _in_words(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        *others, last = dict.fromkeys(map(_in_words, parts))
        return f"{', '.join(others)} or {last}" if others else last
    if isinstance(hint, TypeVar):
        return _in_words(hint.__bound__)
    if kind is type and parts:
        return f"a subclass of {parts[0].__name__}"
    if kind in _WORDS or not _is_collection(kind):
        return _WORDS.get(kind, f"a {kind.__name__}")
    if issubclass(kind, Mapping):
        return "a dict"
    items = _ITEMS.get(parts[0], "") if parts else ""
    return ("a pair" if kind is tuple and ... not in parts else "a list") + items
