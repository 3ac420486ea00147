import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from helpers import run_command

# A shell's background job inherits an ignored SIGINT, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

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
