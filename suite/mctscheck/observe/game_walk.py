"""A record of the user's own game along random lines."""

import copy
from collections.abc import Hashable
from random import Random
from typing import Any, NamedTuple, cast

from mctscheck.adapters import rulebook
from mctscheck.observe.timed_game import TimedGame
from mctscheck.subgames import Name
from mctscheck_spec.build import Seat
from mctscheck_spec.game import CHANCE
from mctscheck_spec.table import Row

LONGEST_LINE = 100_000
_WIDEST = 16
_QUOTED_MOVES = 128


class Visit(NamedTuple):
    state: Any
    line: list[Any]
    """The first actions of those that led here."""
    row: Row
    """What the game says of the state, apart from where its actions lead."""
    successors: list[Any] | None = None
    """Of the first few actions. None where states are equal only to themselves."""
    changed_by: Name | None = None
    """An action whose `apply` changed the state."""
    endless: bool = False
    """The line has been here before, or is longer than any line may be."""
    repeated: bool = False
    ply: int = 0

    @property
    def hashable(self) -> bool:
        try:
            hash(self.state)
        except TypeError:
            return False
        return True


def walk(game: TimedGame, rng: Random, states: int) -> list[Visit]:
    """At least so many states. The walk ends early where a line cannot be followed further."""
    visits: list[Visit] = []
    while len(visits) < states:
        line: list[int] = []
        with game.calling(line):
            state, passed = game.initial(), set[Hashable]()
            while True:
                visits.append(visit := _visit(game, state, line, passed))
                if visit.endless or visit.changed_by is not None or not visit.hashable:
                    return visits
                if not visit.row.actions:
                    break
                line.append(rng.choice(visit.row.actions))
                state = game.apply(state, line[-1])
    return visits


class _Ply(NamedTuple):
    """Stands for a state of an engine's own game, which the suite knows only by its moves."""

    line: int
    ply: int

    def __repr__(self) -> str:
        return f"after {self.ply} moves"


def walk_twice(game: TimedGame, rng: Random, states: int) -> list[Visit]:
    """As `walk`, for states that need not be hashable. Each line is played a second time."""
    book, visits = rulebook.Rulebook(game, ""), list[Visit]()
    while len(visits) < states:
        number, seed = len(visits), rng.random()
        for _ in range(2):
            moves, line = Random(seed), list[Name]()
            with game.calling(line):
                place = rulebook.Place(book, game.initial(), ())
                while True:
                    player, actions, payoff, odds = place.turn
                    row = Row(cast(Seat, player), actions, (), payoff, odds)
                    visits.append(Visit(_Ply(number, len(line)), line[:_QUOTED_MOVES], row))
                    if not actions:
                        break
                    if len(line) >= rulebook.LONGEST_LINE:
                        return [visits[-1]._replace(endless=True, ply=len(line))]
                    name, before, looks = place.random_move(moves), place, book.looks(place.state)
                    place = place.after(name)
                    if book.looks(before.state) != looks:
                        return [visits[-1]._replace(changed_by=name)]
                    line.append(name)
    return visits


def _visit(game: TimedGame, state: Any, line: list[int], passed: set[Hashable]) -> Visit:
    visit = Visit(state, line[:_QUOTED_MOVES], _row(game, state))
    if not visit.hashable:
        return visit
    if state in passed or len(passed) >= LONGEST_LINE:
        return visit._replace(endless=True, repeated=state in passed, ply=len(passed))
    passed.add(state)
    before, successors = _traits(game, state), []
    for action in visit.row.actions[:_WIDEST]:
        successors.append(game.apply(state, action))
        if _traits(game, state) != before:
            return visit._replace(changed_by=action)
    return visit._replace(successors=successors if copy.copy(state) == state else None)


def _row(game: TimedGame, state: Any) -> Row:
    player, actions = game.player(state), tuple(game.actions(state))
    if not actions:
        return Row(player, payoff=float(game.payoff(state)))
    odds = tuple(float(game.chance(state, a)) for a in actions) if player == CHANCE else ()
    return Row(player, actions, chance=odds)


def _traits(game: TimedGame, state: Any) -> object:
    # The fields are copied, since the state's own equality may be by identity or leave some out.
    fields = copy.deepcopy(getattr(state, "__dict__", None))
    comparable = fields if fields == copy.deepcopy(fields) else None
    return hash(state), repr(state), game.player(state), list(game.actions(state)), comparable
