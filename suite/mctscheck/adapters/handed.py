"""An engine's own game as it is handed back: the same object to all appearances, but watched."""

import zlib
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, Self

from mctscheck.adapters.board import Board
from mctscheck.adapters.naming import name_for
from mctscheck.adapters.rulebook import Place, rulebook_of
from mctscheck.adapters.tracebacks import quote
from mctscheck.adapters.watched import Watch, WatchedGame
from mctscheck.subgames import Name, Subgame
from mctscheck_spec.game import Estimate
from mctscheck_spec.table import Table

_UNSEEN = -1
"""What a hook is told in place of a state: the engine's states are not traced back to lines."""


def watch(game: Table | Subgame, discount: float | None = None) -> Watch:
    return WatchedOwnGame(game) if isinstance(game, Subgame) else WatchedGame(game, discount)


def prior_weight(name: Name) -> int:
    """Uneven, so that the priors' part in a formula shows, but too mild to mislead."""
    return 2 + zlib.crc32(str(name).encode(errors="replace")) % 3


class WatchedOwnGame(Watch):
    def __init__(self, subgame: Subgame) -> None:
        super().__init__(subgame)
        self.book = rulebook_of(subgame)
        # Under the game's own name, so that no library takes it for one of ours.
        kind = type(self.book.game)
        self.handed = type(kind.__name__, (_Handed,), {"__module__": kind.__module__})(self)
        self._game = self.book.game
        self._listed: tuple[Any, tuple[Any, ...]] = (self, ())
        """The last state whose actions were asked for. It spares asking again to vet a move."""

    def reset(self) -> None:
        super().reset()
        self._picks: list[tuple[int, int]] = []
        self._reached: Any = self

    def actions(self, state: Any) -> Any:
        self._count("actions")
        actions = self._game.actions(state)
        actions = list(actions) if isinstance(actions, Iterator) else actions
        self._listed = state, tuple(actions)
        return actions

    def apply(self, state: Any, action: Any) -> Any:
        self._count("apply")
        about, listed = self._listed
        index = _index(listed, action) if about is state else None
        if index is None:
            listed = tuple(self._game.actions(state))
            index = _index(listed, action)
        if index is None:
            given = f"apply() was given action {quote(repr(action))}"
            if not listed:
                raise self.refuse("ACTION_AFTER_THE_END", f"{given} after the end of the game")
            legal = f"{given}; the legal ones are {quote(str(listed))}"
            raise self.refuse("NO_ACTION" if action is None else "ILLEGAL_ACTION", legal)
        if state is not self._reached:
            self._picks = []
        if self.hook and self._game.player(state):
            self._picks.append((index, len(listed)))
        after = self._reached = self._game.apply(state, action)
        return after

    def player(self, state: Any) -> Any:
        self._count("player")
        return self._game.player(state)

    def payoff(self, state: Any) -> Any:
        self._count("payoff")
        self.paid = True
        about, listed = self._listed
        if (about is not state or listed) and tuple(self._game.actions(state)):
            raise self.refuse("EARLY_PAYOFF", "payoff() was asked of a game that is not over")
        if state is self._reached and self._picks:
            self.picks.append(self._picks)
            self._picks = []
        return self._game.payoff(state)

    def evaluate(self, state: Any) -> Estimate:
        """The value is that of one playout, which is always the same for the same actions.

        A network never learns the value of a finished game, so there it is wrong.
        """
        self._count("evaluate")
        self.book.evaluated = True
        place = Place(self.book, state, ())
        self.estimated_an_end |= not place.moves
        payoff = place.playout(Random(str(list(place.moves)))).turn.payoff
        value = payoff or 0.0
        return Estimate(value if place.moves else self.at_ends * value, _priors(place.moves))

    def board(self, state: Any) -> Board[Any]:
        self.boards.append(Board(self, state))
        return self.boards[-1]

    def initial(self) -> Any:
        return self._game.initial()

    def _count(self, method: str) -> None:
        self.calls += 1
        if self.hook:
            self.hook(method, _UNSEEN)


class _Handed:
    """Whatever the suite does not watch or supply is the game's own."""

    def __init__(self, watched: WatchedOwnGame) -> None:
        game = watched.book.game
        names = ["actions", "apply", "player", "payoff"]
        names += ["evaluate"] * watched.book.supplies_evaluator + ["board"] * (
            not hasattr(game, "board")
        )
        vars(self).update({name: getattr(watched, name) for name in names}, _mctscheck_game=game)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._mctscheck_game)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._mctscheck_game, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._mctscheck_game, name, value)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return next, (iter([self._mctscheck_game]),)


class _ByName(Mapping[Any, float]):
    """Priors for actions that cannot be the keys of a dict."""

    def __init__(self, moves: dict[Name, Any], shares: dict[Name, float]) -> None:
        self._moves, self._shares = moves, shares

    def __getitem__(self, action: Any) -> float:
        return self._shares[name_for(action)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._moves.values())

    def __len__(self) -> int:
        return len(self._moves)


def _priors(moves: dict[Name, Any]) -> Mapping[Any, float]:
    total = sum(map(prior_weight, moves))
    shares = {name: prior_weight(name) / total for name in moves}
    hashes: set[object] = {type(action).__hash__ for action in moves.values()}
    if hashes.isdisjoint((None, object.__hash__)):
        return {action: shares[name] for name, action in moves.items()}
    return _ByName(moves, shares)


def _index(listed: tuple[Any, ...], action: Any) -> int | None:
    try:
        return listed.index(action)
    except Exception:  # It is not there, or its __eq__ cannot tell.
        name = name_for(action)
        return next((i for i, own in enumerate(listed) if name_for(own) == name), None)
