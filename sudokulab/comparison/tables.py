"""The rankings of a comparison as tables for a paper."""

import csv
import io
import re
from dataclasses import asdict, fields

from sudokulab.comparison.analysis import HEADER, Analysis, Ranking
from sudokulab.comparison.statistics import Score
from sudokulab.formats.write import inert

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "µ": r"\(\mu\)",
}


def as_csv(analysis: Analysis) -> str:
    """With times in seconds."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(
        ["puzzles", "backend", *(field.name for field in fields(Score)), "disagreements"]
    )
    for ranking in _rankings(analysis):
        for label, score in ranking.scores.items():
            figures = [
                f"{it:.6g}" if isinstance(it, float) else it for it in asdict(score).values()
            ]
            table.writerow(
                [inert(ranking.title), inert(label), *figures, len(analysis.disagreements)]
            )
    return text.getvalue()


def as_latex(analysis: Analysis) -> str:
    """One `tabular`, which needs no package."""

    def text(cell: str) -> str:
        return re.sub(r"\s", " ", cell).translate(str.maketrans(_LATEX))

    def across(cell: str) -> str:
        return rf"\multicolumn{{{len(HEADER)}}}{{l}}{{\emph{{{text(cell)}}}}} \\"

    lines = [r"\begin{tabular}{lrrrrr}", r"\hline", " & ".join(map(text, HEADER)) + r" \\"]
    lines += [across("The backends disagree: some of these runs are wrong.")] * bool(
        analysis.disagreements
    )
    for ranking in _rankings(analysis):
        lines += [r"\hline", across(ranking.title)]
        lines += (" & ".join(map(text, row)) + r" \\" for row in analysis.table(ranking))
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def _rankings(analysis: Analysis) -> list[Ranking]:
    """The overall ranking, and then those by file and size."""
    return [analysis.overall, *analysis.breakdown] if analysis.overall else []
