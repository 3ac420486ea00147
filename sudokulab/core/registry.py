"""Functions that users may name in a SPEC, or pass directly."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError, unknown

F = TypeVar("F", bound=Callable[..., Any])


class Registry(Mapping[str, F], Generic[F]):
    """Functions of one kind, by name.

    One that is `unlisted` can be named, but does not work everywhere, so a loop leaves it out.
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
        """The function that `choice` names or is."""
        if callable(choice):
            return choice
        if choice not in self.by_name:
            raise unknown(self._kind, choice, self.by_name)
        return self.by_name[choice]

    def name_of(self, function: F) -> str:
        """The name of `function` in results. An unregistered namesake is marked as such."""
        for name, known in self.by_name.items():
            if known is function:
                return name
        name = getattr(function, "__name__", type(function).__name__)
        return f"unregistered-{name}" if name in self.by_name else name

    @property
    def by_name(self) -> dict[str, F]:
        """A user may register the name of an unlisted one, and then has it."""
        return self._functions | {k: it for k, it in self._unlisted.items() if k not in self}

    def __getitem__(self, name: str) -> F:
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)
