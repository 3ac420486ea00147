import base64
import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from html.parser import HTMLParser

import pytest
from IPython.core.formatters import DisplayFormatter

import sudokulab as sl
from sudokulab import rules
from sudokulab.deduction.replay import replay
from sudokulab.encodings import cnf

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, TWO_SOLUTIONS, TYPO, digits, thinned

SVG = "{http://www.w3.org/2000/svg}"
NASTY = "</script><img src=x onerror=alert(1)>&$x$"


def shown(thing):
    """What Jupyter gets. It swallows a view's exception, so both views are also called directly."""
    thing._repr_html_(), thing._repr_svg_()
    return DisplayFormatter().format(thing)[0]


def pictures(thing):
    found = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', shown(thing)["text/html"])
    return [ET.fromstring(base64.b64decode(encoded)) for encoded in found]


def cells(picture):
    return [group for group in picture.iter(f"{SVG}g") if group.get("class") == "cell"]


def having(shape, picture):
    return [n for n, cell in enumerate(cells(picture)) if cell.find(SVG + shape) is not None]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.attributes, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_a_result_tells_givens_from_answers():
    result = sl.solve(EASY)
    (picture,) = pictures(result)
    texts = [cell.find(f"{SVG}text") for cell in cells(picture)]
    assert "".join(text.text for text in texts) == EASY_SOLUTION
    assert [text.get("font-weight") == "bold" for text in texts] == [
        symbol != "." for symbol in EASY
    ]
    assert ET.tostring(ET.fromstring(shown(result)["image/svg+xml"])) == ET.tostring(picture)


@pytest.mark.parametrize("side", [4, 25])
def test_candidates_are_drawn_apart(side):
    marks = [[2, side], *[range(1, side + 1)] * (side * side - 1)]
    (picture,) = pictures(sl.Puzzle(sl.Board.classic(side), candidates=marks))
    first, last = cells(picture)[0], cells(picture)[-1]
    assert [text.text for text in first] == ["2", str(side)]
    assert min(float(text.get("font-size")) for text in first) >= 8
    assert len({(text.get("x"), text.get("y")) for text in last}) == side


def test_conflicts_and_differences_are_marked():
    assert having("rect", pictures(sl.parse("1.1.2" + "." * 11))[0]) == [0, 2]
    caged = sl.parse("12" + "." * 14).with_rules(rules.Cage("r1c1 r1c2", 4))
    assert having("rect", pictures(caged)[0]) == [0, 1]
    explanation = sl.explain(TYPO)
    assert having("rect", pictures(explanation)[0]) == sorted(explanation.conflict)
    blanks = [cell for cell, digit in enumerate(digits(TWO_SOLUTIONS)) if not digit]
    for thing, count in [(sl.solve(TWO_SOLUTIONS), 2), (sl.explain(TWO_SOLUTIONS), 1)]:
        assert [having("circle", picture) for picture in pictures(thing)] == [blanks] * count


def test_an_explanation_has_every_step():
    explanation = sl.explain(HARD)
    assert shown(explanation)["text/html"].count("<li>") == len(explanation.steps)
    assert len(having("circle", pictures(explanation)[0])) == explanation.guesses


def test_a_formula_is_a_summary():
    html = shown(cnf.encode(sl.parse(EASY)))["text/html"]
    assert len(html) < 2000
    assert all(
        phrase in html for phrase in ["12,018 clauses", "11,664", "r1c1≠1 or r1c1≠2", "r1c1=5"]
    )


def test_what_has_no_grid_says_why():
    (invalid,) = sl.solve_many(["123"])
    assert invalid.message in Tags(shown(invalid)["text/html"]).text
    giant = thinned(10, 10, 1)
    assert all("too large" in shown(thing)["text/html"] for thing in (giant, sl.trace(giant)))


def test_rules_that_no_picture_shows_are_named():
    board = sl.Board.classic(6).with_rules(rules.AntiKnight()).without("row 1")
    for thing in (board, sl.Puzzle(board), sl.solve(sl.Puzzle(board), limit=1)):
        assert "Rules: AntiKnight, not row 1." in shown(thing)["text/html"]


def test_a_cross_check_lists_each_answer():
    text = Tags(
        shown(sl.crosscheck(SMALL, ["pysat:solver=glucose4", "reference"]))["text/html"]
    ).text
    assert re.search(r"agree.*pysat:solver=glucose4unique.*referenceunique", text, re.DOTALL)


def test_a_users_text_stays_text():
    small = sl.parse(SMALL)
    puzzle = sl.Puzzle(small.board, small.givens, source=NASTY, alphabet=(NASTY, "b", "c", "d"))
    for thing in (puzzle, sl.solve(puzzle), sl.explain(puzzle), sl.trace(puzzle)):
        html = shown(thing)["text/html"]
        assert "onerror" not in Tags(html).attributes
        assert html.count("</script>") == isinstance(thing, sl.Trace)
        assert NASTY in "".join(pictures(thing)[0].itertext())


@pytest.mark.parametrize(
    "spec", ["backtracking:propagate=subsets", "backtracking:propagate=none", "dlx"]
)
def test_a_replay_reaches_each_solution(spec):
    puzzle = sl.parse(EASY[:60] + "." * 21)
    frames = list(replay(puzzle, sl.trace(puzzle, spec, limit=20)))
    solved = [frame for frame in frames if isinstance(frame.event, sl.events.Solved)]
    assert len(solved) == 20
    assert all(frame.digits == frame.event.grid for frame in solved)


def test_a_trace_is_refused_before_it_is_shown():
    with pytest.raises(sl.RefusedError, match="Cage"):
        sl.trace(sl.parse(SMALL).with_rules(rules.Cage("r1c1 r1c2", 3)), "dlx")


def test_showing_a_trace_uses_none_of_it_up():
    trace = sl.trace(HARD)
    first = next(trace)
    assert len(pictures(trace)) == 4
    counters = sl.solve(HARD, "backtracking", limit=1).counters
    figure = trace.plot_tree()
    branches, dead_ends, solutions = figure.axes[0].collections
    assert len(branches.get_segments()) == counters["guesses"]
    assert (len(dead_ends.get_offsets()), len(solutions.get_offsets())) == (
        counters["backtracks"],
        1,
    )
    assert "image/png" in DisplayFormatter().format(figure)[0]
    assert [first, *trace] == list(sl.trace(HARD))


def film_of(trace):
    html = trace._repr_html_()
    return json.JSONDecoder().raw_decode(html, html.index('{"board":'))[0]


def test_a_long_search_plays_to_its_end_or_says_that_it_goes_on():
    textbook = "backtracking:order=first,propagate=none"
    film = film_of(sl.trace(EASY, textbook))
    assert (len(film["steps"]) > 5000, film["words"][film["steps"][-1][0]]) == (True, "Solved")
    assert "20,000 steps" in (html := sl.trace(HARD, textbook)._repr_html_())
    assert "The search goes on" in html


@pytest.mark.parametrize(
    ("puzzle", "spec"),
    [
        (HARD, "dlx"),
        (HARD, "backtracking"),
        (HARD[:1] + "2" + HARD[2:], "backtracking:propagate=domain"),
        (HARD, "backtracking:propagate=subsets"),
        ("11" + "." * 14, "dlx"),
        (sl.Puzzle(sl.Board.classic(6).with_rules(rules.AntiKnight(), rules.AntiKing())), "dlx"),
    ],
)
def test_every_dead_end_shows_its_cause(puzzle, spec):
    causes = [words for words in film_of(sl.trace(puzzle, spec))["words"] if "dead end" in words]
    assert causes
    assert all(
        re.search("no candidate|no place left|blanks of|both hold 1", cause) for cause in causes
    )


def test_a_digit_without_a_place_is_a_dead_end():
    puzzle = sl.parse(".23......" + "...1....." + "......1.." + "." * 27 + "1" + "." * 26)
    assert film_of(sl.trace(puzzle, "dlx"))["words"][-1].endswith("1 has no place left in row 1")


def test_the_player_is_given_a_drawn_board():
    board = ET.fromstring(film_of(sl.trace(EASY))["board"])
    assert (board.tag, board.get("width")) == ("{http://www.w3.org/2000/svg}svg", "340")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_player_plays(tmp_path):
    html = shown(sl.trace(EASY))["text/html"]
    drive = """<script>
    const slider = document.querySelectorAll("input")[1], seen = [];
    const stage = slider.parentNode.parentNode;
    const look = () => seen.push([...stage.querySelectorAll(".cell")].map(it => it.textContent));
    slider.value = 1; slider.oninput(); look();
    stage.querySelector("button").click();
    setTimeout(() => { look(); document.body.textContent = JSON.stringify(seen) }, 60000);
    </script>"""
    (page := tmp_path / "page.html").write_text(f"<meta charset=utf-8>{html}{html}{drive}")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    flags += ["--virtual-time-budget=70000", f"--user-data-dir={tmp_path}"]
    done = subprocess.run(["chromium", *flags, page.as_uri()], capture_output=True, timeout=120)
    early, late = json.loads(Tags(done.stdout.decode()).text)
    assert (early[0], early[2]) == ("5", "124")
    assert "".join(late) == EASY_SOLUTION
