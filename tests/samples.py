"""One puzzle in every form that is read, and ways to make more."""

import bz2
import gzip
import io
import json
import lzma
import warnings

import numpy as np
import openpyxl

import sudokulab as sl

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, SMALL_SOLUTION, digits, thinned

PUZZLE, OTHER = sl.parse(EASY), sl.parse(HARD)
ZEROS = EASY.replace(".", "0")
ROWS = [EASY[start : start + 9] for start in range(0, 81, 9)]
NESTED = [list(digits(row)) for row in ROWS]
BARE = "\n".join(ROWS)
SIXTEEN = thinned(4, 4, 0.5)
BRACED = str(NESTED).replace("[", "{").replace("]", "}").replace("}, ", "},\n")
PRIMES = "2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53"
GIVENS = [(r, c, d) for r, row in enumerate(NESTED, 1) for c, d in enumerate(row, 1) if d]


def npy(value):
    np.save(data := io.BytesIO(), value)
    return data.getvalue()


def drawn(text=EASY, blank=".", gap=" ", bar=" | ", rule="------+-------+------", edge=""):
    rows = [text[start : start + 9].replace(".", "\0") for start in range(0, 81, 9)]
    lines = [
        edge + bar.join(gap.join(row[at : at + 3]) for at in (0, 3, 6)) + edge[::-1] for row in rows
    ]
    return f"\n{rule}\n".join("\n".join(lines[at : at + 3]) for at in (0, 3, 6)).replace(
        "\0", blank
    )


def table(delimiter=",", blank="", digit="{}", start="", end=""):
    cell = lambda d: digit.format(d) if d else blank  # noqa: E731
    rows = enumerate(NESTED, 1)
    return "\n".join(start.format(n) + delimiter.join(map(cell, row)) + end for n, row in rows)


def spelled(puzzle, symbols, blank=".", gap="", per_line=None):
    cells = [symbols[digit - 1] if digit else blank for digit in puzzle.givens]
    step = per_line or puzzle.board.side
    return "\n".join(gap.join(cells[at : at + step]) for at in range(0, len(cells), step))


def read(data, **options):
    return list(sl.read(io.BytesIO(data.encode() if isinstance(data, str) else data), **options))


def notices(data, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return read(data, **options), " ".join(str(warning.message) for warning in caught)


FORMS = {
    "zeros": ZEROS,
    "comment": f"# mine\n{EASY} # easy, 1.2",
    "rating and hash": f"00a3f09b11c2 {ZEROS}  7.2",
    "long hash": f"{'9f86d081884c7d65' * 4},{EASY}",
    "solution beside": f"{EASY}:1:{EASY_SOLUTION}",
    "solution first": f"{EASY_SOLUTION} {ZEROS}",
    "count above": f"1\n{EASY}",
    "rows with spaces": " ".join(ROWS),
    "rows with slashes": "/".join(ROWS),
    "81 numbers": ",".join(ZEROS),
    "spaces on a line": EASY.replace(".", " "),
    "three lines": "\n".join(EASY[at : at + 27] for at in (0, 27, 54)),
    "bare": BARE,
    "titled": f"Grid 01\n{BARE}",
    "numbered and dated": f"2024-03-01\nNo. 12\n{BARE}",
    "sdk": f"#Asomeone\n[Puzzle]\n{BARE}\n[State]\n{drawn(EASY_SOLUTION)}",
    "with its solution": f"Puzzle:\n{drawn()}\n\nSolution:\n{drawn(EASY_SOLUTION)}",
    "double spaced": "\n\n".join(ROWS),
    "bands": drawn(bar="  ", rule=""),
    "groups": drawn(gap="", bar=" ", rule="", blank="0"),
    "ss": drawn(gap="", bar="|", rule="-----------"),
    "ss framed": drawn(gap="", bar="|", rule="|---+---+---|", edge="|").join(
        ["*---*\n", "\n*---*"]
    ),
    "qqwing": drawn(rule="-------|-------|-------") + "\nNumber of Givens: 30\nDifficulty: Easy",
    "unicode": drawn(bar=" │ ", rule="──────┼───────┼──────", edge="║ "),
    **{
        f"blank {blank}": drawn(blank=blank)
        for blank in ["0", "_", "-", "*", "x", "X", "-1", "?", "·"]
    },
    **{f"bare blank {blank}": BARE.replace(".", blank) for blank in "0_-*x"},
    "dashes twice": drawn(blank="-", gap="", bar="|", rule="-----------"),
    "spaces, framed": drawn(blank=" ", edge="| "),
    "spaces, unframed": "\n".join(map(str.rstrip, drawn(blank=" ").split("\n"))),
    "spaces, bare": "\n".join(row.replace(".", " ").rstrip() for row in ROWS),
    "spaces, every cell barred": table(" | ", " ", start="| ", end=" |"),
    "markdown": "|A|B|C|D|E|F|G|H|I|\n" + "|---" * 9 + "|\n" + table("|", ".", start="|", end="|"),
    "labelled": "  1 2 3 4 5 6 7 8 9\n" + table(" ", ".", start="{} "),
    "csv": table(),
    "csv semicolons": table(";", "0"),
    "tsv": table("\t"),
    "tsv trailing tab": table("\t", "-1", end="\t"),
    "csv floats": table(digit="{}.0"),
    "csv decimal commas": table(";", digit="{},0"),
    "csv quoted": table(blank='""', digit='"{}"'),
    "csv pandas": ",0,1,2,3,4,5,6,7,8\n" + table(start="{},"),
    "csv header": "c1,c2,c3,c4,c5,c6,c7,c8,c9\n" + table(),
    "csv named header": ",".join(f"col{n}" for n in range(9)) + "\n" + table(),
    "csv letters": "A,B,C,D,E,F,G,H,I\n" + table(),
    "csv index": table(start="Row {},"),
    "csv title and padding": f"Mine,,,,,,,,,\n,,,,,,,,,\n{table(blank='0', start=',')}\n,,,,,,,,,",
    "csv stray gap": table().replace("\n", "\n \n", 1),
    "csv stray empty row": table(blank="_").replace("\n", "\n,,,,,,,,\n", 1),
    "csv clutter": f"Export,,,\n,,,\nid,quizzes,level,by\n(n),(s),,\n1,{ZEROS},,\n,,,\n,,,",
    "colours": drawn().replace("5", "\x1b[1m5\x1b[0m"),
    "savetxt": table(" ", "0.000000000000000000e+00", "{}.000000000000000000e+00"),
    "row labels": table(" ", ".", start="Row {}: "),
    "quoted mail": table(" ", ".", start="> "),
    "forum tags": f"[code]{BARE}[/code]",
    "yaml": "board:\n" + table(", ", "0", start="  - [", end="]"),
    "labelled lines": f"Puzzle: {EASY}\nSolution: {EASY_SOLUTION}",
    "json unsolved": json.dumps({"unsolved": NESTED, "solved": EASY_SOLUTION}),
    "csv column": f"id;quizzes;solutions\n7;{ZEROS};{EASY_SOLUTION}",
    "json": json.dumps(NESTED),
    "json indented": json.dumps(NESTED, indent=2),
    "json nulls": json.dumps([[d or None for d in row] for row in NESTED]),
    "json strings": json.dumps([list(row) for row in ROWS]),
    "json rows": json.dumps(ROWS),
    "json flat": json.dumps(digits(EASY)),
    "json object": json.dumps({"id": 3, "puzzle": EASY, "solution": EASY_SOLUTION}),
    "json wrapped": json.dumps({"data": {"grids": [{"value": NESTED}]}}, indent=1),
    "python": "import os\nboard = [\n" + "".join(f" {r},\n" for r in NESTED) + "]\nprint(board[0])",
    "python tuples": f"grid = {tuple(tuple(d or None for d in row) for row in NESTED)}",
    "python string": f"puzzle = '{EASY}'",
    "printed rows": "\n".join(map(str, NESTED)),
    "numpy repr": repr(np.array(NESTED)),
    "numpy str": str(np.array(NESTED, float)),
    "java": "int[][] board = " + str(NESTED).replace("[", "{").replace("]", "}") + ";",
    "dzn": f"% mine\nn = 18;\nx = array2d(1..n, 1..n, [\n{table(', ', '_', end=',')}\n]);",
    "java class": f"class A {{\n void f(int i) {{\n  g(i % 3);\n  int[][] b = {BRACED};\n }}\n}}",
    "java rows": "int[][] b = {"
    + ",\n".join(f"new int[] {{{str(r)[1:-1]}}}" for r in NESTED)
    + "};",
    "java string": f'class A {{\n  String s = "{ZEROS}"; // it\'s easy\n}}',
    "c": f"#include <stdio.h>\nint b[9][9] = /* it's */ {BRACED};\nint p[] = {{{PRIMES}}};",
    "c sharp": f"class A {{\n int[,] b = new int[,] {BRACED};\n int k = b[0, 0] > 0 ? 1 : 2;\n}}",
    "go": f"func main() {{\n b := [9][9]int{BRACED}\n x = f(b)\n}}",
    "kotlin": "val b = arrayOf(" + ",\n".join(f"intArrayOf{tuple(r)}" for r in NESTED) + ")",
    "matlab": "A = [" + table(" ", "0", end="; ...") + "\n];\nB = A';",
    "prolog": f"problem(1, {str(NESTED).replace('0', '_')}).\nsolve(X) :- problem(1, X).",
    "essence": f"language ESSENCE' 1.0\n$ mine\nletting start be\n{json.dumps(NESTED, indent=1)}",
    "program with its answer": f"a = {NESTED}\nexpected = {list(digits(EASY_SOLUTION))}",
    "triple quotes": f'sizes = [3, 3]\ntext = """\n{BARE}\n"""',
    "list in prose": f"Solve this one: {NESTED}, please.",
    "list in a string": json.dumps({"prompt": f"Don't guess. {NESTED}".replace("0", "*")}),
    "grid in a prompt": json.dumps(
        {"q": f"Fill this in:\n{drawn()}\nAnswer like so:\n1 2 3\n4 5 6"}
    ),
    "fenced json": "# Notes\n\n```python\nx = [1, 2]\n```\n\n"
    + f"```json\n{json.dumps({'a': NESTED}, indent=1)}\n```",
    "fenced grid": f"```python\nx = [1, 2]\n```\n\n```\n{drawn()}\n```",
    "markdown, empty header": "| " * 9
    + "|\n"
    + "|:-:" * 9
    + "|\n"
    + table("| ", start="|", end="|"),
    "markdown, no header": table("|", digit="**{}**", start="|", end="|").replace(
        "\n", "\n" + "|---" * 9 + "|\n", 1
    ),
    "latex sudoku": "\\begin{sudoku}\n" + table("|", start="|", end="|.") + "\n\\end{sudoku}",
    "latex tabular": "\\begin{tabular}{|c|c|c||c|c|c||c|c|c|}\n\\hline\n"
    + table(" & ", digit="\\textbf{{{}}}", end=" \\\\\n\\hline")
    + "\n\\end{tabular}",
    "clauses": "".join(f"{r}{c}{d} 0\n" for r, c, d in GIVENS),
    "clauses with comments": "p cnf 999 30\n"
    + "".join(f"c next\n{r}{c}{d} 0\n" for r, c, d in GIVENS),
    "npy": npy(NESTED),
    "npy of floats, by columns": npy(np.asfortranarray(np.array(NESTED, ">f4"))),
    "npy of text": npy([ZEROS.encode()]),
    "lloyd and amos": "3\n1\n" + table("\t", "-1", end="\t"),
    "dresden": "experiment: 3x3\ntask: 1\npuzzle size: 3x3\n" + drawn(blank="_", edge="| "),
    "opensudoku": f"<?xml version='1.0'?><opensudoku><game data='{ZEROS}'/></opensudoku>",
    "full width": drawn().translate({n: n + 0xFEE0 for n in range(0x21, 0x7F)}),
    "non-breaking": drawn().replace(" ", "\xa0"),
    "autocorrected": EASY.replace("...", "…"),
    "old mac": BARE.replace("\n", "\r"),
    "bom": b"\xef\xbb\xbf" + BARE.encode(),
    **{
        name: f"Énigme\r\n{drawn()}".encode(name)
        for name in ["utf-16", "utf-16-be", "utf-32", "cp1252"]
    },
    "cp437 bars": table(" │ ", ".").encode("cp437"),
    "cp1252 bars": drawn(bar=" ¦ ").encode("cp1252"),
    "cp437": drawn(bar=" │ ", rule="──────┼───────┼──────").encode("cp437"),
    **{module.__name__: module.compress(BARE.encode()) for module in (gzip, lzma, bz2)},
}


def workbook(rows, ruled=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active[ruled] for cell in row) if ruled else ():
        cell.border = openpyxl.styles.Border(top=openpyxl.styles.Side("thin"))
    book.save(data)
    return data.getvalue()


SEEDS = [
    SMALL,
    sl.write(sl.parse(SMALL)),
    sl.write(sl.parse(SMALL), "csv"),
    sl.write(sl.Puzzle(sl.Board.classic(4), None, [[1, 2]] * 16)),
    sl.write(sl.Puzzle(sl.Board.classic(4), None, [[1, 2]] * 16), "json"),
    "3x2\n" + spelled(thinned(3, 2, 0.5), "123456"),
    "# box 4x4 alphabet 0-F\n" + spelled(SIXTEEN, "0123456789ABCDEF"),
    f"Sudoku X\n{SMALL}\n{SMALL}",
    spelled(SIXTEEN, [str(n) for n in range(1, 17)], ".", " ", 8),
    workbook(NESTED),
    *(
        "".join(form.format(*given) for given in GIVENS)
        for form in ["{} {} {}\n", "at({},{},{}). "]
    ),
    f"e = 0\nboard = {str(NESTED).replace('0', 'e')}",
    json.dumps({"input": SMALL, "output": SMALL_SOLUTION, "dots": [[1, 2]], "id": "7"}),
    f"puzzle,id\n#N/A,1\n{SMALL},2\n3x3:a5b3_1c9d\n.~R1C1_5",
    "p cnf 444 2\n-111 -112 0\n111 0",
    *(
        sl.write(
            sl.parse(SMALL).with_rules(sl.rules.Cage("r1c2 r2c2", 5), sl.rules.AntiKing()), form
        )
        for form in ("json", "fpuzzles")
    ),
]
