"""Build paragraphs, tables, lists and images in HTML. Each function escapes its text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

from sudokulab.core.picture import Picture
from sudokulab.display.shapes import escape
from sudokulab.display.svg import draw

_LARGEST_DRAWN = 64


def paragraph(text: str, lead: str = "") -> str:
    """A paragraph that opens with `lead` in bold."""
    return f"<p>{f'<b>{escape(lead)}</b> ' if lead else ''}{escape(text)}</p>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table with its cells aligned to the left."""

    def line(tag: str, cells: Sequence[str]) -> str:
        joined = "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{joined}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"


def numbered(items: Sequence[str], shown: int = 6) -> str:
    """A list whose later items are folded away."""

    def part(start: int, end: int | None) -> str:
        lines = "".join(f"<li>{escape(item)}</li>" for item in items[start:end])
        return f'<ol start="{start + 1}" style="list-style:decimal">{lines}</ol>'

    if len(items) <= shown + 2:
        return part(0, None)
    summary = f"<summary>and {len(items) - shown:,} more</summary>"
    return f"{part(0, shown)}<details>{summary}{part(shown, None)}</details>"


def image(picture: Picture, width: int | None = None) -> str:
    """The picture as an inline image, at its natural size unless `width` is given."""
    data = b64encode(draw(picture).encode()).decode()
    size = f' width="{width}"' if width else ""
    words = escape(picture.caption or repr(picture.puzzle).strip("<>"))
    return f'<img alt="{words}"{size} src="data:image/svg+xml;base64,{data}">'


def drawn(picture: Picture) -> Picture | str:
    """The picture, or a paragraph that says why it is too large for a notebook."""
    if picture.puzzle and max(picture.puzzle.board.extent) > _LARGEST_DRAWN:
        return paragraph('It is too large to draw here. sl.write(puzzle, "svg") draws any puzzle.')
    return picture
