import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sudokulab as sl
from sudokulab.backends.registry import lookup

from helpers import run_command

# A shell's background job inherits an ignored SIGINT, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

# With every solver library loaded, the collector's full passes would take much of the time.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""
    return lambda *arguments: run_command(capsys, arguments)


@pytest.fixture(scope="session")
def corpus():
    """The folder of public puzzles, which the repository does not hold."""
    folder = os.environ.get("SUDOKULAB_CORPUS")
    if not folder:
        pytest.skip("SUDOKULAB_CORPUS is not set")
    return Path(folder)


def pytest_runtest_setup(item):
    """A test of one SPEC is skipped if that backend's optional software is missing."""
    spec = getattr(getattr(item, "callspec", None), "params", {}).get("spec")
    if isinstance(spec, str) and (name := spec.partition(":")[0]) in sl.backends.names():
        kind = lookup(name)
        try:
            kind.software_versions({key: option.default for key, option in kind.options.items()})
        except sl.RefusedError as error:
            pytest.skip(str(error))
