"""Notices a line that goes round in circles, without remembering the states on it."""

from typing import Any

from mctscheck_spec.game import END_EVERY_LINE, InputError

CYCLE = f"the game has a cycle: a position recurs, so a line never ends. {END_EVERY_LINE}"


def require_no_cycle(state: Any, halfway: Any) -> None:
    """A line that goes round in circles sooner or later ends in the state that is halfway down."""
    if state == halfway:
        raise InputError(CYCLE)
