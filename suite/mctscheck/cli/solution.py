"""The oracle's answer for one position, in words."""

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from fractions import Fraction
from time import monotonic
from typing import Any

import click

from mctscheck.cli.positions import introduce, say
from mctscheck.text import counted
from mctscheck_oracle import Options, TooLarge, random_play, solve, solve_all, solve_hidden
from mctscheck_spec.game import Game, InputError, hides_information

SMALL = 20_000
"""Positions up to which the expectation under random play is worked out unasked."""

SECONDS_BETWEEN_LINES = 2
_HIDDEN = (
    "The mover uses only what it observes, and follows one plan that the opponent knows. "
    "Where bluffing pays, the Nash value is better for the mover."
)
_CLEAR_LINE = "\x1b[K"


def show_solution(
    game: Game[Any], state: Any, *, whole: bool, depth: int | None, max_positions: int | None
) -> None:
    introduce(game, state)
    if hides_information(game):
        if whole or depth is not None:
            raise InputError("a game with hidden information takes neither --all nor --depth")
        hidden = solve_hidden(game, state, max_positions=max_positions)
        say(_verdict(hidden.value, hidden.best) + "\n" + _HIDDEN)
        return
    with closing(_Progress()) as progress:
        options: Options = {"max_positions": max_positions, "progress": progress}
        for text in _findings(game, state, whole, depth, options):
            progress.close()
            say(text)


def _findings(
    game: Game[Any], state: Any, whole: bool, depth: int | None, options: Options
) -> Iterator[str]:
    """Each as soon as it is known: the distance can take longer than the value."""
    table = solve_all(game, state, **options) if whole else None
    answer = table[state] if table else solve(game, state, depth=depth, **options)
    yield _verdict(answer.value, answer.best)
    if depth is not None:
        yield f"Lines that go on beyond ply {depth} count as 0."
        return
    try:
        yield f"Plies to the end: {answer.distance:,}"
    except TooLarge:
        yield "Plies to the end: unknown within --max-positions"
    with suppress(TooLarge):
        options = options if whole else {"max_positions": SMALL}
        expected = random_play(game, state, **options)[state]
        yield f"Under random play: {_number(round(expected, 12))} for player +1"
    if table:
        yield f"Reachable: {counted(len(table), 'position')}"


def _verdict(value: float | Fraction, best: list[int]) -> str:
    moves = f"\nBest moves: {', '.join(map(str, best))}" if best else ""
    return f"Value: {_number(value)} for player +1{moves}"


def _number(value: float | Fraction) -> str:
    rounded = f"{float(value):+.6g}" if value else "0"
    is_readable = isinstance(value, Fraction) and 1 < value.denominator < 10**12
    return f"{value} ({rounded})" if is_readable else rounded


class _Progress:
    """On standard error: one line that is overwritten on a terminal, else a line now and then."""

    def __init__(self) -> None:
        self._due = monotonic() + SECONDS_BETWEEN_LINES

    def __call__(self, positions: int) -> None:
        text = f"Solving: {positions:,} positions"
        if sys.stderr.isatty():
            click.echo(f"{text}{_CLEAR_LINE}\r", nl=False, err=True)
        elif monotonic() >= self._due:
            self._due = monotonic() + SECONDS_BETWEEN_LINES
            click.echo(text, err=True)

    def close(self) -> None:
        if sys.stderr.isatty():
            click.echo(_CLEAR_LINE, nl=False, err=True)
