"""Import OR-Tools, and name its clash with highspy.

OR-Tools and some releases of highspy each bring their own libhighs.so.1. A process loads only the
first, and the other package then fails with an undefined symbol.
"""

import sys
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from sudokulab.core.errors import RefusedError

_CLASH = (
    "OR-Tools and this release of highspy cannot be loaded into one process, since each has its "
    "own HiGHS library. Upgrade highspy, or use them in separate processes. "
    "The mip backend runs in a process of its own, and is not affected."
)


def load_ortools(module: str) -> Any:
    """A module of OR-Tools, as in "sat.python.cp_model". Raises RefusedError on the clash."""
    try:
        loaded = import_module(f"ortools.{module}")
    except ImportError as error:
        if "highspy" in sys.modules:
            raise RefusedError(_CLASH) from error
        raise
    if _HighspyLoader not in sys.meta_path:
        sys.meta_path.insert(0, _HighspyLoader)
    return loaded


class _HighspyLoader(ExtensionFileLoader):
    """Loads highspy's extension as usual, but explains a failure once OR-Tools is loaded."""

    @classmethod
    def find_spec(cls, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "highspy._core" else None
        if spec and isinstance(spec.loader, ExtensionFileLoader):
            spec.loader = cls(name, spec.loader.path)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        try:
            return super().create_module(spec)
        except ImportError as error:
            raise ImportError(_CLASH) from error
