"""The one validation of a user's game, for the engine, the oracle, tables and the commands.

A game is too large to inspect beforehand, so each answer is checked as it is given. An answer
with one clear meaning is put into the protocol's form, and any other is refused.
"""

import copy
import inspect
import operator
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import inf, nan
from reprlib import Repr
from typing import Any

from mctscheck_spec.game import CHANCE, Game, InputError, has_rewards, hides_information
from mctscheck_spec.probabilities import intended, odds_fault

OWN_PACKAGES = ("mctscheck.", "mctscheck_spec.", "mctscheck_oracle.", "mctscheck_engine.")
METHODS = ("actions", "apply", "player", "payoff")

_SHORT = Repr()
_SHORT.maxtuple = _SHORT.maxlist = 12
_SHORT.maxstring = _SHORT.maxother = 80
shown = _SHORT.repr
"""A user's value, cut to a length that a message can hold."""


class GameFault(InputError):
    """A game breaks the protocol. The message says what to write instead."""


@lru_cache(maxsize=1024)
def is_own(thing: Any) -> bool:
    """Whether a class or a function is part of mctscheck, and so needs no checking."""
    return str(thing.__module__).startswith(OWN_PACKAGES)


def checked[State: Hashable](game: Game[State]) -> Game[State]:
    """`game`, with every answer checked. Built-in games and tables come back as they are."""
    kind: Any = type(game)
    return game if is_own(kind) else CheckedGame(game)


def unchecked(game: Any) -> Any:
    """The object that the user wrote."""
    return game.original if type(game) is CheckedGame else game


class CheckedGame:
    """Has `chance` and `worlds` only where the original does, but always `reward`."""

    def __init__(self, game: Any) -> None:
        _require_methods(game)
        self.original = game
        self.hidden = hides_information(game)
        # Any value is a state, so `apply` has nothing to check and costs no extra call.
        self.apply = game.apply
        self._actions, self._player = game.actions, game.player
        self._last_odds: tuple[Any, dict[Any, Any]] = object(), {}
        if hasattr(game, "chance"):
            self.chance = self._chance
        self.rewarded = has_rewards(game)
        self.discount = _discount(game)
        self._reward = _reward_method(game)
        if hasattr(game, "worlds"):
            self.worlds = self._worlds
        for name in ("observation", "promise", "describe"):
            if hasattr(game, name):
                setattr(self, name, getattr(game, name))

    def initial(self) -> Any:
        if not hasattr(self.original, "initial"):
            raise GameFault("the game has no method initial(): add it, or pass a state")
        return self.original.initial()

    def actions(self, state: Any, /) -> list[int]:
        actions = self._actions(state)
        if type(actions) is list:
            return actions
        if not isinstance(actions, Iterable):
            raise _fault("actions", state, actions, "Return a list, which is empty at the end")
        listed: list[int] = actions.tolist() if hasattr(actions, "tolist") else list(actions)
        return listed

    def player(self, state: Any, /) -> int:
        player = self._player(state)
        if type(player) is int and (player == 1 or player == -1):
            return player
        number = _number(player)
        if number in (1, -1) or (number == CHANCE and hasattr(self, "chance")):
            return int(number)
        if not self.actions(state):
            return 1  # Nobody moves at the end, so no result depends on the answer.
        remedy = "Return +1 for the player whose result payoff() gives, and -1 for the other"
        if number == CHANCE:
            remedy += ". 0 means that chance moves, and needs a method chance(state, action)"
        raise _fault("player", state, player, remedy)

    def payoff(self, state: Any, /) -> float:
        payoff = self.original.payoff(state)
        if type(payoff) in (int, float) and -inf < payoff < inf:
            return payoff  # type: ignore[no-any-return]
        return finite("payoff", state, payoff)

    def reward(self, state: Any, action: int, /) -> float:
        reward = self._reward(state, action) if self._reward else 0.0
        if type(reward) in (int, float) and -inf < reward < inf:
            return reward
        return finite("reward", state, reward)

    def _chance(self, state: Any, action: int, /) -> Any:
        # Probabilities can be checked only together, and are mostly asked for one after another.
        last, by_action = self._last_odds
        if last is not state:
            actions = self.actions(state)
            given = [self.original.chance(state, each) for each in actions]
            odds = tuple(each if type(each) is Fraction else _number(each) for each in given)
            if fault := odds_fault(odds):
                reason = fault if all(each == each for each in odds) else _no_odds(given)
                raise GameFault(f"the state {shown(state)} {reason}")
            by_action = dict(zip(actions, intended(odds), strict=True))
            self._last_odds = state, by_action
        return by_action[action]

    def _worlds(self, state: Any, /) -> list[tuple[Any, float]]:
        worlds = list(self.original.worlds(state))
        for world in worlds:
            is_pair = isinstance(world, tuple | list) and len(world) == 2
            if not (is_pair and 0 <= _number(world[1]) < inf):
                raise _fault("worlds", state, worlds, "Return a list of (state, probability) pairs")
        odds = intended(tuple(_number(odds) for _, odds in worlds)) if worlds else ()
        return [(world, each) for (world, _), each in zip(worlds, odds, strict=True)]


def finite(method: str, state: Any, answer: Any) -> float:
    """`answer`, which `method` gave for `state`, as a value for player +1."""
    number = _number(answer)
    if not -inf < number < inf:
        remedy = "Return one number, for player +1"
        if method == "payoff":
            remedy += ": 1 for a win, 0 for a draw, -1 for a loss"
        raise _fault(method, state, answer, f"That is not a finite number. {remedy}")
    return number


def numbered_actions(game: Game[Any], state: Any) -> list[int]:
    """The actions as a table holds them: ascending ints."""
    actions = game.actions(state)
    try:
        return sorted(map(operator.index, actions))
    except TypeError:
        remedy = "Return ints: number the moves, and look the number up in apply()"
        raise _fault("actions", state, actions, remedy) from None


def require_hashable(state: Any) -> None:
    try:
        hash(state)
    except TypeError:
        raise GameFault(
            f"the state {shown(state)} is not hashable. Make states of tuples, frozensets or "
            "frozen dataclasses: tuple(cells) in place of a list or an array"
        ) from None


def require_pure(game: Any, state: Any, *, repeatable: bool = False) -> None:
    """Try one move, since an `apply` that moves in place spoils every result without a sign.

    `repeatable` also demands the same state from the same move, as an exact answer does.
    """
    if type(game) is not CheckedGame or not (actions := list(game.actions(state))):
        return
    before = game.player(state), repr(state)
    after = game.apply(state, actions[0])
    if (game.player(state), repr(state)) != before or len(game.actions(state)) != len(actions):
        raise GameFault(
            f"apply() changed the state that it was given, {before[1]:.80}. "
            "Copy the state first, nested parts too, and return the copy"
        )
    for action in actions if repeatable else ():
        require_hashable(after := game.apply(state, action))
        if _has_equality(after) and game.apply(state, action) != after:
            raise GameFault(
                f"apply({shown(state)}, {shown(action)}) gives another state each time. Where luck "
                "decides, let player() return 0, and give the odds in chance(state, action)"
            )


def require_comparable(state: Any) -> None:
    """For following a game in progress, a state must be able to equal another."""
    try:
        bool(copy.deepcopy(state) == state)
    except ValueError:  # As from numpy, which compares cell by cell.
        require_hashable(state)
    except TypeError, copy.Error:
        pass


def _has_equality(state: Hashable) -> bool:
    """A plain object is equal only to itself, so no two calls can give an equal one."""
    try:
        return bool(copy.deepcopy(state) == state) and type(state).__eq__ is not object.__eq__
    except TypeError, copy.Error:
        return False


def _require_methods(game: Any) -> None:
    if not hasattr(game, "actions"):
        raise GameFault(f"{game!r:.60} is not a game. For a built-in one, call load_game(name)")
    if isinstance(game, type):
        raise GameFault(f"{game.__name__} is a class: pass an instance, {game.__name__}()")
    needed = (*METHODS, "observation", "worlds") if hides_information(game) else METHODS
    if missing := [name for name in needed if not callable(getattr(game, name, None))]:
        raise GameFault(f"{type(game).__name__} is not a game: it has no {'(), '.join(missing)}()")


def _discount(game: Any) -> float:
    given = getattr(game, "discount", 1)
    if not 0 < (discount := _number(given)) <= 1:
        raise GameFault(f"discount is {shown(given)}. Make it a number above 0, and at most 1")
    return 1 if discount == 1 else discount


def _reward_method(game: Any) -> Any:
    if not hasattr(game, "reward"):
        return None
    try:
        inspect.signature(game.reward).bind("state", "action")
    except TypeError:
        raise GameFault(
            "reward must be a method reward(state, action), for what that move pays player +1. "
            "If yours means something else, rename it"
        ) from None
    except ValueError:
        pass  # A function of C may have no signature to read.
    return game.reward


def _number(answer: Any) -> float:
    """NaN for anything but one number."""
    try:
        return nan if isinstance(answer, str | bytes) else float(answer)
    except TypeError, ValueError, OverflowError:
        return nan


def _no_odds(given: list[Any]) -> str:
    return f"has the probabilities {shown(given)}; chance() must return a number from 0 to 1"


def _fault(method: str, state: Any, answer: Any, remedy: str) -> GameFault:
    return GameFault(f"{method}({shown(state)}) gave {shown(answer)}. {remedy}")
