"""A case: everything needed to judge one rule again. It is data only, and names no code."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from mctscheck.subgames import MOST_SOLVED_LINES, Known, Line, Subgame
from mctscheck_spec.game import CHANCE, Game, InputError
from mctscheck_spec.jsonfile import read_json
from mctscheck_spec.rules import LIVE_RULES, RULES
from mctscheck_spec.table import Table
from mctscheck_spec.validity import require_valid

MAX_ITERATIONS = 1_000_000


class Position(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A row of a table, or a line of the engine's own game."""

    game: Table | Subgame
    state: int | Line = 0
    origin: str | None = None
    moves: tuple[int, ...] = ()
    """With `origin`, how release 0.1 saved a line of a built-in game. `read_case` converts it."""

    @property
    def rules(self) -> Game[Any]:
        return self.game

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(self.rules.actions(self.state))

    @property
    def mover(self) -> int:
        return self.rules.player(self.state)

    @property
    def is_own(self) -> bool:
        return isinstance(self.game, Subgame)

    @property
    def line(self) -> Line:
        """For a position that is known to be of the engine's own game."""
        assert isinstance(self.state, tuple)
        return self.state

    @property
    def table(self) -> Table:
        """For a position that is known to be a built one."""
        assert isinstance(self.game, Table)
        return self.game

    @property
    def row(self) -> int:
        assert isinstance(self.state, int)
        return self.state

    def after(self, action: int) -> Position:
        return Position(self.game, self.rules.apply(self.state, action))


class Search(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One call of an engine."""

    position: Position
    iterations: int
    seed: int
    endless: bool = False
    """The engine knows no end, so every action of a finished game leads back to it."""


Operation = Literal[
    "search",
    "cancel",
    "deadline",
    "converge",
    "play",
    "move",
    "surprise",
    "jump",
    "stale",
    "illegal",
    "overtake",
    "race",
    "interleave_commits",
    "interleave_cancel",
    "cancel_at_once",
]
EXPLORING: frozenset[Operation] = frozenset(
    {"interleave_commits", "interleave_cancel", "cancel_at_once"}
)
"""The operations that try many schedules of their threads."""


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One operation on a live engine. Its numbers fit any position, so steps can be dropped."""

    operation: Operation
    iterations: int = 0
    pick: int = 0
    """Which action or state, counted round among those that the operation can take."""
    call: int = 0
    """The game call in which the suite steps in, from 1."""


class Case(Struct, frozen=True, forbid_unknown_fields=True):
    rule: str
    searches: tuple[Search, ...]
    """With `steps`, the one search gives the position and seed that the live engine starts from."""
    steps: tuple[Step, ...] = ()
    schema: Literal[1] = 1


def read_case(path: Path | str) -> Case:
    case = read_json(path, Case, "case file")
    try:
        _require_usable(case)
    except InputError as error:
        raise InputError(f"cannot read the case file {path}: {error}") from None
    return replace(case, searches=tuple(map(_by_its_line, case.searches)))


def require_playable(case: Case) -> None:
    """What can be told of an own game's positions only once that game is loaded."""
    for search in case.searches:
        position = search.position
        if position.mover == CHANCE or not (position.actions or case.rule == "move.terminal"):
            raise InputError("no player is to move where the case's search starts")


def _by_its_line(search: Search) -> Search:
    origin, moves = search.position.origin, search.position.moves
    if origin is None or search.position.is_own:
        return search
    table, lines = search.position.table, dict[int, int]()
    for state in table.bottom_up:
        lines[state] = 1 + sum(lines[below] for below in table.states[state].successors)
    known: Known = "solved" if lines[search.position.row] <= MOST_SOLVED_LINES else "rules"
    return replace(search, position=Position(Subgame(origin, moves, known), moves))


def _require_usable(case: Case) -> None:
    if case.rule not in RULES or case.rule.startswith("game."):
        raise InputError(f"{case.rule!r} is no rule that a case can show")
    if not case.searches:
        raise InputError("it holds no search")
    if case.rule in LIVE_RULES and not case.steps:
        raise InputError(f"a case of {case.rule} needs steps")
    budgets = [search.iterations for search in case.searches]
    numbers = budgets + [n for step in case.steps for n in (step.iterations, step.pick, step.call)]
    if not all(0 <= number <= MAX_ITERATIONS for number in numbers):
        raise InputError(f"iterations, picks and calls must lie from 0 to {MAX_ITERATIONS:,}")
    games = {search.position.game for search in case.searches}
    for table in (game for game in games if isinstance(game, Table)):
        require_valid(table)
    for search in case.searches:
        if not _is_in(search.position.state, search.position.game):
            raise InputError(f"its game has no state {search.position.state}")
        if search.endless and search.position.is_own:
            raise InputError("only a table can be endless")
        if not 0 <= search.seed < 2**31:
            raise InputError("a seed must lie in range(2**31)")
    if not any(search.position.is_own for search in case.searches):
        require_playable(case)


def _is_in(state: int | Line, game: Table | Subgame) -> bool:
    if isinstance(game, Table):
        return isinstance(state, int) and 0 <= state < len(game.states)
    return isinstance(state, tuple) and state[: len(game.start)] == game.start
