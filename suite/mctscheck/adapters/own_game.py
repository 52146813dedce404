"""The game that --game names: a built-in one, FILE.py:NAME, or a table in JSON."""

import inspect
from typing import Any, Literal

from msgspec import Struct

from mctscheck.adapters.loading import load_named
from mctscheck.adapters.tracebacks import headline, where_raised
from mctscheck_spec.checked import METHODS, checked
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.games import load_game
from mctscheck_spec.jsonfile import read_json
from mctscheck_spec.probabilities import intended
from mctscheck_spec.table import Row, Table
from mctscheck_spec.validity import require_valid

_METHODS = ("initial", *METHODS)


class _FileRow(Row, frozen=True, forbid_unknown_fields=True):
    """In a file, a successor may be given by its name, and an end needs no player."""

    player: Literal[-1, 0, 1] | None = None  # type: ignore[assignment]
    successors: tuple[int | str, ...] = ()  # type: ignore[assignment]


class _File(Struct, forbid_unknown_fields=True):
    states: list[_FileRow]
    start: int | str = 0
    schema: Literal[1] = 1
    discount: float = 1


def open_game(text: str) -> Game[Any]:
    """A game in Python comes back checked: a wrong answer of its raises a GameFault."""
    if text.lower().endswith(".json"):
        return read_table(text)
    location, _, name = text.rpartition(":")
    if not (text.endswith(".py") or (name.isidentifier() and "." in location)):
        try:
            return load_game(text)
        except InputError:
            if not (location.isidentifier() and name.isidentifier()):
                raise
    return checked(_from_python(text))


def read_table(path: str) -> Table:
    file = read_json(path, _File, "game")
    try:
        table = _numbered(file)
        require_valid(table)
    except InputError as error:
        raise InputError(f"cannot read the game {path}: {error}") from None
    except MemoryError:
        del file  # Even the message needs room.
        raise InputError(f"cannot read the game {path}: there is not enough memory") from None
    return table


def _numbered(file: _File) -> Table:
    numbers: dict[str, int] = {}
    for state, row in enumerate(file.states):
        if row.name is not None and numbers.setdefault(row.name, state) != state:
            raise InputError(f"states {numbers[row.name]} and {state} are both named {row.name!r}")

    def number(state: int | str, place: str) -> int:
        if isinstance(state, str) and state not in numbers:
            raise InputError(f"{place} {state!r}, but no state has that name")
        return numbers[state] if isinstance(state, str) else state

    rows: list[dict[str, Any]] = []
    due: dict[int, int] = {}
    for state, row in enumerate(file.states):
        label = f"state {state if row.name is None else repr(row.name)}"
        successors = tuple(number(below, f"{label} leads to") for below in row.successors)
        if row.player is None and successors:
            raise InputError(f"{label} has no player")
        due |= dict.fromkeys(successors, -(row.player or -1))
        fields = {name: getattr(row, name) for name in Row.__struct_fields__}
        actions = row.actions or tuple(range(len(successors)))
        odds = intended(row.chance) if row.chance else ()
        rows.append(fields | {"actions": actions, "successors": successors, "chance": odds})
    for state, fields in enumerate(rows):
        if fields["player"] is None:
            fields["player"] = due.get(state, 1)
    start = number(file.start, "the start is")
    return Table(tuple(Row(**fields) for fields in rows), start, discount=file.discount)


def _from_python(text: str) -> Game[Any]:
    game = load_named(text, "game")
    if inspect.isclass(game) or inspect.isfunction(game):
        try:
            game = game()
        except Exception as error:
            lines = [f"{text}() raised {headline(error)}", *where_raised(error)]
            raise InputError("\n  ".join(lines)) from None
    if missing := [name for name in _METHODS if not callable(getattr(game, name, None))]:
        raise InputError(f"{text} is not a game: it has no {'(), '.join(missing)}()")
    found: Game[Any] = game
    return found
