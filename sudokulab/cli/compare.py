"""The commands `compare`, which times and ranks backends, and `report`, which ranks stored runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, print_table, printable, progress, say
from sudokulab.core.errors import UsageError

if TYPE_CHECKING:
    from sudokulab.comparison.study import Study


Measure = Annotated[
    str,
    typer.Option(
        metavar="MEASURE", help="Rank by wall, cpu, solve, or a counter such as conflicts."
    ),
]
Against = Annotated[
    str | None,
    typer.Option(
        metavar="FIELD",
        help="Also draw cost and the share solved against fill, side or a field such as rating.",
    ),
]
Width = Annotated[
    str | None,
    typer.Option(metavar="LENGTH", help="The width of the figures, as in 3.5in, 85mm or 252pt."),
]


def compare(
    context: typer.Context,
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
            metavar="S",
            help="Seconds for each run.",
            show_default="10, or 0.5 on the built-in suite",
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
            help="Keep results and a report here. Runs that it holds are not repeated.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    by: Measure = "wall",
    against: Against = None,
    width: Width = None,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Time backends on the same puzzles, check them against each other, and rank them.

    \b
    Examples:
      sudokulab compare
      sudokulab compare puzzles.txt -b pysat:scheme=extended/triad -b dlx
      sudokulab compare puzzles.txt -b "program:command=qqwing --solve" -b pysat
      sudokulab compare puzzles.txt --seeds 3 --timeout 5 --out results
    """
    from sudokulab.comparison.fields import values_of
    from sudokulab.comparison.figures import inches
    from sudokulab.comparison.plan import make_plan
    from sudokulab.comparison.runs import carry_out
    from sudokulab.comparison.sample import COUNTERS, TIMES
    from sudokulab.core.fingerprint import is_ours

    entries = options.read_inputs(inputs, box, alphabet, column) if inputs else None
    plan = make_plan(entries, backend, limit, timeout, memory, seeds, context.obj)
    # Check the measure first, so that a typing error does not waste the runs. A user's backend may
    # have any counter, so then the measure cannot be checked yet.
    if all(is_ours(type(entrant)) for entrant in plan.backends.values()):
        options.chosen("measure", by, [*TIMES, *COUNTERS])
    if against:
        values_of(plan.study, against)
    if (against or width) and not out:
        raise UsageError(
            f"--{'against' if against else 'width'} is for figures, so it needs --out."
        )
    conclude = partial(_conclude, against=against, keep_figures=True, width=inches(width))
    for message in plan.study.unreadable:
        say(message)
    with progress("Comparing") as meter:
        try:
            study = carry_out(plan, jobs, out, scheduler, meter.set)
        except KeyboardInterrupt:
            if out:
                say(f"Interrupted. {meter.done:,} runs are kept, and the same command resumes.")
            raise
    try:
        code = conclude(study, out, by)
    except UsageError:  # No backend kept that counter. The runs are still worth seeing.
        conclude(study, out, "wall")
        raise
    leave(max(code, Exit.BAD_INPUT if plan.study.unreadable else Exit.OK))


def report(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="The --out of one comparison or several.")
    ],
    by: Measure = "wall",
    against: Against = None,
    width: Width = None,
    scatter: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BACKEND",
            help="Give twice: the two of the scatter plot.",
            show_default="the best two",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="DIR",
            help="Where the report goes.",
            show_default="DIR itself, or for several, `combined` in the first",
        ),
    ] = None,
) -> None:
    """Rank and draw stored comparisons again, without solving anything.

    \b
    Examples:
      sudokulab report results
      sudokulab report results --by conflicts --against rating --width 85mm
      sudokulab report monday tuesday --scatter pysat --scatter dlx
    """
    from sudokulab.comparison.combine import combined
    from sudokulab.comparison.figures import inches
    from sudokulab.comparison.store import load

    if len(scatter or ()) > 2:
        raise UsageError("A scatter plot has two backends.")
    studies = [load(folder) for folder in folders]
    out = out or (folders[0] if len(folders) == 1 else folders[0] / "combined")
    code = _conclude(combined(studies), out, by, scatter or (), against, width=inches(width))
    is_complete = all(len(study.rows) == study.planned for study in studies)
    leave(max(code, Exit.OK if is_complete else Exit.UNSOLVED))


def _conclude(
    study: Study,
    folder: Path | None,
    by: str,
    versus: Sequence[str] = (),
    against: str | None = None,
    keep_figures: bool = False,
    width: float | None = None,
) -> Exit:
    """Write the report and print the rankings. The overview comes last, to stay on the screen."""
    from sudokulab.comparison import tables
    from sudokulab.comparison.analysis import MOST_LISTED, Analysis
    from sudokulab.comparison.report import write_report

    analysis = Analysis(study, by)
    if folder:
        page = write_report(analysis, folder, versus, against, keep_figures, width)
        say(f"The report is in {page}")
    if found := analysis.disagreements:
        print(f"THE BACKENDS DISAGREE on {len(found):,} of the puzzles:")
        print(*(f"  {printable(line)}" for line in found[:MOST_LISTED]), "", sep="\n")
    for line in [tables.conditions(analysis), *analysis.notes, ""]:
        print(printable(line))
    for ranking in [*analysis.breakdown, *filter(None, [analysis.overall])]:
        print_table(*tables.ranked(analysis, ranking), text_columns=1)
        print(printable(ranking.verdict.text), end="\n\n")
    if (overview := tables.overview(analysis)).rows:
        print_table(*overview)
    else:
        print(f"No runs can be compared by {analysis.measure}.")
    return Exit.WRONG if found else Exit.OK
