import gc
import os
import re
import shutil
import signal
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
import typer.main
from filelock import FileLock, Timeout
from hypothesis import HealthCheck, settings

import sudokulab as sl
from sudokulab.backends.registry import create, lookup
from sudokulab.solving.supervisor import Supervisor

from helpers import run_command

BACKENDS = sl.backends.names()

# A shell's background job inherits an ignored SIGINT, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

# With every solver library loaded, the collector's full passes would take much of the time.
gc.set_threshold(100_000)

# Typer would build the parser again for each command, which takes longer than most commands do.
typer.main.get_command = cache(typer.main.get_command)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _as_in_a_new_process(monkeypatch):
    """The plan of `auto` must not depend on the variants of earlier tests."""
    monkeypatch.setattr("sudokulab.solving.stream._Stream.variant_boards", 0)


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""
    return lambda *arguments: run_command(capsys, arguments)


@pytest.fixture
def without_workers(monkeypatch):
    """Run every backend in this process, since a worker can take a second to start."""
    monkeypatch.setattr(Supervisor, "_needs_worker", lambda *_: False)


@pytest.fixture
def without_figures(monkeypatch):
    """Write reports with no figures, which take most of a small comparison's time."""
    monkeypatch.setattr("sudokulab.comparison.figures.NAMES", ())


@pytest.fixture(scope="session")
def corpus():
    """The folder of public puzzles, which the repository does not hold."""
    folder = os.environ.get("SUDOKULAB_CORPUS")
    if not folder:
        pytest.skip("SUDOKULAB_CORPUS is not set")
    return Path(folder)


def compile_lock(config, name):
    """A lock that the processes of `pytest -n` share."""
    return FileLock(Path(config.option.basetemp).parent / f"{name}.lock")


def pytest_collection_finish(session):
    """The processes of `pytest -n` divide the Numba kernels, so that each is compiled once."""
    if not hasattr(session.config, "workerinput"):
        return
    tasks = {
        **{name: lambda name=name: create(name).prepare() for name in BACKENDS},
        "generator": lambda: [
            *sl.generate(seed=1),
            *sl.generate(6, killer=True, latin=True, seed=1),
        ],
    }
    for name, task in tasks.items():
        lock = compile_lock(session.config, name)
        with suppress(Timeout, sl.SudokulabError), lock.acquire(blocking=False):
            task()


def pytest_runtest_setup(item):
    """A test of one SPEC waits for that backend's compilation, or skips if it is not installed."""
    spec = getattr(getattr(item, "callspec", None), "params", {}).get("spec")
    if not isinstance(spec, str) or (name := spec.partition(":")[0]) not in BACKENDS:
        return
    if hasattr(item.config, "workerinput"):
        with compile_lock(item.config, name):
            pass
    for program in re.findall(r"command=(cadical|minisat|qqwing)\b", spec):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    kind = lookup(name)
    try:
        kind.software_versions({key: option.default for key, option in kind.options.items()})
    except sl.RefusedError as error:
        pytest.skip(str(error))
