"""The `check` command, which judges a model's or another solver's answers."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice, tee
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, printable, progress, say
from sudokulab.core.errors import InputError, UsageError

if TYPE_CHECKING:
    from sudokulab.answers.lines import Answer
    from sudokulab.core.result import Result
    from sudokulab.formats.reading import Entry, Reading
    from sudokulab.research.scoring import Judgement


def check(
    source: options.Input,
    answers: Annotated[
        str,
        typer.Option(
            metavar="FILE|COLUMN",
            help="The answers, in the puzzles' order: a file, a folder, -, or a column of INPUT.",
            show_default=False,
        ),
    ],
    answers_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of FILE that holds the answers.")
    ] = None,
    form: options.TextOrJson = "text",
    timeout: Annotated[
        float, typer.Option(metavar="S", help="Seconds to find out whether a puzzle is unique.")
    ] = 10.0,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Judge each answer as right, wrong or unreadable, and give the share that is right.

    \b
    Examples:
      sudokulab check puzzles.txt --answers replies.txt
      sudokulab check run.jsonl --answers output --format json
    """
    from sudokulab.backends import create
    from sudokulab.formats.read import start_reading
    from sudokulab.research.scoring import Score, judge, paired
    from sudokulab.solving.limits import Limits
    from sudokulab.solving.stream import solve_stream

    form, limits = options.chosen("format", form, ["text", "json"]), Limits(2, timeout)
    if source == answers == "-":
        raise UsageError("Standard input cannot hold both the puzzles and a file of answers.")
    reading = start_reading("<argument 1>", box, alphabet, column)
    reading = replace(reading, on_notice=say, has_flags=True)
    pairs, copies = tee(paired(*_entries_and_answers(source, answers, answers_column, reading)))
    stream = solve_stream((entry for entry, _ in copies), create("auto"), limits, jobs=1)
    score = Score()
    with progress("Checking") as meter, closing(stream):
        for solved, (_, answer) in zip(chain.from_iterable(stream), pairs, strict=True):
            judgement = judge(answer, solved)
            score.add(judgement, solved)
            show = _as_json if form == "json" else _as_text
            print(show(judgement, answer, solved))
            meter.done += 1
    for sentence in score.summary():
        (print if form == "text" else say)(sentence)
    is_flawless = score.verdicts.total() == score.verdicts["right"]
    leave(Exit.BAD_INPUT if score.unscored else Exit.OK if is_flawless else Exit.UNSOLVED)


def _entries_and_answers(
    source: str, answers: str, answers_column: str | None, reading: Reading
) -> tuple[Iterator[Entry], Iterator[Answer]]:
    """The puzzles, and the answers from a file if there is one of that name, or else a column."""
    from sudokulab.answers.files import answers_in_column, answers_in_file
    from sudokulab.core.puzzle import Puzzle
    from sudokulab.formats.read import read_input
    from sudokulab.formats.reading import singly
    from sudokulab.formats.records import SAMPLE

    is_file = answers == "-" or os.path.exists(answers)
    if answers_column and not is_file:
        raise InputError(f"{answers}: No such file. --answers-column chooses from a file.")
    entries = singly(read_input(source, replace(reading, answers="" if is_file else answers)))
    head = list(islice(entries, SAMPLE))
    if not (puzzles := [entry for entry in head if isinstance(entry, Puzzle)]):
        raise InputError(str(head[0]))
    entries = chain(head, entries)
    if is_file:
        return entries, answers_in_file(answers, puzzles, replace(reading, column=answers_column))
    entries, copies = tee(entries)
    try:
        return entries, answers_in_column(copies, answers)
    except InputError as error:
        # Our own JSON and an archive of arrays have fields that are no part of `meta`.
        with suppress(InputError, OSError, StopIteration):
            if os.path.isfile(source):
                found = answers_in_file(source, puzzles, replace(reading, column=answers))
                return entries, chain([next(found)], found)
        raise InputError(f"{answers} is no file, and no column of INPUT. {error}") from None


def _as_text(judgement: Judgement, answer: Answer, solved: Result) -> str:
    return printable(f"{solved.source}: {judgement.verdict}: {judgement.message}").rstrip(": ")


def _as_json(judgement: Judgement, answer: Answer, solved: Result) -> str:
    record: dict[str, Any] = {
        "verdict": judgement.verdict,
        **({"message": judgement.message} if judgement.message else {}),
        "answer": judgement.grid,
        "blanks": judgement.blanks,
        "blanks_right": judgement.blanks_right,
        "status": solved.status,
        "source": solved.source,
        "answer_source": answer.source,
    }
    return json.dumps(record | ({"meta": solved.meta} if solved.meta else {}))
