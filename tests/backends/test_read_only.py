"""Compiled code is kept even if the package's folder cannot be written."""

import os

import pytest

from helpers import python

PROGRAM = """
from sudokulab.backends.handwritten.jit import announcing
from kernel import double
with announcing("it"):
    print(double(21))
"""
KERNEL = """
from sudokulab.backends.handwritten.jit import compiled

@compiled
def double(number):
    return 2 * number
"""


@pytest.fixture
def run(tmp_path):
    """A file stands where each usual cache folder would be made, which stops even root."""
    (tmp_path / "kernel.py").write_text(KERNEL)
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    settings = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    settings |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))

    def run(temporary):
        temporary.mkdir(exist_ok=True)
        done = python(PROGRAM, cwd=tmp_path, env=settings | {"TMPDIR": str(temporary)})
        assert done.stdout == "42\n", done.stderr
        return done.stderr

    return run


def test_without_a_home_what_a_worker_compiled_is_kept(run, tmp_path):
    first = run(tmp_path / "sudokulab-worker")
    assert first == "Compiling it for this machine. Later runs start quickly.\n"
    assert run(tmp_path) == ""


def test_a_folder_that_others_can_write_is_not_used(run, tmp_path):
    (shared := tmp_path / f"sudokulab-numba-{os.getuid()}").mkdir()
    shared.chmod(0o777)
    assert "set NUMBA_CACHE_DIR" in run(tmp_path)
    assert list(shared.iterdir()) == []
