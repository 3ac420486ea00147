import inspect
import shutil
import tomllib
from pathlib import Path

import sudokulab as sl

from helpers import SMALL, python

ROOT = Path(__file__).parent.parent
HEAVY = {"ortools", "pysat", "numpy", "numba", "pandas", "matplotlib"}


def test_encodings_cannot_shadow_the_standard_library():
    assert not (ROOT / "encodings" / "__init__.py").exists()
    assert python("import sudokulab.encodings.cnf", env={"PYTHONPATH": str(ROOT)}).returncode == 0


def test_every_source_folder_is_packaged():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = {
        ".".join(file.parent.relative_to(ROOT).parts)
        for top in ("sudokulab", "encodings", "backends")
        for file in (ROOT / top).rglob("*.py")
    }
    expected = {name if name.startswith("sudokulab") else f"sudokulab.{name}" for name in folders}
    assert set(settings["tool"]["setuptools"]["packages"]) == expected


def loaded_by(code):
    done = python(f"import atexit, sys; atexit.register(lambda: print(*sys.modules))\n{code}")
    assert "sudokulab" in done.stdout, done.stderr
    return HEAVY & set(done.stdout.split())


def test_importing_loads_nothing_heavy():
    assert (
        loaded_by("import sudokulab as sl; sl.parse, sl.solve, sl.crosscheck, sl.explain") == set()
    )


def test_a_command_loads_only_what_it_uses():
    command = "from sudokulab.cli.main import main; main(['solve', '{}', '-b', '{}'])"
    assert loaded_by(command.format(SMALL, "pysat")) == {"pysat"}
    assert loaded_by(command.format(SMALL, "reference")) == set()


def test_links_checked_out_as_text_files(tmp_path):
    for name in ("sudokulab", "encodings", "backends"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    for name in ("encodings", "backends"):
        (tmp_path / "sudokulab" / name).unlink()
        (tmp_path / "sudokulab" / name).write_text(f"../{name}")
    code = f"import sudokulab as sl; print(sl.solve('{SMALL}'), sl.backends.__file__)"
    assert python(code, cwd=tmp_path).stdout.split() == [
        "unique",
        f"{tmp_path}/backends/__init__.py",
    ]


def test_every_public_name_loads_and_none_is_shadowed_by_a_folder():
    modules = {name for name in sl.__all__ if inspect.ismodule(getattr(sl, name))}
    assert modules == {"backends", "events", "rules"}


def test_no_file_hides_behind_an_underscore():
    tops = ("sudokulab", "encodings", "backends")
    files = (path for top in tops for path in (ROOT / top).rglob("_*.py"))
    assert {path.stem for path in files} == {"__init__", "__main__"}


def test_the_core_shows_itself_however_it_was_imported():
    code = "from sudokulab.core.board import Board; print(Board.classic(4)._repr_svg_()[:4])"
    assert python(code).stdout == "<svg\n"
