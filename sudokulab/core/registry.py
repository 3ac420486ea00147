"""A registry of functions by name, such as the at-most-one encodings that a SPEC can name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError, unknown

F = TypeVar("F", bound=Callable[..., Any])


class Registry(Mapping[str, F], Generic[F]):
    """Functions of one kind, by name.

    An `unlisted` function can be chosen by name. It may not work everywhere, so loops skip it.
    """

    def __init__(self, kind: str, *built_in: F, unlisted: Iterable[F] = ()) -> None:
        self._kind = kind
        self._unlisted = {function.__name__: function for function in unlisted}
        self._functions = {function.__name__: function for function in built_in}
        self._built_in = frozenset(self._functions)

    @typed
    def register(self, function: F, name: str | None = None) -> F:
        """Make `function` known by `name`, or by its own. Also works as a decorator.

        A name may be registered again, as when a notebook cell is rerun, unless it is built in.
        """
        name = name or function.__name__
        if name in self._built_in:
            raise UsageError(f"The {self._kind} {name!r} is built in. Choose another name.")
        self._functions[name] = function
        return function

    def resolve(self, choice: str | F) -> F:
        """The function with this name. A function that is passed directly is returned unchanged."""
        if callable(choice):
            return choice
        if choice not in self.by_name:
            raise unknown(self._kind, choice, self.by_name)
        return self.by_name[choice]

    def name_of(self, function: F) -> str:
        """The name of `function` in results, prefixed if another function has that name."""
        for name, known in self.by_name.items():
            if known is function:
                return name
        name = getattr(function, "__name__", type(function).__name__)
        return f"unregistered-{name}" if name in self.by_name else name

    @property
    def by_name(self) -> dict[str, F]:
        """All functions, listed or not. A user's function replaces an unlisted one of its name."""
        unlisted = {name: function for name, function in self._unlisted.items() if name not in self}
        return self._functions | unlisted

    def __getitem__(self, name: str) -> F:
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)
