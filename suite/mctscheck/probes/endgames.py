"""Positions of any game, however large, that are late enough to be solved."""

from collections.abc import Iterator
from random import Random
from typing import Any

from mctscheck.cases import Position
from mctscheck_spec.build import tabulate
from mctscheck_spec.game import Game, InputError


def endgames(game: Game[Any], rng: Random, max_states: int) -> Iterator[Position]:
    """The positions along one random line, from its end backwards while they fit a table."""
    states = [game.initial()]
    while actions := game.actions(states[-1]):
        # Putting off the end reaches the crowded positions in which few lines remain.
        lasting = [a for a in actions if game.actions(game.apply(states[-1], a))]
        states.append(game.apply(states[-1], rng.choice(lasting or actions)))
    for state in reversed(states[:-1]):
        try:
            table = tabulate(game, state, max_states=max_states)
        except InputError:
            return
        yield Position(table)
