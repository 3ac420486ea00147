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

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, digits, thinned

PUZZLE, OTHER = sl.parse(EASY), sl.parse(HARD)
ZEROS = EASY.replace(".", "0")
ROWS = [EASY[start : start + 9] for start in range(0, 81, 9)]
NESTED = [list(digits(row)) for row in ROWS]
BARE = "\n".join(ROWS)
SIXTEEN = thinned(4, 4, 0.5)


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
        return read(data, **options), " ".join(str(it.message) for it in caught)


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
    **{f"blank {it}": drawn(blank=it) for it in ["0", "_", "-", "*", "x", "X", "-1", "?", "·"]},
    **{f"bare blank {it}": BARE.replace(".", it) for it in "0_-*x"},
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
    "cp437": drawn(bar=" │ ", rule="──────┼───────┼──────").encode("cp437"),
    **{it.__name__: it.compress(BARE.encode()) for it in (gzip, lzma, bz2)},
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
        sl.write(sl.parse(SMALL).with_rules(sl.rules.Cage("r1c2 r2c2", 5), sl.rules.AntiKing()), it)
        for it in ("json", "fpuzzles")
    ),
]
