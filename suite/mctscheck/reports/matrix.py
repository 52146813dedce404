"""A comparison in the terminal, in Markdown and in HTML."""

from collections.abc import Iterator

from rich.console import Console

from mctscheck.reports import markup, page
from mctscheck.reports.comparison import ABSENT, Comparison
from mctscheck.reports.markdown import badge
from mctscheck.reports.outline import SUMMARY_HEADINGS, summary_of
from mctscheck.reports.screen import Screen
from mctscheck.text import one_line

_ID_ROOM = 24
_CELL_ROOM = len(ABSENT) + 2


def show(comparison: Comparison, console: Console | None = None) -> None:
    """Columns are numbered, and continue in a further table where the terminal is too narrow."""
    screen = Screen(console)
    numbers = [f"#{place}" for place in range(1, len(comparison.columns) + 1)]
    summaries = (summary_of(column.report, column.label) for column in comparison.columns)
    screen.table(
        ["", *SUMMARY_HEADINGS], ([n, *row] for n, row in zip(numbers, summaries, strict=True))
    )
    rows = [row for section in comparison.sections.values() for row in section]
    across = max((screen.console.width - _ID_ROOM) // _CELL_ROOM, 1)
    for first in range(0, len(numbers), across):
        part = slice(first, first + across)
        screen.line()
        screen.table(["Rule", *numbers[part]], ([row.id, *row.cells[part]] for row in rows))
    for kind, changed in comparison.changes.items():
        screen.line()
        screen.line(kind, "bold")
        for row in changed:
            screen.entry(f"  {one_line(row.id)}", one_line(row.story), indent=_ID_ROOM)
    screen.line()
    screen.entry("", comparison.headline)


def as_markdown(comparison: Comparison) -> str:
    return markup.document(_markdown_parts(comparison))


def as_html(comparison: Comparison) -> str:
    return page.fill("matrix.html", comparison=comparison)


def _markdown_parts(comparison: Comparison) -> Iterator[str]:
    columns = comparison.columns
    yield f"# {comparison.headline}"
    summaries = ([markup.text(cell) for cell in summary_of(c.report, c.label)] for c in columns)
    yield markup.table(SUMMARY_HEADINGS, summaries)
    for kind, rows in comparison.changes.items():
        yield f"## {kind}"
        yield markup.bullets(f"{markup.name(row.id)}: {markup.text(row.story)}" for row in rows)
    for title, rows in comparison.sections.items():
        yield f"## {title}"
        yield markup.table(
            ["Rule", *(markup.text(column.label) for column in columns)],
            (
                [markup.name(row.id), *(c if c == ABSENT else badge(c) for c in row.cells)]
                for row in rows
            ),
        )
