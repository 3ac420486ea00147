"""Compile kernels with Numba, cache them on disk, and tell the user when a compilation starts."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

try:
    import numba
    from numba.core import event
except ImportError:
    HAVE_NUMBA = False
else:
    HAVE_NUMBA = True

F = TypeVar("F", bound=Callable[..., Any])

_is_kept = True  # False once a function has found no folder that it can be cached in


def can_compile() -> bool:
    """Whether Numba can be imported, and is not switched off."""
    return HAVE_NUMBA and not numba.config.DISABLE_JIT


def compiled(function: F, **options: Any) -> F:
    """Compile a function and cache it on disk. Without Numba it is returned unchanged."""
    if not HAVE_NUMBA:
        return function
    options = {"nogil": True, "error_model": "numpy", **options}
    # Numba tries NUMBA_CACHE_DIR, the package's own folders and the user's cache, in that order.
    with suppress(RuntimeError):
        return cast(F, numba.njit(cache=True, **options)(function))
    with suppress(RuntimeError, OSError), _caching_in(_temporary_cache()):
        return cast(F, numba.njit(cache=True, **options)(function))
    global _is_kept
    _is_kept = False
    return cast(F, numba.njit(**options)(function))


def _temporary_cache() -> Path:
    """The cache of a user with no home. Numba runs what it finds there, so it must be private."""
    parent = Path(tempfile.gettempdir())
    while parent.name.startswith("sudokulab-"):  # A worker's own folder is deleted with it.
        parent = parent.parent
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = parent / f"sudokulab-numba-{user}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != user or status.st_mode & 0o077 or folder.is_symlink():
        raise PermissionError(f"Others can use {folder}.")
    return folder


@contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    """Set Numba's cache folder while one function is wrapped, so other code is not affected."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = usual


def compiled_with_folder(function: F) -> F:
    """`compiled`, for a function that calls into the other files of its folder and `vectors.py`.

    Numba's cache watches only the file that defines a function. A hash of all these files goes
    into the function's name, so that an edit to any of them makes it compile again.
    """
    folder = Path(function.__code__.co_filename).parent
    files = [*sorted(folder.glob("*.py")), Path(__file__).with_name("vectors.py")]
    sources = b"".join(path.read_bytes() for path in files)
    function.__qualname__ += hashlib.blake2b(sources, digest_size=4).hexdigest()
    kernel = compiled(function, _nrt=False)
    # Before Numba reads its cache, it sets up its whole compiler, which takes as long as importing
    # it. A kernel that does not use Numba's runtime loads without that.
    cache: Any = getattr(kernel, "_cache", None)
    if hasattr(cache, "_load_overload"):
        cache.load_overload = cache._load_overload
    return kernel


def inner(function: F, **options: Any) -> F:
    """Compile a function that only compiled code calls. With no wrapper it compiles much faster."""
    if not HAVE_NUMBA:
        return function
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **options}
    return cast(F, numba.njit(error_model="numpy", **options)(function))


def interpreted(function: F) -> F:
    """The plain Python version of a compiled function, and of the compiled ones that it calls."""
    plain = getattr(function, "py_func", function)
    scope = dict(plain.__globals__)
    for name, value in scope.items():
        if hasattr(value, "py_func"):
            scope[name] = FunctionType(value.py_func.__code__, scope)
    return cast(F, scope[plain.__name__])


@contextmanager
def announcing(name: str) -> Iterator[None]:
    """Print one line to standard error if anything is compiled, and not just read from disk."""
    if not HAVE_NUMBA:
        yield
        return

    outlook = (
        "Later runs start quickly."
        if _is_kept
        else "To keep the result, set NUMBA_CACHE_DIR to a folder that can be written."
    )

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                print(f"Compiling {name} for this machine. {outlook}", file=sys.stderr)
            self.said = True

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
