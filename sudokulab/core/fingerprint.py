"""Hash the user's own code, so that what was made from it is reused only while it is unchanged.

The hash of a function covers its bytecode, defaults, closure and the globals that it uses. The hash
of an object covers its class and its state. An installed library counts only by its name, its
version and the module's file.
"""

import copyreg
import dis
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial, partialmethod
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

UNKNOWN = "unknown"

_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))
_METHODS = (FunctionType, staticmethod, classmethod, partial, partialmethod, type(cache(len)))
_INSTALLED = ("site-packages", "dist-packages")
_BOOKKEEPING = (
    "_abc_impl",
    "_value2member_map_",
    "_member_map_",
    "__annotate__",
    "__annotate_func__",
)


def fingerprint(*values: object) -> str:
    """A hash of these values and the code that they use, or UNKNOWN if one cannot be inspected."""
    try:
        return _Walk().digest(values)
    except Exception:  # Pickling a user's object can raise anything.
        return UNKNOWN


def is_ours(value: object) -> bool:
    """Whether this is a plain value, or a function or class of sudokulab's."""
    if isinstance(value, FunctionType):  # `functools.wraps` copies `__module__`.
        return _package(value.__globals__.get("__name__")) == "sudokulab"
    return type(value) in _PLAIN or (
        isinstance(value, type) and _package(value.__module__) == "sudokulab"
    )


class _Walk:
    """A traversal that hashes each object once, from the hashes of its parts."""

    def __init__(self) -> None:
        # Each object is kept alive with its hash, so that Python cannot reuse its id.
        self._seen: dict[int, tuple[object, str]] = {}

    def digest(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "a cycle"
            parts = map(self.digest, _parts(value))
            listed = sorted(parts) if type(value) in (set, frozenset) else list(parts)
            text = repr([type(value).__name__, *listed]).encode()
            self._seen[id(value)] = value, hashlib.blake2b(text, digest_size=8).hexdigest()
        return self._seen[id(value)][1]


def _parts(value: Any) -> Iterable[Any]:
    """The parts of a value that decide how it behaves."""
    if type(value) in (tuple, list, set, frozenset):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return list(value.items())
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_argcount
        return [value.co_code, value.co_exceptiontable, value.co_consts, names]
    if isinstance(value, ModuleType):
        own = {} if _is_library(value.__name__) else vars(value)
        return [_origin(value.__name__), _members(own)]
    if isinstance(value, FunctionType | type):
        return [value.__qualname__, _origin(value.__module__), *_definition(value)]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if hasattr(type(value), "__get__") and (inner := getattr(value, "__wrapped__", None)):
        return [type(value), inner]  # A static method or a `functools.cache` wraps a function.
    return _as_pickled(value)


def _definition(value: Any) -> list[Any]:
    if isinstance(value, type):
        return [] if _is_library(value.__module__) else [value.__bases__, _members(vars(value))]
    if is_ours(value):  # Its closure may hold a cache, which changes with use.
        return [getattr(value, "__wrapped__", None)]
    closure = [cell.cell_contents for cell in value.__closure__ or ()]
    if _is_library(value.__globals__.get("__name__")):  # Its closure may hold the user's code.
        return [closure]
    used = _used(value.__code__, value.__globals__)
    return [value.__code__, value.__defaults__, value.__kwdefaults__, closure, vars(value), *used]


def _used(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """The global values and the modules that some code names."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in scope:
            yield scope[step.argval]
        elif step.opname == "IMPORT_NAME":
            level, names = (earlier.argval for earlier in steps[place - 2 : place])
            yield __import__(step.argval, scope, None, names, level)
        elif isinstance(step.argval, CodeType):
            yield from _used(step.argval, scope)


def _members(namespace: Any) -> dict[str, Any]:
    """The members of a class or module, without Python's own bookkeeping."""
    return {
        name: member
        for name, member in namespace.items()
        if name not in _BOOKKEEPING and (isinstance(member, _METHODS) or not name.startswith("__"))
    }


def _as_pickled(value: Any) -> list[Any]:
    reduced = copyreg.dispatch_table.get(type(value), lambda instance: instance.__reduce_ex__(4))(
        value
    )
    if isinstance(reduced, str):
        return [reduced]
    return [type(value), *(list(part) if isinstance(part, Iterator) else part for part in reduced)]


def _origin(name: str | None) -> list[Any]:
    """Identify a module by its name, version and file, since a worker imports it from that file.

    The file of `__main__` does not count, since its code is pickled and sent to the worker.
    """
    package = _package(name)
    if package in ("__main__", "sudokulab") or package in sys.stdlib_module_names:
        return [package]
    file = getattr(sys.modules.get(name or ""), "__file__", None)
    version = getattr(sys.modules.get(package), "__version__", "")
    return [name, str(version), digest_of_file(Path(file)) if file else None]


def digest_of_file(path: Path) -> str:
    """A short hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _package(name: str | None) -> str:
    return (name or "").partition(".")[0]


def _is_library(name: str | None) -> bool:
    if _package(name) == "sudokulab" or _package(name) in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(name or ""), "__file__", None)
    return name != "__main__" and any(part in _INSTALLED for part in Path(file or "").parts)
