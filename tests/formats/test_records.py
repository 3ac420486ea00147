"""Tables and lists of records: one entry a record, from one column, with its other fields."""

import csv
import gzip
import io
import json
import tracemalloc
import zipfile
from itertools import islice

import numpy as np
import pandas as pd
import pytest

import sudokulab as sl

from helpers import EASY, EASY_SOLUTION, HARD, HARD_SOLUTION, SMALL, SMALL_SOLUTION, digits
from samples import BARE, NESTED, OTHER, PUZZLE, ZEROS, drawn, notices, npy, read, workbook

PROSE = 'A “gentle” one, "they" say.\n\n1 2 3\n4 5 6\n7 8 9\n# no comment'
RECORDS = [
    {"id": "a", "notes": PROSE, "board": EASY, "solution": EASY_SOLUTION},
    {"id": "b", "notes": "", "board": "oops", "solution": EASY_SOLUTION},
    {"id": "c", "notes": "x", "board": HARD, "solution": HARD_SOLUTION},
    {"id": "d", "notes": "x", "board": "", "solution": HARD_SOLUTION},
]
FRAME = pd.DataFrame(RECORDS)


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def json_lines(records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


TABLES = {
    "csv": FRAME.to_csv(index=False),
    "semicolons": FRAME.to_csv(index=False, sep=";", lineterminator="\r\n"),
    "tabs": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "titled": "My export,,,\n,,,\n" + FRAME.to_csv(index=False),
    "fenced": f"```csv\n{FRAME.to_csv(index=False)}```\n",
    "json": json.dumps(RECORDS),
    "json indented": json.dumps(RECORDS, indent=1),
    "json by hand": "// mine\n" + json.dumps(RECORDS, indent=1).replace("\n }", ",\n }"),
    "json wrapped": json.dumps({"model": "m", "results": RECORDS}),
    "json lines": json_lines(RECORDS),
    "json lines indented": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "json by column": json.dumps(FRAME.to_dict("list")),
    **{f"pandas {way}": FRAME.to_json(orient=way) for way in ("columns", "split", "index")},
    "workbook": workbook([list(FRAME), *FRAME.to_numpy().tolist()]),
    "gzip": gzip.compress(json_lines(RECORDS).encode()),
    "zip": zipped(**{"a/t.csv": FRAME.to_csv(index=False), "__MACOSX/._t.csv": "\0"}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", [None, "board"])
@pytest.mark.parametrize("form", TABLES)
def test_each_record_is_one_entry_with_its_other_fields(form, column):
    found = read(TABLES[form], column=column)
    assert [entry if isinstance(entry, sl.Puzzle) else entry.message for entry in found] == [
        *(PUZZLE, "Expected a puzzle, but found 'oops'."),
        *(OTHER, "The puzzle is missing here."),
    ]
    assert [entry.meta["id"] for entry in found] == ["a", "b", "c", "d"]
    assert (found[0].meta["notes"], "board" in found[0].meta) == (PROSE, False)
    assert len({entry.source for entry in found}) == 4


@pytest.mark.parametrize(
    ("form", "source"),
    [
        ("csv", "<stream>:8"),
        ("json", "<stream>:1, item 2"),
        ("json indented", "<stream>:8"),
        ("json lines", "<stream>:2"),
        ("workbook", "<stream>:3"),
        ("zip", "<stream>/a/t.csv:8"),
    ],
)
def test_an_invalid_entry_names_its_row(form, source):
    assert read(TABLES[form])[1].source == source


WRONG = "1" + EASY[1:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    "record",
    [
        {"question": f"Solve:\n{drawn()}\nNine lines, please.", "metadata": {"puzzle": NESTED}},
        {"q": f"Solve {ZEROS}", "p": digits(EASY)},
        {"prompt": f"Solve {ZEROS}", "output": f"<a>{WRONG}</a>", "truth": EASY_SOLUTION},
        {"generation": WRONG, "input": BARE},
        {"prompt": f"Example:\n{drawn(HARD_SOLUTION)}\nNow solve:\n{BARE}"},
        {"messages": [{"role": "user", "content": BARE}, {"role": "assistant", "content": WRONG}]},
        {"chat": [{"from": "human", "value": BARE}, {"from": "gpt", "value": WRONG}]},
        {"puzzle": "Monday's", "grid": EASY},
        {"board": NESTED, "givens": [[0, 0], [0, 1], [0, 4], [1, 0], [1, 3]] * 3},
        {"puzzle": NESTED, "region_rows": 3, "region_cols": 3},
        [7, EASY, EASY_SOLUTION],
    ],
    ids=lambda record: str(record)[:30],
)
def test_a_prompt_a_copy_and_an_output_are_no_further_puzzles(record, count):
    assert read(json.dumps([record] * count)) == [PUZZLE] * count


def test_a_nested_column_leaves_its_neighbours_in_meta():
    (first, _) = read(json_lines([{"n": 1, "data": {"puzzle": EASY, "empty": 51}}] * 2))
    assert first.meta == {"n": 1, "data": {"empty": 51}}


@pytest.mark.parametrize("write", [lambda frame: frame.to_csv(index=False), json_lines])
def test_two_columns_that_could_be_it_are_named(write):
    def saved(*names):
        records = [dict(zip(names, [EASY, HARD], strict=True))] * 3
        return write(records if write is json_lines else pd.DataFrame(records))

    (refusal,) = read(saved("before", "after"))
    assert (
        refusal.message == "The columns 'before' and 'after' hold grids. Choose one with `column=`."
    )
    assert read(saved("before", "after"), column="after") == [OTHER] * 3
    found, said = notices(saved("other", "puzzle"))
    assert (found, "'puzzle' and 'other'" in said) == ([OTHER] * 3, True)
    (unknown,) = read(saved("before", "after"), column="afer")
    assert "Did you mean 'after'?" in unknown.message


def test_a_column_is_named_by_its_path_its_key_or_its_number():
    records = json_lines([{"a": {"x": EASY}, "b": {"y": HARD}}] * 2)
    assert [read(records, column=name)[0] for name in ("a.x", "y", "b")] == [PUZZLE, OTHER, OTHER]
    assert read(f"{EASY},{HARD}\n" * 2, column="2") == [OTHER] * 2
    assert sl.parse({"puzzle": EASY, "solution": HARD}, column="solution") == OTHER
    assert "this is neither" in read(BARE, column="a")[0].message


def test_collections_by_name_are_read_whole():
    named = {"easy": [EASY, EASY], "hard": [HARD, HARD]}
    assert read(json.dumps(named)) == [PUZZLE, PUZZLE, OTHER, OTHER]
    assert read(json.dumps(named), column="hard") == [OTHER, OTHER]
    assert read(json_lines([{"level": 1, "puzzles": [EASY, HARD]}] * 2)) == [PUZZLE, OTHER] * 2


@pytest.mark.parametrize("bad", ['{"puzzle": "53', "{broken", "Traceback", "12 errors", "null"])
@pytest.mark.parametrize("at", [1, 3])
def test_a_broken_line_of_json_costs_only_itself(bad, at):
    lines = [json.dumps({"prompt": BARE, "puzzle": EASY})] * 3
    found = read("\n".join([*lines[:at], bad, *lines[at:]]))
    assert (found.pop(at).source, found) == (f"<stream>:{at + 1}", [PUZZLE] * 3)


def test_a_broken_record_in_a_list_costs_only_itself():
    text = json.dumps([{"n": n, "puzzle": EASY} for n in range(4)], indent=1)
    first, broken, *rest = read(text.replace('"n": 1,', '"n": 1'))
    assert (broken.source, [first, *rest]) == ("<stream>:6", [PUZZLE] * 3)


@pytest.mark.parametrize("row", ['2,"5 stars,{}', '2,"a" b,{}', "2,one,{},extra"])
def test_a_stray_quote_or_field_loses_no_row(row):
    text = "\n".join(["id,note,puzzle", f"1,,{EASY}", row.format(HARD), f'3,"x",{EASY}'])
    assert read(text) == [PUZZLE, OTHER, PUZZLE]


def test_a_solution_that_has_moved_into_the_column_is_not_taken():
    rows = [f"1,{EASY},{EASY_SOLUTION}"] * 2
    *_, short = read("\n".join(["id,puzzle,solution", *rows, f"{EASY},{EASY_SOLUTION}"]))
    assert short.message == "This row has 2 fields, but the table has 3 columns."


def test_a_quoted_field_may_cross_chunks():
    frame = pd.DataFrame({"text": ["line\n" * 90_000] * 5, "puzzle": [EASY] * 5})
    found = read(frame.to_csv(index=False))
    assert (found, found[-1].source) == ([PUZZLE] * 5, "<stream>:360006")


def test_lost_leading_zeros_are_named():
    lost, whole = read(
        f"puzzle,solution\n{int('00' + ZEROS[2:].replace('0', '4', 1))},x\n{ZEROS},x"
    )
    assert ("leading zeros" in lost.message, whole) == (True, PUZZLE)


@pytest.mark.parametrize("names", [range(81), [f"r{n // 9}c{n % 9}" for n in range(81)]])
def test_a_puzzle_may_have_a_column_for_each_cell(names):
    frame = pd.DataFrame([digits(EASY), digits(HARD)], columns=names).assign(level=["a", "b"])
    found = read(frame.to_csv())
    assert (found, found[1].meta) == ([PUZZLE, OTHER], {"1": "1", "level": "b"})


def test_token_ids_are_read_as_shifted():
    found, said = notices(npy(np.array([digits(EASY), digits(HARD)], np.uint8) + 1))
    assert (found, "shifted" in said) == ([PUZZLE, OTHER], True)


def test_archives():
    assert read(zipped(a=EASY, b=json.dumps(NESTED), c=workbook(NESTED))) == [PUZZLE] * 3
    assert "within an archive" in read(zipped(a=zipped(b=EASY)))[0].message
    arrays = {"x.npy": npy([digits(EASY)] * 2), "y.npy": npy([digits(HARD)] * 2)}
    assert "'x' and 'y'" in read(zipped(**arrays))[0].message
    assert read(zipped(**arrays), column="y") == [OTHER] * 2
    assert (
        read(zipped(**{"x.npy": arrays["x.npy"], "solutions.npy": arrays["y.npy"]})) == [PUZZLE] * 2
    )


def test_meta_plays_no_part_in_equality():
    one, other = (sl.parse({"puzzle": EASY, "id": number}) for number in (1, 2))
    assert (one.meta, other.meta, one == other, len({one, other})) == (
        {"id": 1},
        {"id": 2},
        True,
        1,
    )
    assert [result.meta for result in sl.solve_many([one, other])] == [{"id": 1}, {"id": 2}]


@pytest.mark.parametrize("options", [[], ["-b", "simd"], ["-b", "pysat", "--jobs", 2]])
def test_meta_comes_out_in_results(cli, tmp_path, options):
    (path := tmp_path / "t.csv").write_text(f"id,puzzle,count\n007,{EASY},-1\n=1+1,?,2\n")
    as_json = cli("solve", path, "-f", "json", *options)
    metas = [{"id": "007", "count": "-1"}, {"id": "=1+1", "count": "2"}]
    assert [record["meta"] for record in as_json.records] == metas
    assert read(as_json.lines[0])[0].meta == metas[0]
    rows = csv.DictReader(io.StringIO(cli("solve", path, "-f", "csv", *options).out))
    assert [(row["id"], row["count"], row["meta_count"]) for row in rows] == [
        ("007", "1", "-1"),
        ("'=1+1", "0", "2"),
    ]
    assert cli("count", path, "-f", "json").records[0]["meta"] == metas[0]


def test_a_field_that_the_header_lacks_is_named(cli):
    records = json_lines([{"puzzle": SMALL}, {"puzzle": SMALL, "late": 1}])
    assert "The field 'late' has no column" in cli("solve", records, "-f", "csv").err


@pytest.mark.usefixtures("without_figures")
def test_meta_comes_out_in_a_comparison_and_makes_no_run_stale(tmp_path):
    def compared(rating):
        text = f"id,puzzle,rating,grid\n007,{SMALL},{rating},x\n8,{SMALL[::-1]},,{SMALL_SOLUTION}\n"
        return sl.compare(read(text), "backtracking", out=tmp_path)

    first = compared(1.5)
    assert (list(first.meta_id), first.rating[0]) == (["007", "8"], 1.5)
    with pytest.warns(UserWarning, match="Reusing stored rows for 2 of 2"):
        assert compared(3).rating[0] == 3
    assert sl.load_comparison(tmp_path).rating[0] == 3


def test_a_rule_in_one_row_of_a_long_table_counts_there():
    rows = [f"{EASY},easy {number},{number}" for number in range(2000)]
    rows[1500] = f"{EASY},diagonal,1500"
    found = read("\n".join(["puzzle,tag,n", *rows]))
    assert [entry.meta["n"] for entry in found if entry != PUZZLE] == ["1500"]
    assert (len(found), found[-1].source) == (2000, "<stream>:2001")


@pytest.mark.parametrize(
    ("start", "row"), [("id,puzzle\n", f'"a, b",{EASY}\n'), ("", f'{{"p": "{EASY}"}}\n')]
)
def test_a_table_is_read_in_constant_memory(start, row):
    class Endless(io.RawIOBase):
        pending = start

        def read(self, size=-1):
            text, self.pending = self.pending + row * 100, ""
            return text.encode()

    tracemalloc.start()
    entries = sl.read(Endless())
    assert sum(entry == PUZZLE for entry in islice(entries, 200)) == 200
    before = tracemalloc.get_traced_memory()[0]
    assert sum(1 for _ in islice(entries, 3000)) == 3000
    growth = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert growth < 3000 * len(row) / 2


def test_an_array_of_text_with_a_damaged_character(tmp_path):
    np.save(path := tmp_path / "text.npy", np.array(["." * 81] * 2))
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    assert "damaged" in list(sl.read(path))[-1].message
