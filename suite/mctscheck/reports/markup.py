"""Pieces of Markdown, in which any text stays text."""

import re
from collections.abc import Iterable, Sequence

from mctscheck.text import one_line, printable

_ACTIVE = re.compile(
    r"""[\\`*\[\]<>|&~$#@]
      | (?<![^\W_])_ | _(?![^\W_])  # inside a word, an underscore is plain
      | :(?=//|[\w+-]+:) | (?<=www)\.  # GitHub's bare links and emoji
      | ^[-+=]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def text(words: str) -> str:
    """For a paragraph, a heading, a list item or a cell."""
    return _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", one_line(words).strip()))


def name(identifier: str) -> str:
    return f"`{identifier}`" if re.fullmatch(r"[\w.-]+", identifier, re.ASCII) else text(identifier)


def names(identifiers: Iterable[str]) -> str:
    return ", ".join(map(name, identifiers))


def block(lines: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", lines))])
    return f"{fence}{language}\n{printable(lines)}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def document(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part) + "\n"
