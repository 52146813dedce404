"""A live engine on its own game, behind methods that take the suite's lines and numbers."""

from contextlib import suppress
from typing import Any

from mctscheck.adapters.naming import text_of
from mctscheck.adapters.rulebook import Rulebook
from mctscheck.subgames import Line, Name, name_of


class OwnLive:
    """Only what carries a state or an action into the engine needs translating."""

    def __init__(self, live: Any, book: Rulebook, start: Line) -> None:
        self._live, self._book = live, book
        self._lines = [start]
        """Where the game has been, or has been asked to go; the latest last."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._live)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._live, name)

    def advance(self, action: int | None, line: Line) -> None:
        own = None if action is None else self._own(name_of(action), line[:-1])
        self._lines.append(line)
        self._live.advance(own, self._book.fresh(line))

    def overwrite(self, line: Line) -> None:
        self._lines.append(line)
        self._live.overwrite(self._book.fresh(line))

    def commit(self, action: int, version: int) -> Any:
        here, name = self._lines[-1], name_of(action)
        landed = self._live.commit(self._own(name, here), version)
        if landed and name in map(name_of, self._book.turn(here).actions):
            self._lines.append((*here, name))
        return landed

    def position(self) -> Any:
        position = self._live.position()
        with suppress(TypeError, ValueError):  # Whoever asked refuses what is no such pair.
            state, version = position
            return self._line_of(state), version
        return position

    def _line_of(self, state: Any) -> Any:
        """The line whose state looks the same; failing that, the state."""
        book = self._book
        looks, known = book.looks(state), [*dict.fromkeys(reversed(self._lines))]
        # A commit on another thread may have landed without having returned yet.
        known += [(*line, name_of(a)) for line in known[:3] for a in book.turn(line).actions]
        alike = [line for line in known if book.looks(book.place(line).state) == looks]
        same = [line for line in alike if text_of(book.place(line).state) == text_of(state)]
        return (same or alike or [state])[0]

    def _own(self, name: Name, line: Line) -> Any:
        """The action of that name at `line`, or else at an earlier place."""
        for place in (line, *reversed(self._lines)):
            with suppress(KeyError):
                return self._book.action(place, name)
        legal = self._book.turn(line).actions
        if all(type(action) is int for action in legal or self._book.turn(()).actions):
            return name
        # A bare number stands for some illegal action, which must be of the game's own kind.
        taken = set(map(name_of, legal))
        for ply in reversed(range(len(line))):
            if line[ply] not in taken:
                return self._book.action(line[:ply], line[ply])
        return name
