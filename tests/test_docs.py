"""The manual's commands and Python run, a page at a time, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import EASY, HARD, python

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
OPTIONAL = ("cadical", "qqwing")
PLAIN_COMMAND = r"sudokulab [\w ./:=,'-]+( > [\w.]+)?"


def code_of(name, language="python"):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", PAGES[name].read_text(), re.DOTALL))


def commands_of(name):
    return [
        line for line in code_of(name, "sh").splitlines() if line and not line.startswith("make ")
    ]


@pytest.mark.parametrize("name", list(filter(code_of, PAGES)))
def test_the_examples_run(name, tmp_path):
    done = python(code_of(name), cwd=tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", list(filter(commands_of, PAGES)))
def test_the_commands_run(name, cli, tmp_path, monkeypatch):
    """A plain command runs in this process. A comparison gets a short limit and empty figures."""
    monkeypatch.setattr("sudokulab.comparison.report.rendered", lambda figure, form: b"")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    Path("puzzle.txt").write_text(EASY)
    Path("puzzles.txt").write_text(f"{EASY}\n{HARD}\n")
    for command in commands_of(name):
        if any(program in command and not shutil.which(program) for program in OPTIONAL):
            continue
        if not re.fullmatch(PLAIN_COMMAND, command):
            done = subprocess.run(command, shell=True, capture_output=True)
            assert done.returncode == 0, (command, done.stderr)
        else:
            words, _, target = command.partition(" > ")
            if words.startswith("sudokulab compare") and "--timeout" not in words:
                words += " --timeout 1"
            done = cli(*shlex.split(words)[1:])
            assert done.code == 0, (command, done.err)
            Path(target or os.devnull).write_text(done.out)


@pytest.mark.parametrize("name", PAGES)
def test_no_example_escapes_those_two(name):
    text = PAGES[name].read_text()
    assert set(re.findall(r"^```(\w*)", text, re.MULTILINE)[::2]) <= {"python", "sh"}
    for target in re.findall(r"(?:^|`)make (\w+)", text, re.MULTILINE):
        subprocess.run(["make", "--dry-run", target], cwd=ROOT, capture_output=True, check=True)
    for path in re.findall(r"\b(?:benchmarks|tests|backends|encodings)/[\w/.-]+\.\w+", text):
        assert (ROOT / path).exists()


@pytest.mark.parametrize(
    "path", [*PAGES.values(), *sorted(ROOT.glob("notebooks/*.ipynb"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    for link, anchor in re.findall(r"\]\((?!https:)([\w/.-]*)(?:#([\w-]+))?\)", path.read_text()):
        target = path.parent / link if link else path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        anchors = [re.sub(r"[,?]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors


def test_the_readme_lists_every_page():
    listed = re.findall(r"\| \[.*?\]\(docs/(\w+\.md)\) \|", PAGES["README.md"].read_text())
    assert sorted(["README.md", *listed]) == sorted(PAGES)
