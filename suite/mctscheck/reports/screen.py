"""Printing to a terminal, so that no text is read as markup or as an escape sequence."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from mctscheck.text import one_line, printable

STYLES = {
    "pass": "green",
    "fail": "bold red",
    "question": "bold magenta",
    "error": "magenta",
    "warn": "yellow",
    "habit": "cyan",
    "waived": "cyan",
    "skip": "dim",
}

_ASCII_LINES = str.maketrans("─│├└", "-|+`")


class Screen:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console()

    def text(self, text: str, style: str = "") -> Text:
        """`text`, in characters that the console can encode."""
        if self.console.options.ascii_only:
            text = text.translate(_ASCII_LINES)
        encoding = self.console.encoding
        return Text(printable(text).encode(encoding, "backslashreplace").decode(encoding), style)

    def line(self, text: str = "", style: str = "") -> None:
        """Never wrapped, so that pictures keep their shape and commands can be copied."""
        self.console.print(self.text(text, style), soft_wrap=True)

    def entry(self, label: str, text: str, style: str = "", indent: int = 0) -> None:
        """A label, and beside it text that wraps under itself."""
        lead = self.text(label, style)
        lead.pad_right(max(indent - len(lead), 1 if label else 0))
        room = max(self.console.width - len(lead), 20)
        for row in self.text(text).wrap(self.console, room):
            whole = Text.assemble(lead, row)
            whole.rstrip()
            self.console.print(whole, soft_wrap=True)
            lead = Text(" " * len(lead))

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """A cell that names an outcome takes its colour."""
        table = Table(box=None, pad_edge=False)
        for heading in headings:
            table.add_column(self.text(one_line(heading)), overflow="fold")
        for row in rows:
            table.add_row(*(self.text(one_line(c), STYLES.get(c.lower(), "")) for c in row))
        self.console.print(table)
