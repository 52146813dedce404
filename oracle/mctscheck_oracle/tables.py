"""Whole-game tables."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from mctscheck_oracle.answer import Answer
from mctscheck_spec.game import Game, State
from mctscheck_spec.games.compilable import has_chance


def _fold(game: Game[Any], state: Any, combine: Callable[..., Any]) -> dict[Any, Any]:
    done: dict[Any, Any] = {}
    stack = [game.initial() if state is None else state]
    while stack:
        top = stack[-1]
        after = {action: game.apply(top, action) for action in game.actions(top)}
        missing = [each for each in after.values() if each not in done]
        stack += missing
        if not missing:
            done[stack.pop()] = combine(top, {a: done[each] for a, each in after.items()})
    return done


def solve_all(game: Game[State], state: State | None = None) -> Mapping[State, Answer]:
    full: Any = game
    exact: Any = (lambda x: Fraction(x).limit_denominator(10**6)) if has_chance(game) else float

    def combine(state: State, below: dict[int, Answer]) -> Answer:
        if not below:
            return Answer(exact(game.payoff(state)), [], int)
        mover = game.player(state)
        if mover == 0:
            value = sum(exact(full.chance(state, a)) * each.value for a, each in below.items())
            return Answer(value, [], partial(int, 1 + max(a.distance for a in below.values())))
        value = mover * max(mover * each.value for each in below.values())
        best = [action for action, each in below.items() if each.value == value]
        pick = min if mover * value > 0 else max
        return Answer(value, best, partial(int, 1 + pick(below[a].distance for a in best)))

    return _fold(game, state, combine)


def solve(game: Game[State], state: State | None = None) -> Answer:
    return solve_all(game, state)[game.initial() if state is None else state]


def random_play(game: Game[State], state: State | None = None) -> Mapping[State, float]:
    full: Any = game

    def combine(state: State, below: dict[int, float]) -> float:
        if not below:
            return game.payoff(state)
        if game.player(state) == 0:
            return float(sum(full.chance(state, a) * value for a, value in below.items()))
        return sum(below.values()) / len(below)

    return _fold(game, state, combine)
