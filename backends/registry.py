"""Every backend by name. Each is imported only when it is asked for."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any, TypeVar

from sudokulab.backends.adapters.function import Function
from sudokulab.backends.interface import Backend, BackendLike
from sudokulab.backends.spec import format_spec, parse_spec
from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError, describe, unknown

_BUILT_IN = {
    "auto": "sudokulab.backends.adapters.pysat:Auto",
    "pysat": "sudokulab.backends.adapters.pysat:PySat",
    "cpsat": "sudokulab.backends.adapters.cpsat:CpSat",
    "mip": "sudokulab.backends.adapters.mip:Mip",
    "smt": "sudokulab.backends.adapters.smt:Smt",
    "minizinc": "sudokulab.backends.adapters.minizinc:MiniZinc",
    "backtracking": "sudokulab.backends.handwritten.backtracking:Backtracking",
    "dlx": "sudokulab.backends.handwritten.dlx:Dlx",
    "cp": "sudokulab.backends.handwritten.cp:Cp",
    "simd": "sudokulab.backends.handwritten.simd:Simd",
    "beliefs": "sudokulab.backends.handwritten.beliefs:Beliefs",
    "external": "sudokulab.backends.adapters.external:External",
    "program": "sudokulab.backends.adapters.program:Program",
    "reference": "sudokulab.backends.handwritten.reference:Reference",
}
_registered: dict[str, type[Backend]] = {}

B = TypeVar("B", bound=type[Backend])


@typed
def register(kind: B) -> B:
    """Make a Backend subclass known by its `name`. Also works as a decorator."""
    if kind.name.lower() in _BUILT_IN:
        raise UsageError(f"The backend {kind.name!r} is built in. Choose another name.")
    _registered[kind.name.lower()] = kind
    return kind


def names() -> list[str]:
    """The built-in backends, those registered, and those that other packages offer."""
    return list({**_BUILT_IN, **_registered, **_plug_ins()})


@typed
def create(spec: BackendLike, /, **settings: Any) -> Backend:
    """The backend of a SPEC or a function. Keywords add settings, which may be Python objects."""
    if isinstance(spec, Backend):
        return spec.as_recipe(**settings).build()
    if callable(spec):
        return Function(spec, **settings)
    name, listed = parse_spec(spec)
    return lookup(name)(**{key: values[0] for key, values in listed.items()} | settings)


def listed_backends(backends: Iterable[BackendLike] | BackendLike) -> list[BackendLike]:
    """Several backends, or one alone, as a list."""
    is_one = isinstance(backends, str | Backend) or callable(backends)
    return [backends] if is_one else list(backends)  # type: ignore[arg-type,list-item]


def lookup(name: str) -> type[Backend]:
    """The class that goes by this name."""
    if name in _registered:
        return _registered[name]
    path = _BUILT_IN.get(name) or _plug_ins().get(name)
    if path is None:
        raise unknown("backend", name, names(), "`sudokulab backends` lists them.")
    try:
        kind: type[Backend] = resolve_name(path)
    except Exception as error:
        raise UsageError(f"The backend {name!r} cannot be loaded: {describe(error)}") from error
    return kind


def shortened(spec: str, kind: type[Backend] | None = None) -> str:
    """A full SPEC without its defaults. Text that is no SPEC of a known backend is unchanged."""
    try:
        name, settings = parse_spec(spec)
        options = (kind or lookup(name)).options
    except UsageError:
        return spec
    usual = {key: option.show(option.default) for key, option in options.items()}
    return format_spec(name, {k: v for k, (v,) in settings.items() if v != usual.get(k)})


def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group="sudokulab.backends")}
