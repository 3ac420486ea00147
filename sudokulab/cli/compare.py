"""`sudokulab compare` and `sudokulab report`"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, print_table, printable, progress, say
from sudokulab.core.errors import UsageError

if TYPE_CHECKING:
    from sudokulab.comparison.study import Study


def compare(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]", help="Files, folders or puzzles.", show_default="the built-in suite"
        ),
    ] = None,
    backend: Annotated[
        list[str] | None,
        typer.Option(
            "--backend",
            "-b",
            metavar="SPEC",
            help="Repeat for each. A value may list alternatives with /.",
            show_default="one of each family",
        ),
    ] = None,
    limit: options.Limit = 2,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="S", help="Seconds for each run.", show_default="10, or 2 on the built-in suite"
        ),
    ] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Memory for each run, as in 2G.")
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Runs of each puzzle: as given, then shuffled.")
    ] = 1,
    jobs: options.Jobs = 1,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="DIR",
            help="Keep results and a report here, and resume from them.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
) -> None:
    """Time backends on the same puzzles, check them against each other, and rank them.

    \b
    Examples:
      sudokulab compare
      sudokulab compare puzzles.txt -b pysat:scheme=extended/triad -b dlx
      sudokulab compare puzzles.txt --seeds 3 --timeout 5 --out results
    """
    from sudokulab.comparison.runs import carry_out
    from sudokulab.comparison.study import make_plan

    entries = options.read_inputs(inputs, box, alphabet) if inputs else None
    plan = make_plan(entries, backend, limit, timeout, memory, seeds)
    for message in plan.study.unreadable:
        say(message)
    with progress("Comparing") as meter:
        try:
            study = carry_out(plan, jobs, out, scheduler, meter.set)
        except KeyboardInterrupt:
            if out:
                say(f"Interrupted. {meter.done:,} runs are kept, and the same command resumes.")
            raise
    code = _conclude(study, out)
    leave(max(code, Exit.BAD_INPUT if study.unreadable else Exit.OK))


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of a comparison.")],
    scatter: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BACKEND",
            help="Give twice: the two of the scatter plot.",
            show_default="the best two",
        ),
    ] = None,
) -> None:
    """Draw a stored comparison again, without solving anything.

    \b
    Examples:
      sudokulab report results
      sudokulab report results --scatter pysat --scatter dlx
    """
    from sudokulab.comparison.store import load

    if len(scatter or ()) > 2:
        raise UsageError("A scatter plot has two backends.")
    leave(_conclude(load(folder), folder, scatter or ()))


def _conclude(study: Study, folder: Path | None, versus: Sequence[str] = ()) -> Exit:
    """Print the rankings, with the overall one last, where the eye ends up."""
    from sudokulab.comparison.analysis import HEADER, MOST_LISTED, Analysis, conditions
    from sudokulab.comparison.report import write_report

    analysis = Analysis(study)
    if folder:
        say(f"The report is in {write_report(analysis, folder, versus)}")
    if found := analysis.disagreements:
        print(f"THE BACKENDS DISAGREE on {len(found):,} of the puzzles:")
        print(*(f"  {printable(line)}" for line in found[:MOST_LISTED]), "", sep="\n")
    for line in [conditions(study), *analysis.notes, ""]:
        print(printable(line))
    for ranking in [*analysis.breakdown, analysis.overall] if analysis.overall else ():
        print_table(ranking.title, HEADER, analysis.table(ranking), text_columns=1)
        print(printable(ranking.verdict), end="\n" if ranking is analysis.overall else "\n\n")
    if found:
        return Exit.WRONG
    return Exit.OK if len(study.rows) == study.planned else Exit.UNSOLVED
