"""The game that an engine brings along, asked about by lines of moves."""

import inspect
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from math import inf
from random import Random
from threading import RLock
from typing import Any

from mctscheck.adapters.naming import by_name, has_text, name_for
from mctscheck.adapters.one_game import MovesGame
from mctscheck.adapters.tracebacks import headline, quote, where_raised
from mctscheck.declarations import Declarations
from mctscheck.subgames import LOADED, Line, Name, Subgame, Turn, in_words, named
from mctscheck_spec.checked import GameFault, shown
from mctscheck_spec.game import CHANCE, END_EVERY_LINE, InputError, hides_information
from mctscheck_spec.probabilities import intended

LONGEST_LINE = 10_000
_METHODS = ("initial", "actions", "apply", "player", "payoff")
_KEPT_STATES = 2048
_KEPT_ANCESTORS = 4
_NO_ACTION = -1
"""The number of an illegal action that is no int."""


class Place:
    """One of the game's own states, and how it was reached. The engine never gets hold of it."""

    def __init__(self, book: Rulebook, state: Any, line: Line) -> None:
        self.book, self.state, self.line = book, state, line
        self.moves = by_name(book.game.actions(state))
        """The game's own actions, by name."""

    def after(self, name: Name) -> Place:
        if name not in self.moves:
            raise InputError(f"{self.book.name} has no move {name} after {in_words(self.line)}")
        if len(self.line) >= LONGEST_LINE:
            what = f"a line of {self.book.name} has not ended after {LONGEST_LINE:,} moves"
            raise InputError(f"{what}. {END_EVERY_LINE}")
        state = self.book.game.apply(self.state, self.moves[name])
        return Place(self.book, state, (*self.line, name))

    @cached_property
    def turn(self) -> Turn:
        game = self.book.game
        player = game.player(self.state)
        if not self.moves:
            # Where the game does not say who would move next, no view of W depends on that.
            return Turn(int(player) if player in (1, -1) else CHANCE, (), self._payoff())
        if player not in (1, -1) and not (player == CHANCE and hasattr(game, "chance")):
            raise GameFault(
                f"player() gave {shown(player)}. Return +1 or -1; or 0 where chance moves, with a "
                "method chance(state, action)"
            )
        player = int(player)
        numbers: list[Any] = list(self.moves)
        if str in map(type, numbers):
            numbers = [named(number, name) for number, name in enumerate(numbers)]
        if player != CHANCE:
            return Turn(player, tuple(numbers))
        odds = [float(game.chance(self.state, action)) for action in self.moves.values()]
        return Turn(player, tuple(numbers), odds=intended(tuple(odds)))

    def _payoff(self) -> float:
        payoff = self.book.game.payoff(self.state)
        if not hasattr(payoff, "__float__") or not -1 <= payoff <= 1:
            raise GameFault(
                f"payoff() gave {shown(payoff)}. Return the result for player +1, from -1 to 1: "
                "divide a score by the largest possible"
            )
        return float(payoff)

    def random_move(self, rng: Random) -> Name:
        names = list(self.moves)
        if self.book.game.player(self.state) == CHANCE:
            return rng.choices(names, self.turn.odds)[0]
        return rng.choice(names)

    def step(self, rng: Random) -> Place:
        """After a random move; if it can be helped, not one that loses at once, as to resign."""
        after = self.after(self.random_move(rng))
        for name in () if after.moves else rng.sample(list(self.moves), len(self.moves)):
            if after.moves or (after.turn.payoff or 0) * self.turn.player >= 0:
                break
            after = self.after(name)
        return after

    def playout(self, rng: Random, plies: float = inf) -> Place:
        place = self
        while place.moves and len(place.line) - len(self.line) < plies:
            place = place.step(rng)
        return place


class Rulebook:
    """Remembers what the game has said of each line. Only the latest states are kept."""

    def __init__(self, game: Any, name: str, *, supplies_evaluator: bool = False) -> None:
        self.handed: Any = None
        """The state that an engine in this process was last given, as the engine left it."""
        self.game, self.name, self.supplies_evaluator = game, name, supplies_evaluator
        self.evaluated = False
        """Whether the engine has used the suite's evaluator, and so has its uneven priors."""
        self._endings: dict[Line, dict[Name, float]] = {}
        self._turns: dict[Line, Turn] = {}
        self._places: OrderedDict[Line, Place] = OrderedDict()
        self._recipes: dict[Line, list[Any]] = {}
        self._last: Place | None = None
        self._lock = RLock()

    def turn(self, line: Line) -> Turn:
        turn = self._turns.get(line)
        if turn is None:
            with self.asking(line):
                turn = self._turns[line] = self.place(line).turn
        return turn

    def endings(self, line: Line) -> dict[Name, float]:
        """The moves that end the game, with their payoffs."""
        if line not in self._endings:
            with self.asking(line):
                game, place = self.game, self.place(line)
                after = ((name, game.apply(place.state, own)) for name, own in place.moves.items())
                self._endings[line] = {
                    name: float(game.payoff(state))
                    for name, state in after
                    if not any(True for _ in game.actions(state))
                }
        return self._endings[line]

    def place(self, line: Line) -> Place:
        """Most places are leaves, asked about once. So it is their parents that are kept."""
        with self._lock:
            if self._last and self._last.line == line:
                return self._last
            known = len(line)
            while known and line[:known] not in self._places:
                known -= 1
            place = self._places.get(line[:known]) or Place(self, self.game.initial(), ())
            self.keep(place)
            for ply in range(known, len(line)):
                if ply >= len(line) - _KEPT_ANCESTORS:
                    self.keep(place)
                place = place.after(line[ply])
            self._last = place
            return place

    def keep(self, place: Place) -> None:
        self._places[place.line] = place
        self._places.move_to_end(place.line)
        if len(self._places) > _KEPT_STATES:
            self._places.popitem(last=False)

    def fresh(self, line: Line) -> Any:
        """A state that shares nothing with an earlier one, so that an engine may spoil it."""
        with self.asking(line):
            state = self.game.initial()
            for action in self._recipe(line):
                state = self.game.apply(state, action)
            return state

    def action(self, line: Line, name: Name) -> Any:
        """The game's own action. Raises KeyError unless it is legal."""
        with self.asking(line):
            moves = self.place(line).moves
        return moves[name]

    def number(self, line: Line, action: object) -> int | None:
        legal, name = self.turn(line).actions, name_for(action)
        by_number = not legal or type(legal[0]) is int
        if by_number and isinstance(name, int):
            return name
        # Two actions may print alike, and two equal ones need not.
        with self.asking(line):
            moves = self.place(line).moves
        if name in moves and (f"{name} #2" not in moves or _equal(moves[name], action)):
            return legal[list(moves).index(name)]
        for number, own in zip(legal, moves.values(), strict=True):
            if _equal(own, action):
                return number
        return None if action is None else named(_NO_ACTION, quote(repr(action)))

    def draw(self, line: Line) -> str | None:
        with self.asking(line):
            return self.text(self.place(line).state)

    def text(self, state: Any) -> str | None:
        if hasattr(self.game, "describe"):
            state = self.game.describe(state)
        return str(state) if state is not None and has_text(state) else None

    def looks(self, state: Any) -> tuple[object, ...]:
        """What tells most states apart, where `==` may go by identity or be missing."""
        moves = tuple(by_name(self.game.actions(state)))
        ending = None if moves else repr(self.game.payoff(state))
        return self.game.player(state), moves, ending, self.text(state)

    @contextmanager
    def asking(self, line: Line) -> Iterator[None]:
        """Around the game's code: an exception there is no fault of the engine's."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            what = f"the game {self.name} raised {headline(error)}"
            where = f"It happens at or below the position after {quote(in_words(line))}."
            raise InputError("\n  ".join([what, *where_raised(error), where])) from None

    def _recipe(self, line: Line) -> list[Any]:
        if line not in self._recipes:
            if line and line[:-1] in self._recipes:
                actions = [*self._recipes[line[:-1]], self.place(line[:-1]).moves[line[-1]]]
            else:
                place, actions = self.place(()), []
                for name in line:
                    place, before = place.after(name), place
                    actions.append(before.moves[name])
            self._recipes[line] = actions
        return self._recipes[line]


def load_rulebooks(declared: Declarations, game: Any) -> list[Rulebook]:
    """For the games that an engine declares. `game` is the one that it brings along, if any."""
    books = [
        Rulebook(
            game if declared.game else MovesGame(name),
            name,
            supplies_evaluator="evaluator" in declared.supports,
        )
        for name in declared.own_games
    ]
    LOADED.update({book.name: book for book in books})
    return books


def rulebook_of(subgame: Subgame) -> Rulebook:
    book = subgame.rules
    assert isinstance(book, Rulebook)
    return book


def usable(game: Any) -> Any:
    """The object given to `@adapter(game=...)`, made if it is a class."""
    if inspect.isclass(game):
        try:
            game = game()
        except Exception as error:
            lines = [f"{game.__name__}() raised {headline(error)}", *where_raised(error)]
            raise InputError("\n  ".join(lines)) from None
    if missing := [name for name in _METHODS if not callable(getattr(game, name, None))]:
        raise InputError(f"@adapter(game=...) needs a game: it has no {'(), '.join(missing)}()")
    if callable(reward := getattr(game, "reward", None)) and _takes_two(reward):
        raise InputError(
            "@adapter(game=...) takes no game with rewards. Let the engine play the suite's games, "
            'and declare supports={"rewards"}. If reward() means something else, rename it'
        )
    if hides_information(game):
        raise InputError(
            "@adapter(game=...) takes no game with hidden information. Let the engine play the "
            'suite\'s games, and declare supports={"hidden"}'
        )
    return game


def _takes_two(method: Any) -> bool:
    """A board's own `reward(state)` is no member of the protocol."""
    with suppress(TypeError, ValueError):
        return bool(inspect.signature(method).bind("state", "action"))
    return False


def _equal(own: Any, other: object) -> bool:
    with suppress(Exception):  # A hand-written __eq__ often takes its own class for granted.
        same = own == other
        return bool(same.all() if hasattr(same, "all") else same)
    return False
