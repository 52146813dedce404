"""A schedule in words."""

import linecache
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from mctscheck.schedules.run import Line

_LONG_TURN = 30
_ENDS = 8
"""How many lines are shown at each end of a long turn."""
_MOST_TURNS = 12


def line_by_line(lines: Iterable[Line]) -> list[str]:
    """Each line that ran, as `A: engine.py:12  self.version += 1`."""
    told: list[str] = []
    turns = [(name, list(turn)) for name, turn in groupby(lines, lambda line: line.thread)]
    for name, turn in turns[:_MOST_TURNS]:
        if len(turn) > _LONG_TURN:
            told += map(_in_words, turn[:_ENDS])
            told.append(f"{name}: ... {len(turn) - 2 * _ENDS:,} more lines ...")
            turn = turn[-_ENDS:]
        told += map(_in_words, turn)
    if len(turns) > _MOST_TURNS:
        told.append(f"... {len(turns) - _MOST_TURNS:,} more turns ...")
    return told


def _in_words(line: Line) -> str:
    file = line.code.co_filename
    source = linecache.getline(file, line.number).strip() or f"in {line.code.co_name}()"
    return f"{line.thread}: {Path(file).name}:{line.number}  {source}"
