"""The files of a report: one self-contained page, its pictures, and its table for a paper."""

import base64
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from sudokulab.comparison.analysis import (
    HEADER,
    MOST_LISTED,
    VIRTUAL_BEST,
    Analysis,
    conditions,
    is_finished,
)
from sudokulab.comparison.statistics import RESAMPLES
from sudokulab.comparison.tables import as_csv, as_latex
from sudokulab.core.wording import duration

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem } h3 { margin: 1.8rem 0 0; font-size: 1rem }
table { border-collapse: collapse; width: 100%; margin: .6rem 0; font-variant-numeric: tabular-nums;
        border-top: 2px solid; border-bottom: 2px solid; font-size: .93rem }
th { border-bottom: 1px solid } th, td { padding: .25rem .6rem; text-align: left }
.figures :is(th, td):not(:first-child) { text-align: right; white-space: nowrap }
.virtual td { color: #666; font-style: italic; border-top: 1px solid #ccc }
.verdict { font-size: 1.15rem; font-weight: 600 }
.alarm { border: 2px solid #b00020; background: #fdecee; padding: 0 1rem }
.note { border-left: 4px solid #e69f00; padding-left: .8rem }
figure { margin: 2rem 0; text-align: center } img { max-width: 100% }
figcaption, .small { color: #555; font-size: .9rem }
"""
_CAPTIONS = {
    "cactus": "Finished runs, from the fastest to the slowest. Lower and further right is better.",
    "scatter": "Two backends on the same runs. An unfinished run is drawn at twice the limit.",
    "phases": "Where the time goes.",
}
_METHOD = (
    "PAR-2 is the mean wall time, with twice the limit for a run that did not finish. Its interval "
    f"is a percentile bootstrap over puzzles ({RESAMPLES:,} resamples), with a puzzle's seeds kept "
    "together. A backend wins only if the 95% interval of its paired difference from every other "
    "excludes zero. The virtual best takes the fastest backend on each run. Seed 0 is the puzzle "
    "as given, and each further seed an equivalent shuffle. Runs were interleaved, each backend in "
    "a process of its own, with imports and compilation outside the timed part. Every solution "
    "passed a checker, and every claim of uniqueness or of no solution was compared with all other "
    "runs on that puzzle."
)


def write_report(analysis: Analysis, folder: Path, versus: Sequence[str] = ()) -> Path:
    """Write report.html, each picture as SVG and PDF, and summary.csv and summary.tex."""
    from sudokulab.comparison import plots

    folder.mkdir(parents=True, exist_ok=True)
    pictures = {}
    if analysis.overall:
        figures = {"cactus": plots.cactus(analysis), "phases": plots.phases(analysis)}
        if len(analysis.labels) > 1:
            figures["scatter"] = plots.scatter(analysis, *versus)
        for name in filter(figures.__contains__, _CAPTIONS):
            pictures[name] = rendered(figures[name], "svg")
            (folder / f"{name}.svg").write_bytes(pictures[name])
            (folder / f"{name}.pdf").write_bytes(rendered(figures[name], "pdf"))
    texts = {
        "summary.csv": as_csv(analysis),
        "summary.tex": as_latex(analysis),
        "report.html": _page(analysis, pictures),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", errors="replace")
    return folder / "report.html"


def rendered(figure: "Figure", form: str) -> bytes:
    """A figure as the bytes of a file, with no date in them."""
    from sudokulab.display.charts import style

    data = io.BytesIO()
    with style(), warnings.catch_warnings(action="ignore"):  # A font may lack a name's letters.
        figure.savefig(
            data, format=form, dpi=200, metadata={"Date" if form == "svg" else "CreationDate": None}
        )
    return data.getvalue()


def summary_html(analysis: Analysis) -> str:
    """Any disagreement, then the verdict and the main table."""
    parts = []
    if found := analysis.disagreements:
        items = "".join(f"<li>{escape(line)}</li>" for line in found[:MOST_LISTED])
        heading = f"<h2>The backends disagree on {len(found):,} of the puzzles</h2>"
        parts.append(f'<section class="alarm">{heading}<ul>{items}</ul></section>')
    parts += (f'<p class="note">{escape(note)}</p>' for note in analysis.notes)
    if overall := analysis.overall:
        parts.append(f'<p class="verdict">{escape(overall.verdict)}</p>')
        parts.append(f"<p>{escape(overall.title)}. {conditions(analysis.study)}</p>")
        parts.append(_table(HEADER, analysis.table(overall)))
    return "\n".join(parts)


def _page(analysis: Analysis, pictures: dict[str, bytes]) -> str:
    parts = ["<h1>Sudoku backends compared</h1>", summary_html(analysis)]
    for name, svg in pictures.items():
        data = base64.b64encode(svg).decode()
        image = f'<img alt="{name} plot" src="data:image/svg+xml;base64,{data}">'
        parts.append(f"<figure>{image}<figcaption>{_CAPTIONS[name]}</figcaption></figure>")
    parts += ["<h2>By file and size</h2>"] * bool(analysis.breakdown)
    for ranking in analysis.breakdown:
        parts += [f"<h3>{escape(ranking.title)}</h3>", _table(HEADER, analysis.table(ranking))]
        parts.append(f'<p class="small">{escape(ranking.verdict)}</p>')
    parts += [
        "<h2>Effort</h2>",
        *_effort(analysis),
        "<h2>Method</h2>",
        f"<p>{_METHOD}</p>",
        *_setup(analysis),
    ]
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    title = "<title>Sudoku backends compared</title>"
    return (
        f'<!doctype html>\n<html lang="en">{head}{title}<style>{_STYLE}</style>\n'
        + "\n".join(parts)
        + "\n</html>\n"
    )


def _effort(analysis: Analysis) -> Iterator[str]:
    def middle(values: Iterable[float | None], scale: float = 1) -> str:
        known = [value / scale for value in values if value is not None]
        return f"{median(known):,.0f}" if known else "-"

    lines = []
    for spec, label in analysis.study.backends.items():
        rows = [row for row in analysis.study.rows if row["backend"] == spec and is_finished(row)]
        lines.append(
            [
                label,
                duration(median(row["cpu"] or 0 for row in rows)) if rows else "-",
                middle((row["memory"] for row in rows), 2**20),
                *(
                    middle(row["size"].get(it) for row in rows)
                    for it in ("variables", "constraints")
                ),
                *(middle(row["counters"].get(it) for row in rows) for it in ("conflicts", "nodes")),
            ]
        )
    yield _table(
        ["backend", "CPU time", "peak MB", "variables", "constraints", "conflicts", "nodes"], lines
    )
    yield (
        '<p class="small">Medians over finished runs. Memory is that of the whole process, '
        "libraries included. Counters do not compare across families.</p>"
    )


def _setup(analysis: Analysis) -> Iterator[str]:
    study, machine = analysis.study, analysis.study.machine
    yield _table(
        ["backend", "full settings"], [[it, spec] for spec, it in study.backends.items()], ""
    )
    hosts = Counter(row["host"] for row in study.rows)
    facts = [
        [
            "started from",
            f"{machine['processor']}, {machine['cores']} cores, "
            f"{machine['memory'] / 2**30:.0f} GB, {machine['system']}",
        ],
        ["runs by host", ", ".join(f"{host}: {count:,}" for host, count in hosts.items())],
        ["side by side", ", ".join(map(str, sorted({row["jobs"] for row in study.rows})))],
        ["versions", ", ".join(f"{name} {version}" for name, version in study.versions.items())],
    ]
    yield _table(["setup", ""], facts, "")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "figures") -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        start = '<tr class="virtual">' if cells[0] == VIRTUAL_BEST else "<tr>"
        return start + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    lines = [line("th", header), *(line("td", row) for row in rows)]
    return f'<table class="{kind}">' + "\n".join(lines) + "</table>"
