"""Playouts, and the policies that steer them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mctscheck_engine.parts import Generator, Policy
from mctscheck_engine.tree import Layout, Tree, is_known_end
from mctscheck_spec.checked import unchecked
from mctscheck_spec.compiling.vocabulary import Flag, bit_length, compilable, is_overdue, stopped
from mctscheck_spec.game import CHANCE, END_EVERY_LINE, Game, InputError

NO_CAP = 2**62

LONG_LINE = 1000
"""Moves after which a playout is suspected of having no end."""
LONGEST_LINE = 1_000_000

ENDLESS = f"a line of play has not ended after {LONGEST_LINE:,} moves. {END_EVERY_LINE}"
OVERDUE = (
    f"the time ran out in the first playout, after more than {LONG_LINE:,} moves. Allow more "
    f"time, unless the game can go on for ever. In that case: {END_EVERY_LINE}"
)


class Overdue(InputError):
    """A very long playout has outlasted the time limit."""


def require_hope(moves: int, most: int, flag: Flag) -> None:
    """A game with a cycle, or with no end, would otherwise hold the search for ever."""
    if moves > most:
        raise InputError(ENDLESS)
    if is_overdue(flag):
        raise Overdue(OVERDUE)


@compilable
class Playout(NamedTuple):
    policy: Policy
    depth_cap: int
    longest_line: int

    def play(
        self, game: Any, state: Any, layout: Layout, rng: Generator, flag: Flag
    ) -> tuple[Any, float, float, float]:
        """Play to the end, to the cap, or until `flag` is seen.

        Returns the state there, the discounted rewards on the way for player +1, and the
        discounts on the last move and on the next.
        """
        policy, rewarded = self.policy, layout.rewarded
        gathered, last_weight, weight = 0.0, 1.0, 1.0
        for moves in range(self.depth_cap):
            actions = game.actions(state)
            if len(actions) == 0 or stopped(flag):
                break
            if moves > LONG_LINE:
                require_hope(moves, self.longest_line, flag)
            action = policy.choose(game, state, actions, rng)
            if rewarded:
                gathered += weight * game.reward(state, action)
                last_weight, weight = weight, weight * layout.discount
            state = game.apply(state, action)
        return state, gathered, last_weight, weight

    def evaluate(
        self, game: Game[Any], tree: Tree, node: int, state: Any, rng: Generator, flag: Flag, /
    ) -> float:
        if is_known_end(tree, node):
            return float(game.payoff(state))
        state, gathered, last_weight, _ = self.play(game, state, tree.layout, rng, flag)
        return 0.0 if stopped(flag) else gathered + last_weight * float(game.payoff(state))


@compilable
class Uniform(NamedTuple):
    """Any legal action, all equally likely."""

    unused: int = 0
    """numba needs a field."""

    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        # Draws what `rng.choice(actions)` would, and saves two Python calls at every ply.
        count = index = len(actions)
        while index >= count:
            index = rng.getrandbits(bit_length(count))
        return actions[index]


@compilable
class WinFirst(NamedTuple):
    """A heavy policy: ends the game at once where that pays the mover `enough`."""

    enough: float = 1.0
    otherwise: Policy = Uniform()

    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        mover = game.player(state)
        for index in range(len(actions)):
            after = game.apply(state, actions[index])
            if len(game.actions(after)) == 0 and mover * game.payoff(after) >= self.enough:
                return actions[index]
        return self.otherwise.choose(game, state, actions, rng)


@compilable
class WithChance(NamedTuple):
    """Draws chance's moves by their probabilities, and leaves the others to `policy`."""

    policy: Policy

    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        if game.player(state) == CHANCE:
            return draw_outcome(game, state, actions, rng)
        return self.policy.choose(game, state, actions, rng)


class FunctionPolicy(NamedTuple):
    """A policy that the user wrote as a plain function."""

    function: Callable[[Game[Any], Any, list[int], Any], int]

    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        action = self.function(unchecked(game), state, list(actions), rng)
        if action not in actions:
            raise InputError(f"the policy chose {action!r}, but the legal actions are {actions}")
        return action


def draw_outcome(game: Any, state: Any, actions: list[int], rng: Generator) -> int:
    left, drawn = rng.random(), actions[0]
    for index in range(len(actions)):
        odds = game.chance(state, actions[index])
        if odds > 0:
            left, drawn = left - odds, actions[index]
            if left < 0:
                break
    return drawn
