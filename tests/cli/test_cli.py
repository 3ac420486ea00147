import csv
import os
import pty
import shlex
import signal
import subprocess
from xml.etree import ElementTree

import psutil
import pytest

import sudokulab as sl
from sudokulab.cli.main import app

from helpers import (
    COMMAND,
    EASY,
    EASY_SOLUTION,
    HARD,
    SMALL,
    TWO_SOLUTIONS,
    TYPO,
    digits,
    is_gone,
    pigeonhole,
    thinned,
    wait_until,
)


def test_the_grid_is_drawn_and_reads_back(cli):
    done = cli("solve", EASY)
    assert (done.code, done.err) == (0, "")
    assert done.lines[:3] == [
        "# <argument 1>: unique",
        "┌───────┬───────┬───────┐",
        "│ 5 3 4 │ 6 7 8 │ 9 1 2 │",
    ]
    assert sl.parse(done.out).givens == digits(EASY_SOLUTION)


def test_givens_are_set_apart_in_colour(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert cli("solve", EASY).out.count("\x1b[1m") == 30


def test_json(cli):
    unique, multiple, invalid = cli(
        "solve", EASY, TWO_SOLUTIONS, EASY[1:], "--format", "json"
    ).records
    assert unique["givens"] == list(digits(EASY))
    assert unique["solution"] == list(digits(EASY_SOLUTION))
    assert (unique["status"], unique["count"], "message" in unique) == ("unique", 1, False)
    assert (multiple["count"], len(multiple["other_solutions"])) == (2, 1)
    assert (invalid["status"], invalid["solution"], invalid["source"]) == (
        "invalid",
        None,
        "<argument 3>",
    )


def test_csv_keeps_names_as_text_and_reads_back(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1").write_text(EASY)
    done = cli("solve", "=1+1", "--format", "csv")
    (row,) = csv.DictReader(done.lines)
    assert (row["source"], row["solution"]) == ("'=1+1:1", EASY_SOLUTION)
    assert sl.parse(done.out) == sl.parse(EASY)


def test_svg_sets_givens_apart_and_keeps_names_as_text(cli, tmp_path):
    (tmp_path / "<a>&\x01").write_text(f"{EASY}\n{TYPO}\n")
    picture = ElementTree.fromstring(cli("solve", tmp_path, "--format", "svg").out)
    texts = picture.findall(".//{*}text")
    assert texts[0].text.endswith(r"<a>&\x01:1: unique")
    assert "".join(text.text for text in texts[1:82]) == EASY_SOLUTION
    assert "".join(text.text if text.get("font-weight") else "." for text in texts[1:82]) == EASY
    assert texts[82].text.endswith("unsolvable")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_line_costs_nothing_else(cli, tmp_path, jobs):
    file = tmp_path / "puzzles.txt"
    file.write_bytes("\r\n".join(["# four", EASY, EASY[:80], TYPO, "11" + "." * 79, EASY]).encode())
    done = cli("solve", file, "--format", "line", "--jobs", jobs)
    assert done.lines == [EASY_SOLUTION, "invalid", "unsolvable", "unsolvable", EASY_SOLUTION]
    assert f"{file}:3: 80 cells, but a 9x9 needs 81. Is one missing?" in done.err
    assert f"{file}:5: No solution: r1c1 and r1c2 both hold 1 in row 1." in done.err
    assert done.code == 2


def test_large_boards_print_as_numbers(cli):
    done = cli("solve", sl.write(thinned(6, 6, 0.9)), "--format", "line", "--limit", 1)
    assert set(done.out.split()) == {str(digit) for digit in range(1, 37)}


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([TYPO], 1, ""),
        ([HARD, "-b", "reference", "--timeout", 0.0001], 1, "No answer in 0.0001 s"),
        (["5" + SMALL[1:]], 2, "r1c1 holds 5, but a 4x4 has digits 1 to 4"),
        (["missing.txt"], 2, "missing.txt: No such file"),
        ([EASY, "-b", "nothing"], 2, "Unknown backend"),
        ([EASY, "--limit", 0], 2, "limit must be"),
        ([EASY, "--format", "jsn"], 2, "Did you mean 'json'?"),
        ([EASY, "--box", "three"], 2, "as in 2x3"),
        (["--" + EASY.replace(".", "-")[2:]], 0, ""),
    ],
)
def test_exit_codes(cli, arguments, code, message):
    done = cli("solve", *arguments)
    assert done.code == code
    assert message in done.err


@pytest.mark.parametrize("command", [info.callback.__name__ for info in app.registered_commands])
def test_help_shows_examples(cli, command):
    assert f"  sudokulab {command}" in cli(command, "--help").out


def test_backends_lists_solvers_and_the_licence(cli):
    out = cli("backends").out
    assert all(word in out for word in ["reference", "kissat404", "forbids commercial"])


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "p").write_text(f"{EASY}\n" * 5000)
    arguments = [*COMMAND, "solve", tmp_path / "p", "-b", "pysat"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_standard_input_is_answered_as_it_comes():
    arguments = [*COMMAND, "solve", "-", "--format", "line"]
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(arguments, stdin=-1, stdout=-1, text=True, env=environment) as process:
        print(EASY, file=process.stdin, flush=True)
        assert process.stdout.readline().strip() == EASY_SOLUTION


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(sent, code):
    arguments = ["solve", sl.write(pigeonhole(), "line"), "-b", "pysat:solver=kissat404"]
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE) as process:
        family = psutil.Process(process.pid).children
        wait_until(lambda: any(child.cpu_times().user > 1.5 for child in family()))
        children = family(recursive=True)
        process.send_signal(sent)
        assert (process.wait(20), process.stderr.read()) == (code, b"")
    assert wait_until(lambda: all(map(is_gone, children)), 10)


def test_long_work_shows_a_bar_on_a_terminal():
    ours, theirs = pty.openpty()
    arguments = ["solve", "." * 81, "--limit", "999999999", "--timeout", "2", "-b", "reference"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
    ):
        os.close(theirs)
        shown = b""
        while b"Solving" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Solving" in shown


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", SMALL, "-b", "pysat", "--backend", "reference"],
        ["encode", SMALL, "--amo", "product", "--amo", "ladder"],
        ["generate", "--minimal", "--no-minimal"],
    ],
)
def test_two_values_for_one_option_are_refused(cli, arguments):
    done = cli(*arguments)
    assert (done.code, done.out, "takes one value, but was given" in done.err) == (2, "", True)


def test_a_later_number_overrides_with_a_notice(cli):
    done = cli("solve", SMALL, "--limit=2", "--limit", 1, "-f", "grid", "-f", "grid")
    assert done.lines[0].endswith("solved")
    assert done.err == "--limit takes one value, but was given 2 and 1. The last counts.\n"


@pytest.mark.parametrize(
    ("arguments", "code", "out", "err"),
    [
        ("solve - <&-", 2, "invalid\n", "<stdin>: It is closed.\n"),
        (f"solve {SMALL} >&-", 2, "", "<stdout>: It is closed.\n"),
        (f"solve {SMALL} 12 2>&-", 2, "1234432131422413\ninvalid\n", ""),
        ("decode - - <&-", 2, "", "Standard input is closed.\n"),
    ],
)
def test_a_closed_standard_stream(arguments, code, out, err):
    command = f"{shlex.join(COMMAND)} {arguments} --format line"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (code, out, err)
