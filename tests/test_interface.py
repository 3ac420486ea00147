"""What was released stays: every line of stored/interface.txt must still be true.

After adding to the interface, `python tests/test_interface.py` writes the new lines too.
internal.txt has a line for each public class whose other attributes only the package itself uses.
"""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest
import typer

import sudokulab as sl
from sudokulab.cli.main import app
from sudokulab.formats.keys import DETAILS

from helpers import SMALL

ROOT = Path(__file__).parent.parent
STORED = ROOT / "tests" / "stored"
INTERNAL = {
    f"{words[0]}.{member}"
    for words in map(str.split, (ROOT / "tests" / "internal.txt").read_text().splitlines())
    for member in words[1:]
}


def public_modules():
    for top in ("sudokulab", "encodings", "backends"):
        for path in sorted((ROOT / top).rglob("*.py")):
            parts = path.relative_to(ROOT).with_suffix("").parts
            parts = [part for part in parts if part not in ("sudokulab", "__init__")]
            if "__main__" not in parts:
                module = import_module(".".join(["sudokulab", *parts]))
                yield from [module] if "__all__" in vars(module) else []


def arguments(name, function):
    parameters = inspect.signature(function).parameters.values()
    for place, parameter in enumerate(
        parameter for parameter in parameters if parameter.name != "self"
    ):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{name}({where}: {parameter.name}{default})"


def members(name, kind):
    bases = [base for base in kind.__mro__ if base.__module__.startswith("sudokulab")]
    for base in bases:
        for member in [*vars(base), *inspect.get_annotations(base)]:
            is_internal = any(f"{owner.__name__}.{member}" in INTERNAL for owner in bases)
            if not (member.startswith("_") or is_internal):
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(kind, member, None)):
                    yield from arguments(f"{name}.{member}", method)
    if kind in (sl.Puzzle, sl.Board) or issubclass(kind, sl.rules.Rule):
        yield from arguments(name, kind.__init__)


def interface():
    for module in public_modules():
        for key in module.__all__:
            yield (name := f"{module.__name__}.{key}")
            if inspect.isfunction(value := getattr(module, key)):
                yield from arguments(name, value)
            elif inspect.isclass(value):
                yield from members(name, value)
    yield from (f"Result.times.{field}" for field in sl.solve(SMALL).times._fields)
    yield from (f"Explanation.steps[].{field}" for field in sl.explain(SMALL).steps[0]._fields)
    yield from (
        f"Run().{attribute}"
        for attribute in vars(sl.backends.Run())
        if not (attribute.startswith("_") or f"Run.{attribute}" in INTERNAL)
    )
    for name, command in typer.main.get_command(app).commands.items():
        yield f"$ sudokulab {name}"
        flags = (
            flag
            for parameter in command.params
            for flag in [*parameter.opts, *parameter.secondary_opts]
        )
        yield from (f"$ sudokulab {name} {flag}" for flag in flags if flag.startswith("-"))


def released():
    return set((STORED / "interface.txt").read_text().splitlines())


def test_nothing_that_was_released_is_gone():
    assert released() - set(interface()) == set()


def test_nothing_is_public_by_accident():
    assert set(interface()) - released() == set()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_stored_puzzles_and_results_open_whole(version):
    path = STORED / f"puzzles-{version}.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    for puzzle, record in zip(sl.read(path), records, strict=True):
        written = json.loads(sl.write(puzzle, "json"))
        for key in ("givens", "box", "grids", "extra_cells", "lowest", *DETAILS):
            assert written.get(key) == record.get(key)
        assert sl.check(puzzle, record["solution"]) is None


if __name__ == "__main__":
    (STORED / "interface.txt").write_text(
        "".join(f"{name}\n" for name in sorted({*released(), *interface()}))
    )
