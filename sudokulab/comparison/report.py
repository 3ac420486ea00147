"""Write a comparison's report: a self-contained HTML page, its figures, and tables for a paper."""

import base64
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sudokulab.comparison import figures, tables
from sudokulab.comparison.analysis import MOST_LISTED, VIRTUAL_BEST, Analysis, Ranking
from sudokulab.comparison.statistics import LEVEL
from sudokulab.comparison.tables import Table
from sudokulab.core.errors import UsageError
from sudokulab.core.wording import plural
from sudokulab.display.shapes import escape

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sudokulab.display.charts import Chart

_FORMS = ("svg", "pdf")
_PHONE = 4.0  # the width of a figure on a phone, in inches
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.2 } h2 { margin: 2.2rem 0 .4rem; font-size: 1.25rem }
h3 { margin: 1.8rem 0 0; font-size: 1rem } .wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; margin: .6rem 0; font-variant-numeric: tabular-nums;
        border-top: 2px solid; border-bottom: 2px solid; font-size: .93rem; line-height: 1.3 }
th { border-bottom: 1px solid; vertical-align: bottom } th, td { padding: .3rem .6rem }
th, td { text-align: right } :is(th, td):first-child, .overview .best { text-align: left }
td:first-child { min-width: 5.5em } .swatch { white-space: nowrap }
.overview td { border-top: 1px solid #e4e4e4 } .overview td.best { font-weight: 600 }
.virtual td { color: #666; font-style: italic; border-top: 1px solid #ccc }
.verdict { font-size: 1.1rem; font-weight: 600 }
.alarm { border: 2px solid #b00020; background: #fdecee; padding: 0 1rem }
.note { border-left: 4px solid #e69f00; padding-left: .8rem }
figure { margin: 2rem 0; text-align: center } img { max-width: 100% }
figcaption, .small { color: #555; font-size: .9rem }
dt { font-weight: 600; margin-top: .7rem } dd { margin-left: 1rem }
@media (max-width: 560px) { /* On a phone, each number of a row gets its own heading. */
  body { margin: 1rem auto } table, tbody { display: block } table { font-size: .88rem }
  tr:first-child { display: none } th, td, .overview td, .virtual td { padding: 0; border: 0 }
  tr { display: flex; flex-wrap: wrap; gap: .15rem .9rem; padding: .45rem 0 }
  tr + tr + tr { border-top: 1px solid #ddd } td { text-align: left }
  td:first-child { width: 100%; font-weight: 600 }
  td[data-heading]::before { content: attr(data-heading); color: #555; font-weight: 400 }
  .figures td::before { display: block; font-size: .75rem }
  .overview td + td { display: flex; justify-content: space-between; gap: 1rem; width: 100% }
  .overview td::before { overflow-wrap: anywhere } .overview td span { flex: none; max-width: 60% }
}
"""
_CAPTIONS = {
    "against": "Lines are medians and bands run between the quartiles. A time that lies on the "
    "limit stands for unsolved runs, and so means at least that. A counter is drawn only for the "
    "runs that all backends finished, on n distinct puzzles. That leaves out the hardest runs "
    "where the share solved is low.",
    "cactus": "Solved runs, from the cheapest to the dearest. Lower and further right is better.",
    "scatter": "Two backends on the same runs. An unsolved run's time is drawn at twice the limit.",
    "phases": "Where each backend's wall time goes, in the runs that it solved. "
    "CP-SAT's loading is part of its solve time.",
}
_PAR2 = (
    "PAR-2 is the mean time of a run, with twice the limit for one that was not solved. "
    "Lower is better."
)
_MEAN = (
    "A counter is compared within one size, on the runs that all of its backends finished. "
    "A backend that does not keep it, or finished nothing, is left out. Lower is better."
)
_OVERVIEW = (
    "Brackets give the runs solved, unless all were. The best is the winner of a statistical test, "
    "or each backend that the test cannot tell from the leader. The best on the typical puzzle is "
    "cheaper on most puzzles, but may still get stuck on a few."
)
_VIRTUAL_BEST = (
    "The virtual best is no real backend. It takes the quickest backend on each run, and so shows "
    "what a perfect choice among them would gain."
)
_METHOD = (
    "Seed 0 is the puzzle as given, and each further seed an equivalent shuffle. A puzzle's seeds "
    "and copies are one observation. The statistics speak of puzzles like those that were run.",
    "An interval is that of Learned-Miller and Thomas for a bounded mean. It allows for timeouts "
    "that the sample has missed, so it is wide unless there are many puzzles. A counter has no "
    "upper bound, so its interval has no upper end.",
    "A backend wins on the typical puzzle if a sign test shows that it is cheaper than each other "
    "backend on more than half of all puzzles. It wins on the total if the lower bound of its mean "
    f"saving over each other backend is above 0. Each test has a level of {LEVEL:.0%} divided by "
    "the number of backends, and each table is tested on its own. The share of timeouts that a "
    "sample can miss is that at which one such sample in twenty holds none.",
    "Each backend ran in a process of its own, with imports and compilation outside the timed "
    "part. Every solution passed a checker, and every claim of uniqueness or of no solution was "
    "compared with all other runs on that puzzle. A run that is shown to be wrong is unsolved.",
)


def write_report(
    analysis: Analysis,
    folder: Path,
    versus: Sequence[str] = (),
    against: str | None = None,
    keep_figures: bool = False,
    width: float | None = None,
) -> Path:
    """Write report.html, each figure as SVG, PDF and CSV, and summary.csv and summary.tex.

    With `keep_figures`, a figure for which no option is given keeps those that it had in the
    folder. Without it, the figures of an earlier report are replaced or removed.
    """
    requested = figures.requested(analysis.by, versus, against)
    earlier = figures.remembered(folder) if keep_figures else {}
    for name in earlier.keys() - {"against"}:  # These must show the measure that the tables have.
        earlier[name] = earlier[name]._replace(by=analysis.by)
    if width := width or next((options.width for options in earlier.values()), None):
        for chosen in (requested, earlier):
            chosen |= {name: options._replace(width=width) for name, options in chosen.items()}
    files, pictures, drawn = dict[str, bytes](), [], {}
    for name in figures.NAMES:
        if name == "scatter" and len(analysis.labels) < 2:
            continue
        if choice := _first_drawable(name, requested.get(name), earlier.get(name), analysis):
            drawn[name], figure = choice
            files |= {f"{name}.{form}": rendered(figure, form) for form in _FORMS}
            files[f"{name}.csv"] = figures.points_as_csv(figure).encode(errors="replace")
            narrow = figures.draw(name, drawn[name]._replace(width=_PHONE), analysis)
            pictures.append(_figure(name, files[f"{name}.svg"], rendered(narrow, "svg")))
    texts = {
        figures.OPTIONS_FILE: figures.as_json(drawn),
        "summary.csv": tables.as_csv(analysis),
        "summary.tex": tables.as_latex(analysis),
        "report.html": _page(analysis, pictures),
    }
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    folder.mkdir(parents=True, exist_ok=True)
    others = [folder / f"{name}.{form}" for name in figures.NAMES for form in _FORMS]
    # A CSV with no figure beside it is the user's own.
    others += [path.with_suffix(".csv") for path in others if path.exists()]
    for path in (
        path for path in dict.fromkeys(others) if path.name not in files and path.exists()
    ):
        if keep_figures:
            warnings.warn(f"{path} could not be redrawn, so it shows earlier runs.", stacklevel=2)
        else:
            path.unlink()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder / "report.html"


def _first_drawable(
    name: str,
    requested: figures.Options | None,
    earlier: figures.Options | None,
    analysis: Analysis,
) -> tuple[figures.Options, "Chart"] | None:
    """A figure and its options: the earlier ones, unless others are given or they no longer fit."""
    choices = [requested] if requested and requested.arguments else [earlier, requested]
    for options in filter(None, choices):
        try:
            return options, figures.draw(name, options, analysis)
        except UsageError:
            # Some runs allow no such plot. That is an error only if the user asked for the plot.
            if options is requested and options.arguments:
                raise
    return None


def rendered(figure: "Figure", form: str) -> bytes:
    """A figure as SVG or PDF. The date is left out, so the same figure gives the same bytes."""
    from sudokulab.display.charts import style

    data = io.BytesIO()
    with style(), warnings.catch_warnings(action="ignore"):  # A font may lack a name's letters.
        figure.savefig(
            data, format=form, dpi=200, metadata={"Date" if form == "svg" else "CreationDate": None}
        )
    return data.getvalue()


def summary_html(analysis: Analysis) -> str:
    """The summary that a notebook shows: disagreements, notes, the verdict and the main table."""
    parts = [*_alarm(analysis), *_notes(analysis)]
    if overall := analysis.overall:
        parts.append(f'<p class="verdict">{escape(overall.verdict.text)}</p>')
        parts.append(f"<p>{escape(overall.title)}. {escape(tables.conditions(analysis))}</p>")
        parts.append(_table(tables.ranked(analysis, overall), analysis))
    return "\n".join(parts)


def _page(analysis: Analysis, pictures: list[str]) -> str:
    overview = tables.overview(analysis)
    parts = ["<h1>Sudoku backends compared</h1>", *_alarm(analysis)]
    if overview.rows:
        parts += [f"<h2>{escape(overview.title)}</h2>", _table(overview, analysis, "overview")]
        parts.append(f'<p class="small">{_PAR2 if analysis.is_time else _MEAN} {_OVERVIEW}</p>')
    parts += [f"<p>{escape(tables.conditions(analysis))}</p>", *_notes(analysis)]
    if overall := analysis.overall:
        parts += _ranking(analysis, overall, "h2", "verdict")
        parts += [f'<p class="small">{_VIRTUAL_BEST}</p>'] * (VIRTUAL_BEST in overall.scores)
    parts += [*pictures, *["<h2>By file and size</h2>"] * bool(analysis.breakdown)]
    for ranking in analysis.breakdown:
        parts += _ranking(analysis, ranking, "h3", "small")
    parts += [*_effort(analysis), *_backends(analysis), *_setup(analysis), "<h2>Method</h2>"]
    parts += (f"<p>{paragraph}</p>" for paragraph in _METHOD)
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    title = "<title>Sudoku backends compared</title>"
    body = "\n".join(parts)
    return (
        f'<!doctype html>\n<html lang="en">{head}{title}<style>{_STYLE}</style>\n{body}\n</html>\n'
    )


def _alarm(analysis: Analysis) -> Iterator[str]:
    if found := analysis.disagreements:
        items = "".join(f"<li>{escape(line)}</li>" for line in found[:MOST_LISTED])
        heading = f"<h2>The backends disagree on {len(found):,} of the puzzles</h2>"
        yield f'<section class="alarm">{heading}<ul>{items}</ul></section>'


def _notes(analysis: Analysis) -> Iterator[str]:
    return (f'<p class="note">{escape(note)}</p>' for note in analysis.notes)


def _ranking(analysis: Analysis, ranking: Ranking, heading: str, emphasis: str) -> Iterator[str]:
    yield f"<{heading}>{escape(ranking.title)}</{heading}>"
    yield _table(tables.ranked(analysis, ranking), analysis)
    yield f'<p class="{emphasis}">{escape(ranking.verdict.text)}</p>'


def _figure(name: str, wide: bytes, narrow: bytes) -> str:
    """A figure as HTML. A phone gets the narrow drawing, so that the text stays legible."""
    page, phone = (
        f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for svg in (wide, narrow)
    )
    image = (
        f'<source media="(max-width: 560px)" srcset="{phone}"><img alt="{name} plot" src="{page}">'
    )
    return f"<figure><picture>{image}</picture><figcaption>{_CAPTIONS[name]}</figcaption></figure>"


def _effort(analysis: Analysis) -> Iterator[str]:
    if listed := list(tables.effort(analysis)):
        yield "<h2>Effort</h2>"
        yield (
            '<p class="small">Medians, within one size. A backend that finished nothing there is '
            "left out. Memory is that of the worker, libraries included, but not that of an "
            "outside program such as minizinc.</p>"
        )
    for table in listed:
        yield from (f"<h3>{escape(table.title)}</h3>", _table(table, analysis))


def _backends(analysis: Analysis) -> Iterator[str]:
    specs = {entry.label: entry.row["backend"] for entry in analysis.entries}
    yield "<h2>Backends</h2><dl>"
    for label in analysis.labels:
        language, tuned = analysis.study.provenance.get(specs[label], ["not recorded"] * 2)
        yield f"<dt>{_name(label, analysis)}</dt>"
        yield f"<dd>Language: {escape(language)}.</dd><dd>Tuned: {escape(tuned)}.</dd>"
        yield f'<dd class="small">{_breakable(specs[label])}</dd>'
    yield "</dl>"


def _setup(analysis: Analysis) -> Iterator[str]:
    study, machine, rows = (
        analysis.study,
        analysis.study.machine,
        [entry.row for entry in analysis.entries],
    )
    files = Counter(
        study.puzzles[number]["file"] for number in sorted({row["puzzle"] for row in rows})
    )
    inputs = [f"{file}: {plural(count, 'puzzle')}" for file, count in files.items()]
    size = f"{machine['cores']} cores, {machine['memory'] / 2**30:.0f} GB"
    facts = {
        "Inputs": inputs[:30] + [f"and {len(inputs) - 30:,} more files"] * (len(inputs) > 30),
        "Date and command": [f"{event['date']}: {event['command']}" for event in study.history]
        or ["not recorded"],
        "Started from": [f"{machine['processor']}, {size}, {machine['system']}"],
        "Runs by host": [
            f"{host}: {n:,}" for host, n in Counter(row["host"] for row in rows).items()
        ],
        "Runs side by side": [", ".join(map(str, sorted({row["jobs"] for row in rows})))],
        "Versions": [", ".join(f"{name} {version}" for name, version in study.versions.items())],
    }
    yield "<h2>Setup</h2><dl>"
    for name, lines in facts.items():
        yield f"<dt>{name}</dt>" + "".join(f"<dd>{escape(line)}</dd>" for line in lines)
    yield "</dl>"


def _table(table: Table, analysis: Analysis, kind: str = "figures") -> str:
    """A table as HTML. On a narrow page it scrolls sideways instead of breaking words."""

    def line(name: str, *cells: str) -> str:
        start = '<tr class="virtual">' if name == VIRTUAL_BEST else "<tr>"
        numbers = (
            f'<td{style(heading)} data-heading="{escape(heading)}">'
            f"<span>{_breakable(cell)}</span></td>"
            for heading, cell in zip(table.header[1:], cells, strict=True)
        )
        return f"{start}<td>{_name(name, analysis)}</td>{''.join(numbers)}</tr>"

    def style(heading: str) -> str:
        return ' class="best"' * heading.startswith("best ")

    header = "".join(
        f"<th{style(heading)}>{_name(heading, analysis)}</th>" for heading in table.header
    )
    lines = "\n".join([f"<tr>{header}</tr>", *(line(*row) for row in table.rows)])
    return f'<div class="wide"><table class="{kind}">{lines}</table></div>'


def _name(text: str, analysis: Analysis) -> str:
    """Text as HTML. A backend's label gets a swatch of that backend's colour."""
    if text not in analysis.labels:
        return _breakable(text)
    swatch = f'<span class="swatch" style="color:{analysis.colour(text)}">■&nbsp;</span>'
    return swatch + _breakable(text)


def _breakable(text: str) -> str:
    """Escape text. Lines may break at a SPEC's or a path's separators, but not before a unit."""
    joined = re.sub(r"(?<=[0-9]) (?=[mµ]?s\b)", "\N{NO-BREAK SPACE}", escape(text))
    return re.sub(r"([:,=/])(?=[^\W\d])", r"\1<wbr>", joined)
