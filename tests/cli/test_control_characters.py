"""No control character from a user's text reaches the terminal or a picture."""

import base64
import io
import json
import re
import sys
import unicodedata
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import sudokulab as sl
from sudokulab.display.charts import new_figure

from helpers import SMALL, SMALL_TYPO, digits

ODD = "a\x1b[31m\x07\r\t\x7f\x9b\u202e\u2066\nforged"
SPELLED = r"a\x1b[31m\x07\r\t\x7f\x9b\u202e\u2066\nforged"
RULE = sl.rules.AllDifferent("r1c1 r2c3", ODD)
PUZZLES = {
    "unique": sl.parse(SMALL).with_rules(RULE),
    "clash": sl.parse("1.....1.........").with_rules(RULE),
    "hidden": sl.parse("..3.34.1........").with_rules(sl.rules.AllDifferent("r1c3 r2c1", ODD)),
    "typo": sl.parse(SMALL_TYPO).with_rules(RULE),
    "open": sl.parse("1" + "." * 15).with_rules(RULE),
}


def assert_clean(text):
    strays = {each for each in text if unicodedata.category(each) in ("Cc", "Cf", "Cs")} - {"\n"}
    assert strays == set()
    assert not re.search(r"(?m)^forged", text)


def assert_clean_page(page):
    assert_clean(page)
    for picture in re.findall(r"svg\+xml;base64,([\w+/=]+)", page):
        assert_clean("".join(ElementTree.fromstring(base64.b64decode(picture)).itertext()))


@pytest.fixture
def files(tmp_path):
    texts = {name: sl.write(puzzle, "json") for name, puzzle in PUZZLES.items()}
    texts |= {"damaged": f"{SMALL[:8]}\x1b\u202e{SMALL[10:]} # {ODD}"}
    texts |= {"key": json.dumps({"givens": digits(SMALL_TYPO), ODD: [["r1c1", "r1c2"]]})}
    for name, text in texts.items():
        (tmp_path / f"{name} {ODD}").write_text(text, encoding="utf-8")
    return [tmp_path / f"{name} {ODD}" for name in [*texts, "missing"]]


@pytest.mark.parametrize(
    "command",
    [
        *(f"solve -b reference -f {form}" for form in ("grid", "line", "csv", "svg", "json")),
        *(f"encode --to {form}" for form in ("cnf", "lp", "opb", "smt2", "mzn")),
        "solve -b dlx:compiled=false",
        "crosscheck -b backtracking",
        "explain",
        "analyse",
        "measure --scheme minimal",
        "prove -o {folder}",
        "decode {folder}",
        "report",
        "generate --budget 1 -f svg --board",
        "generate --regions",
        "solve --alphabet",
        "solve 1.3...2..1...4.3 -b",
        "backends",
        "",
    ],
)
def test_commands_spell_them_out(cli, files, command):
    for path in files:
        done = cli(*(word.format(folder=f"{files[0]} out") for word in command.split()), path)
        assert done.out or done.err
        assert_clean(done.out + done.err)


@pytest.mark.parametrize("before", [[], ["solve"]])
def test_an_unknown_option_is_spelled_out(cli, before):
    assert_clean(cli(*before, f"--{ODD}").err)


def test_text_shows_them_and_json_keeps_them(cli, files):
    assert f"both hold 1 in {SPELLED}" in cli("explain", files[1]).out
    (record,) = cli("solve", files[1], "-f", "json").records
    assert record["rules"][0]["name"] == ODD
    assert str(files[1]) in record["source"]


def test_an_outside_solvers_message_is_spelled_out(cli, tmp_path):
    (script := tmp_path / "solver.py").write_text("raise SystemExit('bad \\x1b[2J\\x07 day')")
    done = cli("solve", SMALL, "-f", "csv", "-b", f"external:command={sys.executable} {script}")
    assert r"bad \x1b[2J\x07 day" in done.out
    assert_clean(done.out + done.err)


@pytest.mark.parametrize("name", PUZZLES)
def test_pictures_and_notebook_views(name):
    puzzle = replace(PUZZLES[name], source=f"{ODD}\udcff", alphabet=("\x1b", "\u202e", "\x9b", "4"))
    assert_clean("".join(ElementTree.fromstring(sl.write(puzzle, "svg")).itertext()))
    for thing in (puzzle, sl.solve(puzzle, "reference"), sl.explain(puzzle), sl.analyse(puzzle)):
        assert_clean_page(thing._repr_html_())
    assert_clean_page(sl.trace(replace(puzzle, board=sl.Board.classic(4)))._repr_html_())


def test_a_chart():
    figure, axes = new_figure(3, 2)
    axes.set_title("two\nlines \x1b\u202e")
    figure.savefig(io.BytesIO(), format="svg")
    assert axes.get_title() == "two\nlines \\x1b\\u202e"


def test_a_comparison_and_its_report(cli, files, tmp_path):
    out = tmp_path / f"out {ODD}"
    done = cli("compare", files[0], files[-2], "-b", "reference", "-b", "backtracking", "-o", out)
    assert "reference" in done.out
    assert_clean(done.out + done.err)
    assert_clean_page((out / "report.html").read_text(encoding="utf-8"))
